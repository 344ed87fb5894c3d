package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// pulumiProject is the target stack's name and the content of its project's files.
type pulumiProject struct {
	name workspace.Name
	// files is nil if no project directory was read.
	files *workspace.Project
	stack workspace.StackFile
	sdks  programSDKs
}

func readProject(request Request) (pulumiProject, diag.List) {
	var diags diag.List
	given := request.Options
	if request.To == "" {
		name := qualifyStackName(workspace.ParseStackName(given.Stack), given.Project, &diags)
		return pulumiProject{name: name}, diags
	}
	p := pulumiProject{name: workspace.Name{Project: given.Project, Stack: given.Stack}}
	files, err := workspace.LoadProject(request.To)
	if !diags.CheckError(report.CodeProject, err) {
		return p, diags
	}
	p.name.Project = cmp.Or(given.Project, files.Name)
	if p.name.Project != files.Name {
		diags.Errorf(report.CodeProject, "", "the project in %s is named %s, not %s. Omit --project.", request.To, files.Name, given.Project)
	}
	name, err := files.ResolveStackName(given.Stack)
	if !diags.CheckError(report.CodeProject, err) {
		return p, diags
	}
	name.Org = cmp.Or(name.Org, files.GetSelectedOrg(name.Stack))
	p.name = qualifyStackName(name, p.name.Project, &diags)
	p.files = files
	p.stack, err = files.LoadStack(name.Stack)
	diags.CheckError(report.CodeProject, err)
	p.sdks = findSDKs(files, request)
	return p, diags
}

// qualifyStackName sets name.Project, and adds an error to diags if name specifies a different project.
func qualifyStackName(name workspace.Name, project string, diags *diag.List) workspace.Name {
	if name.Project != "" && project != "" && name.Project != project {
		diags.Errorf(report.CodeProject, "", "the stack %s does not belong to the project %s. Specify another with --stack.", name, project)
	}
	name.Project = cmp.Or(project, name.Project)
	return name
}

func (p pulumiProject) addToInput(in *Input) {
	opts := &in.Options
	opts.Organization = cmp.Or(p.name.Org, opts.Organization)
	opts.Project, opts.Stack = p.name.Project, p.name.Stack
	if p.files == nil {
		return
	}
	in.project = p.files
	in.Declared = slices.Concat(p.files.Packages, p.sdks.listPackages())
	in.Secrets.Manager, in.Secrets.ExistingStack = toPublicManager(p.stack.Manager), true
	opts.Runtime = cmp.Or(opts.Runtime, p.files.Runtime)
	opts.StackConfig = p.stack.Config
	opts.Packages = slices.Concat(opts.Packages, in.Declared)
}

// checkPackages reports ambiguous SDK versions and uncopied secret settings of the packages that the state requires.
func (p pulumiProject) checkPackages(opts convert.Options, inUse func() []addr.Provider) diag.List {
	var diags diag.List
	if p.sdks.hasAmbiguousVersions() {
		diags = p.sdks.checkVersions(chooseTargets(inUse(), opts))
	}
	for _, key := range p.stack.SecretKeys {
		name, _, _ := strings.Cut(key, ":")
		isPackage := func(t *target.Target) bool { return t.Problem == nil && !t.IsNative() && t.Name == name }
		if slices.ContainsFunc(chooseTargets(inUse(), opts), isPackage) {
			diags.Warnf(report.CodeCredentialsNotCopied, name, "The stack's %s is secret, and was not copied. "+
				"Until the first `pulumi up`, refresh and destroy need --run-program.", key)
		}
	}
	return diags
}

func toPublicManager(m *checkpoint.SecretsManager) *convert.Manager {
	if m == nil {
		return nil
	}
	return &convert.Manager{Type: m.Type, State: m.State}
}
