package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// directoryInfo describes a directory that may have states.
type directoryInfo struct {
	dir string
	// stateFiles are the *.tfstate files in dir and in its terraform.tfstate.d.
	stateFiles                 []string
	hasConfig, hasRecord       bool
	isUnit, hasDescendantUnits bool
	err                        error
}

// treeWalker collects the directories at and below root.
type treeWalker struct {
	*discovery
	root        string
	directories []directoryInfo
	hasUnits    bool
	// stackDirs are the directories that contain a terragrunt.StackFile.
	stackDirs []string
	templates terragrunt.TemplateIndex
}

// findTreeStates returns the states under the directory root.
func (d *discovery) findTreeStates(ctx context.Context, root string) ([]candidate, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w. Specify a directory, a bucket or an organization", d.query.Location, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file. Specify a directory, a bucket or an organization", d.query.Location)
	}
	t := &treeWalker{discovery: d, root: root}
	t.hasUnits = t.walkDirectory(ctx, root)
	var units []string
	for _, f := range t.directories {
		if f.isUnit {
			units = append(units, f.dir)
		}
	}
	t.templates = terragrunt.FindTemplates(units, t.stackDirs)
	t.checkStacks()
	results := make([][]candidate, len(t.directories))
	parallel.ForEach(ctx, len(t.directories), maxParallelReads, func(i int) { results[i] = t.findDirectoryStates(ctx, t.directories[i]) })
	return slices.Concat(results...), nil
}

// walkDirectory collects the directories at and below dir, and reports whether any is a Terragrunt unit.
func (t *treeWalker) walkDirectory(ctx context.Context, dir string) bool {
	entries, err := os.ReadDir(dir)
	f := directoryInfo{dir: dir}
	if err != nil {
		f.err = fmt.Errorf("%s cannot be listed: %w. Grant read permission, or specify a directory that excludes it", dir, errors.Unwrap(err))
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		switch {
		case ctx.Err() != nil:
			return false
		case !entry.IsDir() && (!isLink || !fileio.IsDir(path)):
			t.classifyFile(&f, path)
		case name == ".git", name == "node_modules":
		case name == terragrunt.CacheDir:
			t.recordSkipf(report.CodeCachedCopy, path, "The directory contains Terragrunt's working copies.")
		case name == module.DefaultDataDir, path == t.getDataDir(dir):
			if fileio.IsFile(filepath.Join(path, location.StateFile)) {
				t.skipBackendRecord(filepath.Join(path, location.StateFile))
			}
		case name == location.WorkspaceDir:
			t.classifyWorkspaces(&f, path)
		case isLink:
			t.recordSkipf(report.CodeLinkedFolder, path, "Symbolic links to directories are not followed. Convert the target in a separate batch.")
		default:
			f.hasDescendantUnits = t.walkDirectory(ctx, path) || f.hasDescendantUnits
		}
	}
	f.hasRecord = fileio.IsFile(filepath.Join(t.getDataDir(dir), location.StateFile))
	if f.hasConfig || f.hasRecord || f.isUnit || f.stateFiles != nil || f.err != nil {
		t.directories = append(t.directories, f)
	}
	return f.isUnit || f.hasDescendantUnits
}

// getDataDir applies an absolute TF_DATA_DIR only to t.root, because a data directory belongs to one configuration.
func (t *treeWalker) getDataDir(dir string) string {
	if dataDir := backend.GetDataDir(dir); dir == t.root || !filepath.IsAbs(os.Getenv("TF_DATA_DIR")) {
		return dataDir
	}
	return filepath.Join(dir, module.DefaultDataDir)
}

func (t *treeWalker) skipBackendRecord(path string) {
	t.recordSkipf(report.CodeBackendStub, path, "The file records a backend's settings, and is not a state.")
}

func (t *treeWalker) classifyFile(f *directoryInfo, path string) {
	switch name := filepath.Base(path); {
	case module.IsSource(name):
		f.hasConfig = true
	case slices.Contains(terragrunt.UnitFiles, name):
		f.isUnit = true
	case name == terragrunt.StackFile:
		t.stackDirs = append(t.stackDirs, f.dir)
	case getBackupReason(name) != "":
		t.recordSkipf(report.CodeBackup, path, "%s", getBackupReason(name))
	case !strings.HasSuffix(name, location.StateSuffix):
	case strings.HasPrefix(name, "._"), isSpecialFile(path):
		// macOS stores extended attributes in "._NAME", and reading a named pipe would block.
		t.recordSkipf(report.CodeNotState, path, "The entry is a special file or a macOS metadata file.")
	case backend.IsRecord(path):
		t.skipBackendRecord(path)
	default:
		f.stateFiles = append(f.stateFiles, path)
	}
}

func (t *treeWalker) checkStacks() {
	for _, dir := range t.stackDirs {
		switch file := filepath.Join(dir, terragrunt.StackFile); {
		case terragrunt.IsStackGenerated(dir):
		case t.templates.IsTemplate(file):
			t.recordSkipf(report.CodeStackTemplate, file, templateReason)
		default:
			t.recordSkipf(report.CodeNotListed, file, "Some units of this stack have not been generated. Run `terragrunt stack generate` first.")
		}
	}
}

// isTemplate reports whether f is a unit that a stack copies, and has no state or backend record of its own.
func (t *treeWalker) isTemplate(f directoryInfo) bool {
	return f.isUnit && !f.hasRecord && f.stateFiles == nil && f.err == nil && t.templates.IsTemplate(terragrunt.FindUnitFile(f.dir)) &&
		!slices.ContainsFunc(terragrunt.ListWorkingDirs(f.dir, ""), func(workingDir string) bool {
			return fileio.IsFile(filepath.Join(workingDir, location.StateFile)) ||
				fileio.IsFile(filepath.Join(backend.GetDataDir(workingDir), location.StateFile))
		})
}

func isSpecialFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func (t *treeWalker) classifyWorkspaces(f *directoryInfo, dir string) {
	workspaces, err := os.ReadDir(dir)
	for _, workspace := range workspaces {
		path := filepath.Join(dir, workspace.Name())
		if !fileio.IsDir(path) {
			continue
		}
		files, listErr := os.ReadDir(path)
		inner := directoryInfo{dir: path}
		for _, file := range files {
			t.classifyFile(&inner, filepath.Join(path, file.Name()))
		}
		if listErr != nil {
			err = listErr
		} else if inner.stateFiles == nil {
			t.recordSkipf(report.CodeNoState, path, "The workspace has no state.")
		}
		f.stateFiles = append(f.stateFiles, inner.stateFiles...)
	}
	if err != nil {
		f.err = fmt.Errorf("the workspaces of %s cannot be listed: %w. Make them readable", f.dir, err)
	}
}

func (t *treeWalker) buildRelativeDir(dir, file string) string {
	return buildRelativeDir(filepath.Base(t.root), filepath.ToSlash(strings.TrimPrefix(dir, t.root)), file)
}

const templateReason = "The configuration is a template that a Terragrunt stack copies. The copies have the states."
