package load

import (
	"cmp"
	"context"
	"errors"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// warnOfSource warns if the state is a copy, or if the stack is named after a different workspace.
func warnOfSource(ctx context.Context, fetcher *source.Fetcher, from Source, snapshot *source.Snapshot, opts convert.Options) diag.List {
	var diags diag.List
	loaded := opts.Source
	if loaded.Copy && loaded.Config != "" {
		var err error
		loaded.Lineage, loaded.Serial, err = tfstate.ReadLineageAndSerial(snapshot.Data, opts.StatePassphrase)
		if err != nil {
			// The conversion reports an invalid state.
			return nil
		}
	}
	if loaded.Copy {
		checker := source.ChangeChecker{Fetcher: fetcher, Passphrase: opts.StatePassphrase}
		original := warnOfCopy(ctx, checker, snapshot, loaded, &diags)
		loaded.Workspace = cmp.Or(original, loaded.Workspace)
	}
	isKnown := loaded.Workspace != "" || !loaded.Copy
	if isKnown && loaded.Workspace != opts.Stack && fetcher.HasSiblingWorkspace(ctx, location.Spec(from), snapshot, loaded.Config, opts.Stack) {
		diags.Warnf(report.CodeOtherWorkspace, "", "The state belongs to the workspace %q, but the stack is named after another workspace, %q. "+
			"If you meant that one, convert the Terraform directory with --workspace %[2]s.", cmp.Or(loaded.Workspace, "default"), opts.Stack)
	}
	return diags
}

// warnOfCopy warns of a copy that is stale, or that later commands cannot check. It returns the original's workspace, if known.
// It does not check a remote backend, because converting a file must not require the network. Later commands do.
func warnOfCopy(
	ctx context.Context, checker source.ChangeChecker, snapshot *source.Snapshot, loaded report.Source, diags *diag.List,
) (workspace string) {
	const remedy = "Convert the Terraform directory instead"
	if snapshot.IsBackup() {
		diags.Warnf(report.CodeStateCopy, "", "The state is a backup, so it is missing Terraform's last change. %s.", remedy)
		return ""
	}
	if loaded.Config == "" || loaded.Lineage == "" {
		diags.Warnf(report.CodeStateCopy, "", "The state is a copy, so `import`, `verify` and `retire` cannot detect later changes by Terraform. "+
			"%s, or specify that directory with --config and convert the output of `tofu state pull`.", remedy)
		return ""
	}
	if !checker.Fetcher.HasLocalBackend(ctx, loaded.Config) {
		return ""
	}
	switch err := checker.Check(ctx, loaded); {
	case errors.Is(err, source.ErrUncheckable):
		diags.Warnf(report.CodeStateCopy, "", "%s Check that --config specifies the directory of this state.", phrase.FormatSentence(err))
	case err != nil:
		diags.Warnf(report.CodeStateCopy, "", "The state is a stale copy: %v.", err)
	}
	// checker.Check has already reported an unreadable workspace.
	states, _ := checker.ReadDirectoryStates(ctx, loaded.Config)
	if original := states.FindBestMatch(loaded); original != nil {
		return original.Name
	}
	return ""
}
