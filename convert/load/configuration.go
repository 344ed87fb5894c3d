package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// terraformDirectory describes the Terraform files of a state.
type terraformDirectory struct {
	// dir is absolute, or empty if only the state is available.
	dir           string
	configuration config.Configuration
	// dependencies are the directories of the Terragrunt units that this one reads.
	dependencies []string
	// lock lists the providers of the lock file, and dataDir is the directory into which `init` installs them.
	lock    []module.LockedProvider
	dataDir string
}

// findTerraformDirectory finds the Terraform files and their variables, if request specifies a directory.
// For a state file without one, it reads only the provider versions of the adjacent lock file.
func (l *Loader) findTerraformDirectory(ctx context.Context, request Request, snapshot *source.Snapshot) (terraformDirectory, diag.List) {
	fetcher := l.getFetcher()
	var diags diag.List
	var directory terraformDirectory
	configDir := cmp.Or(request.Config, snapshot.Dir)
	if configDir == "" {
		rejectVarFiles(request, "the source is only a state", &diags)
		if snapshot.File != "" {
			directory.readLockFile(filepath.Dir(snapshot.File), &diags)
			directory.dataDir = backend.GetDataDir(filepath.Dir(snapshot.File))
		}
		return directory, diags
	}
	directory.dir, _ = filepath.Abs(configDir)
	for _, file := range request.VarFiles {
		readFile(file, nil, report.CodeConfiguration, &diags)
	}
	unit, err := fetcher.LoadUnit(ctx, directory.dir)
	if !diags.CheckError(report.CodeConfiguration, err) {
		return directory, diags
	}
	unit = cmp.Or(unit, new(terragrunt.Unit))
	directory.dependencies = unit.Dependencies
	if !diags.CheckError(report.CodeConfiguration, unit.ModuleErr) {
		return directory, diags
	}
	for _, name := range unit.Unresolved {
		diags.Warnf(report.CodeConfigIncomplete, "", "The generated file %s was not read, because it may contain a dependency's mock output. "+
			"The provider settings and other blocks are missing. Apply the dependencies, and run `terragrunt plan` in the unit.", name)
	}
	moduleDir := cmp.Or(unit.ModuleDir, configDir)
	// A relative TF_DATA_DIR is resolved from the directory without symbolic links. newModuleSource reports an EvalSymlinks error.
	resolvedDir, _ := filepath.EvalSymlinks(moduleDir)
	directory.dataDir = backend.GetDataDir(cmp.Or(resolvedDir, moduleDir))
	if unit.WorkingDir != "" && fileio.IsDir(backend.GetDataDir(unit.WorkingDir)) {
		directory.dataDir = backend.GetDataDir(unit.WorkingDir)
	}
	// Each run of Terragrunt copies the unit's lock file over the one in its working directory.
	for _, dir := range slices.Compact([]string{unit.Dir, unit.WorkingDir, moduleDir}) {
		if dir != "" && len(directory.lock) == 0 {
			directory.readLockFile(dir, &diags)
		}
	}

	files, err := newModuleSource(moduleDir, directory.dataDir, unit)
	if errors.Is(err, module.ErrNoFiles) {
		rejectVarFiles(request, moduleDir+" has none", &diags)
		diags.Warnf(report.CodeNoConfiguration, "", "%s has no Terraform files, so only the state was read. "+
			"Pass --config with the directory that contains them.", moduleDir)
		return directory, diags
	}
	if !diags.CheckError(report.CodeConfiguration, err) {
		return directory, diags
	}
	host, err := fetcher.ReadHCPVariables(ctx, location.Spec(request.Source))
	if !diags.CheckError(report.CodeSource, err) {
		return directory, diags
	}
	host = cmp.Or(host, new(store.HCPVariables))
	files.Workspace = cmp.Or(host.Workspace, snapshot.InferWorkspace(directory.dir))
	files.Variables = listVariableSources(request.VarFiles, unit, host)
	files.SeekVarFile = len(request.VarFiles)+len(unit.VarFiles) == 0 && !unit.Opaque && !host.Remote
	l.addRepository(files, moduleDir, unit.Dir)
	directory.configuration.Source = files
	directory.configuration.VersionConstraints = readVersionConstraints(directory.configuration, snapshot.Data)
	return directory, append(diags, host.Warnings...)
}

// newModuleSource returns the module in dir. It returns module.ErrNoFiles if dir has no Terraform files.
func newModuleSource(dir, dataDir string, unit *terragrunt.Unit) (*config.Source, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	files, root := openVolume(resolved)
	if unit.Dir != "" {
		files = unit.BuildOverlay(files, root, toSourcePath)
	}
	var entries []fs.DirEntry
	if err == nil {
		entries, err = fs.ReadDir(files, root)
	}
	if err != nil {
		return nil, fmt.Errorf("the configuration in %s cannot be read: %w", dir, cmp.Or(errors.Unwrap(err), err))
	}
	hasFiles := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() && module.IsSource(entry.Name()) })
	for name := range unit.Generated {
		hasFiles = hasFiles || module.IsSource(name)
	}
	if !hasFiles {
		return nil, module.ErrNoFiles
	}
	return &config.Source{Files: files, Dir: root, DataDir: toSourcePath(dataDir), Generated: unit.Generated, Terragrunt: unit.Dir != ""}, nil
}

// toSourcePath converts a path on disk to one in config.Source.Files.
func toSourcePath(path string) string {
	_, name := openVolume(path)
	return name
}

// openVolume returns the file system of path's volume, and the path within it.
func openVolume(path string) (files fs.FS, name string) {
	absolute, _ := filepath.Abs(path)
	volume := filepath.VolumeName(absolute)
	return os.DirFS(volume + string(filepath.Separator)), module.JoinPath("", filepath.ToSlash(strings.TrimPrefix(absolute, volume)))
}

// rejectVarFiles adds an error to diags if request has variable files. reason explains why there is no configuration.
func rejectVarFiles(request Request, reason string, diags *diag.List) {
	if len(request.VarFiles) > 0 {
		diags.Errorf(report.CodeConfiguration, "", "--var-file sets the variables of Terraform files, but %s. "+
			"Pass --config with the directory that contains them, or omit --var-file.", reason)
	}
}

func (f *terraformDirectory) readLockFile(dir string, diags *diag.List) {
	var err error
	if f.lock, err = module.ReadLock(openVolume(dir)); err != nil {
		diags.Warnf(report.CodeLockFile, "", "The lock file was ignored: %v. Run `tofu init` to fix it.", err)
	}
	f.configuration.LockedVersions = make(map[string]string, len(f.lock))
	for _, provider := range f.lock {
		f.configuration.LockedVersions[provider.Source] = provider.Version
	}
}
