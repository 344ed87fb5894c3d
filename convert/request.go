package convert

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// request contains validated Options, with defaults applied and documents parsed.
type request struct {
	Options
	nameMap *naming.NameMap
	// program contains the steps of Options.Preview.
	program []preview.Step
	// base is never nil: without Options.Base it is an empty stack.
	base *checkpoint.Checkpoint
}

func readOptions(opts Options) (*request, diag.List) {
	r := &request{Options: opts, base: new(checkpoint.Checkpoint)}
	r.Naming = cmp.Or(r.Naming, NamingConvert)
	if r.Language != "" {
		r.Runtime = runtimes[r.Language]
	}
	diags := r.validateOptions()
	if r.Naming == NamingHCL && r.Bridge != BridgeStatic {
		r.Bridge = BridgeDynamic
	}
	if r.ProgramDir != "" {
		// A generated program computes its own type filter.
		r.Packages = slices.Clone(r.Packages)
		for i := range r.Packages {
			r.Packages[i].Include = ""
		}
	}
	r.Configuration = cmp.Or(r.Configuration, new(config.Configuration))
	if r.NameMap != nil {
		parsed, err := naming.ParseNameMap(r.NameMap)
		if err != nil {
			diags.Errorf(report.CodeNameMap, "", "The name map cannot be used: %v.", err)
		} else {
			r.nameMap = parsed
		}
	}
	if r.Preview != nil {
		steps, problems := readPreview(r.Preview, r.Project)
		r.program, diags = steps, append(diags, problems...)
	}
	if r.Base != nil {
		base, err := checkpoint.Read(r.Base, nil)
		if err != nil {
			diags.Errorf(report.CodeInvalidBase, "", "The base cannot be used: %v. Export it again with `pulumi stack export --file FILE`.", err)
		} else {
			base.Notes = checkpoint.NewBaseNotes(base.Resources)
			r.base = base
		}
	}
	return r, diags
}

func (r *request) validateOptions() diag.List {
	var diags diag.List
	if err := tokens.ValidateProjectName(r.Project); err != nil {
		diags.Errorf(report.CodeInvalidName, "", "%.120q is not a valid project name: %v. Choose another with --project.", r.Project, err)
	}
	if _, err := tokens.ParseStackName(r.Stack); err != nil {
		diags.Errorf(report.CodeInvalidName, "", "%.120q is not a valid stack name: %v. Choose another with --stack.", r.Stack, err)
	}
	if !slices.Contains(naming.Schemes, naming.Scheme(r.Naming)) {
		diags.Errorf(report.CodeInvalidOption, "", "Unknown naming scheme %q. Choose one of %v.", r.Naming, naming.Schemes)
	}
	if runtimes[r.Language] == "" {
		diags.Errorf(report.CodeInvalidOption, "", "Unknown language %q. Choose yaml, typescript or python.", r.Language)
	}
	if !slices.Contains([]Bridge{"", BridgeAuto, BridgeStatic, BridgeDynamic}, r.Bridge) {
		diags.Errorf(report.CodeInvalidOption, "", "Unknown bridge %q. Choose auto, static or dynamic.", r.Bridge)
	}
	return diags
}

// listMappings returns r.Mappings followed by the built-in mappings.
func (r *request) listMappings() mapping.Set {
	return mapping.UnwrapAll(slices.Concat(r.Mappings, providers.Builtin()))
}

func (r *request) newTargetChooser() *target.Resolver {
	return &target.Resolver{
		Bridge: target.Bridge(r.Bridge), BridgeVersion: r.BridgeVersion,
		Given: mapping.UnwrapAll(r.Mappings), Builtin: mapping.UnwrapAll(providers.Builtin()),
		Packages: r.Packages, ProviderVersions: r.ProviderVersions,
		LockedVersions: r.Configuration.LockedVersions, VersionConstraints: r.Configuration.VersionConstraints,
	}
}

func (r *request) buildProviderInput(state *tfstate.State, targets *target.Resolver, files evaluation) providerconfig.Input {
	in := providerconfig.Input{
		Objects: state.Objects, Targets: targets, StackConfig: r.StackConfig,
		Blocks: files.Providers, HasFiles: files.Resources != nil, IsDefault: files.IsDefault, PulumiHCL: r.Naming == NamingHCL,
	}
	for _, setting := range r.Settings {
		in.Overrides = append(in.Overrides, providerconfig.Override(setting))
	}
	in.Files = newLocalFiles(r.Configuration.Source, r.ProgramDir)
	return in
}
