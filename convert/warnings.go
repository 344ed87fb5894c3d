package convert

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
)

// collectDiagnostics returns the diagnostics of an instance that this run converts, and nil for any other.
func (in *instance) collectDiagnostics() diag.List {
	if in.status != report.StatusConverted {
		return nil
	}
	diags := slices.Clip(in.Result.Diags)
	// An unknown field may be the only protection against deletion, as skip_destroy is.
	for _, name := range in.State.UnknownFields {
		diags.Errorf(report.CodeUnknownField, in.Address, "The instance's state has the unsupported field %.60q, which the conversion would discard. "+
			"Use a newer tfstate2pulumi. If the field does not matter to you, delete it from a copy of the state and convert that.", name)
	}
	if in.Plan == nil {
		return diags
	}
	t := in.Config.Target
	diags = append(diags, t.CheckUnmappedAttributes(in.Address, &in.Result, in.Arguments != nil && in.Arguments.IsComplete)...)
	diags = append(diags, t.CheckBridgeVersion(in.Address, in.Plan, in.Result.Inputs)...)
	in.warnOfPendingSteps(&diags)
	if in.HasOldSchema() && !t.UpgradesOldState() {
		diags.Warnf(report.CodeOldBridge, in.Address, "The instance has an old schema version, and the bridge in %s %s cannot pass such state "+
			"to the provider for an upgrade. Upgrade the provider in Terraform and apply, or use --bridge dynamic.", t.Name, t.Version)
	}
	if marked := in.Result.MarkedOutputs; marked != nil {
		diags.Notef(report.CodeSecretOutputs, in.Address, "These properties are secret, but the provider does not mark them as secret. "+
			"List them under additionalSecretOutputs in the program to keep them secret.")
		diags[len(diags)-1].Properties = marked
	}
	in.warnOfRetention(&diags)
	in.warnOfSideEffects(&diags)
	if in.declared != nil && in.declared.UnknownTriggers > 0 {
		diags.Warnf(report.CodeLifecycleUnevaluated, in.Address, "replace_triggered_by references an object that is not in the state, "+
			"or cannot be evaluated. If that object must trigger a replacement, add it to the replacementTrigger option in the program.")
	}
	return diags
}

// warnOfSideEffects reports the provisioners and actions that Terraform runs for the instance, and Pulumi does not.
func (in *instance) warnOfSideEffects(diags *diag.List) {
	if in.declared == nil {
		return
	}
	if len(in.declared.Provisioners) > 0 {
		diags.Warnf(report.CodeProvisioner, in.Address, "The resource has a provisioner, which Pulumi will not run when it replaces the resource. "+
			"Add an equivalent command resource or hook to the program.")
	}
	if slices.ContainsFunc(in.declared.Provisioners, func(p eval.Provisioner) bool { return p.AtDestroy }) {
		diags.Warnf(report.CodeDestroyProvisioner, in.Address, "The resource has a provisioner that runs when it is destroyed. Pulumi will delete or replace it "+
			"without running the provisioner. Add an equivalent command resource or hook to the program.")
	}
	if in.declared.HasActionTrigger {
		diags.Warnf(report.CodeActionTrigger, in.Address, "The lifecycle block has an action_trigger. Pulumi will create, update or delete the resource "+
			"without invoking those actions. Add an equivalent resource hook to the program.")
	}
}

// warnOfPendingSteps reports how Pulumi will handle a deposed or tainted object.
func (in *instance) warnOfPendingSteps(diags *diag.List) {
	switch {
	case in.State.Deposed != "" && in.retained:
		diags.Warnf(report.CodeDeposed, in.Address, "The instance has a deposed object, which the first `pulumi up` will forget and not delete, "+
			"as Terraform would have. Delete it yourself once it is no longer needed.")
	case in.State.Deposed != "":
		diags.Warnf(report.CodeDeposed, in.Address, "The instance has a deposed object, which the first `pulumi up` will delete, as Terraform would have.")
	case in.State.Tainted && in.lifecycle.PreventDestroy:
		diags.Errorf(report.CodeTaintedProtected, in.Address, "The instance is tainted and has prevent_destroy, so Terraform's plan fails, "+
			"while Pulumi would replace it. Run `tofu untaint` to keep it, or remove prevent_destroy.")
	case in.State.Tainted:
		diags.Warnf(report.CodeTainted, in.Address, "The instance is tainted, so the first `pulumi up` will replace it, as Terraform would have. "+
			"Pulumi creates before it deletes: set deleteBeforeReplace in the program, unless it had create_before_destroy.")
	}
}

func (in *instance) warnOfRetention(diags *diag.List) {
	if !in.retained || in.State.Deposed != "" {
		return
	}
	if in.forgotten {
		diags.Warnf(report.CodeRemovedBlock, in.Address, "A removed block tells Terraform to forget the instance, but it is still in the state. "+
			"If Pulumi should not manage it, omit it with --exclude.")
	}
	diags.Warnf(report.CodeRetainOnDelete, in.Address, "Terraform would never destroy the resource, so it has the retainOnDelete option. "+
		"Set that in the program too, or the first `pulumi up` removes the option without showing a change.")
}

// warnOfInferredInputs returns one warning if no instance has configured arguments. Offline providers are exempt: they store inputs exactly.
func warnOfInferredInputs(instances []instance) (diags diag.List) {
	isInferred := false
	for o := range iterateConvertedObjects(instances) {
		if o.Arguments != nil {
			return nil
		}
		isInferred = isInferred || !o.Config.Target.Mapping.Offline
	}
	if isInferred {
		diags.Warnf(report.CodeInputsFromState, "", "The inputs come from the state alone, which does not record which arguments were configured. "+
			"A later update may restore a value that the cloud computed, or omit one that the state never stores. "+
			"If you have the Terraform directory, convert that, or specify it with --config.")
	}
	return diags
}
