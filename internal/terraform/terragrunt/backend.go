package terragrunt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const terragruntPullAdvice = "In that directory, run `terragrunt state pull | tfstate2pulumi convert -`"

// ResolveBackend returns the backend of the unit's remote_state block, or else the one in its generated, own or module files.
func (u Reader) ResolveBackend(ctx context.Context, dir string) (backend.Backend, error) {
	r, err := u.renderUnit(ctx, dir)
	if err != nil {
		return backend.Backend{}, err
	}
	files, module := map[string]string{}, r.findLocalModuleDir(dir)
	for _, from := range []string{module, dir} {
		if from != "" {
			dirFiles, err := readConfigurationFiles(from)
			if err != nil {
				return backend.Backend{}, err
			}
			maps.Copy(files, dirFiles)
		}
	}
	maps.Copy(files, r.listGeneratedFiles())
	declared := backend.ParseDeclaration(files)
	b := backend.Backend{
		Kind: declared.Kind, Config: location.Settings{}, Dir: dir, OuterRole: cmp.Or(os.Getenv("TG_IAM_ASSUME_ROLE"), r.IAMRole),
	}
	if r.RemoteState == nil || r.RemoteState.Backend == declared.Kind {
		maps.Copy(b.Config, declared.Literals)
	}
	switch {
	case r.RemoteState != nil:
		b.Kind = r.RemoteState.Backend
	case !declared.AllLiteral:
		return b, fmt.Errorf("the %s backend of %s uses variables, which only OpenTofu can evaluate. %s", b.Kind, dir, terragruntPullAdvice)
	case b.Kind == "":
		b.Kind = backend.Local
	}
	if err := r.configureBackend(b); err != nil {
		return b, fmt.Errorf("the backend of %s cannot be used: %w. %s", dir, err, terragruntPullAdvice)
	}
	isDeclared := r.RemoteState != nil || declared.Kind != ""
	switch {
	case b.Kind != backend.Local:
		return b, nil
	case r.hasStateFlag():
		return b, fmt.Errorf("%s is applied with -state or -state-out. Specify that file instead of the directory", dir)
	case !isDeclared && module != "":
		// OpenTofu ignores -backend-config where there is no backend block.
		b.Config = location.Settings{}
	}
	workingDirs := ListWorkingDirs(dir, r.DownloadDir)
	if err := checkCachedStates(b, workingDirs); err != nil {
		return b, err
	}
	if !isDeclared && module == "" && (!backend.HasLocalState(b) || len(b.Config) > 0 || hasDifferentCachedBackend(b, workingDirs)) {
		return b, fmt.Errorf("%s sets no backend, and its module is not on disk. %s", dir, terragruntPullAdvice)
	}
	return b, nil
}

var (
	// stateOverridePattern matches configuration that can override the state location, even after an init in the unit's directory.
	stateOverridePattern = regexp.MustCompile(`-backend-config|(^|\s)--?state(-out)?\b|\bdownload_dir =`)
	// backendBlock matches a backend block in the contents of a generated file.
	backendBlock = regexp.MustCompile(`\bbackend\s*\\?"|\bcloud\s*\{`)
)

// CheckUnrenderedBackend returns an error if Terragrunt may use a backend other than b, which was read from the unit's directory.
func CheckUnrenderedBackend(b backend.Backend, declared backend.Declaration) error {
	text, workingDirs := readUnitText(b.Dir), ListWorkingDirs(b.Dir, "")
	isUnknown := stateOverridePattern.MatchString(text) || hasDifferentCachedBackend(b, workingDirs)
	if b.Record == "" {
		setsBackend := declared.IsRemote() || HasBlock(FindUnitFile(b.Dir), "remote_state") || backendBlock.MatchString(text)
		isUnknown = isUnknown || setsBackend || !backend.HasLocalState(b)
	}
	switch {
	case isUnknown:
		return fmt.Errorf("%s is a Terragrunt unit, and only Terragrunt can resolve its state location. "+
			"Pass --terragrunt to let `terragrunt render` run", b.Dir)
	case b.Kind == backend.Local:
		return checkCachedStates(b, workingDirs)
	}
	return nil
}

// hasDifferentCachedBackend reports whether one of workingDirs was initialized with a backend other than b.
func hasDifferentCachedBackend(b backend.Backend, workingDirs []string) bool {
	unitLocation, _ := b.ResolveRoot()
	return slices.ContainsFunc(workingDirs, func(workingDir string) bool {
		cached, initialized := readCachedBackend(workingDir)
		if !initialized {
			return false
		}
		// A relative path identifies the same state in both directories.
		cached.Dir = b.Dir
		other, _ := cached.ResolveRoot()
		return cached.Kind != b.Kind || other.GetStateKey() != unitLocation.GetStateKey()
	})
}
