package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// addRepository sets the fields of source that describe its repository. unitDir is empty unless it is a Terragrunt unit's.
func (l *Loader) addRepository(source *config.Source, rootModuleDir, unitDir string) {
	absolute, _ := filepath.Abs(rootModuleDir)
	toDiskPath := func(name string) string {
		return filepath.Join(filepath.VolumeName(absolute)+string(filepath.Separator), filepath.FromSlash(name))
	}
	files, rootDir := source.Files, toDiskPath(source.Dir)
	source.GetFileStatus = func(file, moduleDir string) config.FileStatus {
		if overlay, isOverlay := files.(*module.Overlay); isOverlay {
			file = overlay.ResolvePath(file)
		}
		// A module's own files are part of its source, wherever that is installed.
		status := config.FileExternal
		for _, baseDir := range []string{unitDir, rootDir, toDiskPath(moduleDir)} {
			if baseDir != "" && status != config.FileCommitted {
				status = max(status, l.repositories.getStatus(toDiskPath(file), baseDir))
			}
		}
		return status
	}
	if unitDir != "" {
		source.TerragruntFiles = l.listTerragruntFiles(unitDir)
	}
}

// listTerragruntFiles returns the committed files of unitDir, of its ancestors in the repository, and of their subdirectories such as _envcommon.
func (l *Loader) listTerragruntFiles(unitDir string) (files []string) {
	root := l.repositories.findRoot(unitDir)
	for dir := unitDir; ; dir = filepath.Dir(dir) {
		files = append(files, l.listTerragruntFilesIn(dir)...)
		if dir == root || dir == filepath.Dir(dir) {
			return files
		}
	}
}

func (l *Loader) listTerragruntFilesIn(dir string) (files []string) {
	// A directory that cannot be listed contributes no file.
	entries, _ := os.ReadDir(dir)
	hasHCL := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".hcl" })
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		isInput := hasHCL && entry.Type().IsRegular() && slices.Contains([]string{".hcl", ".yaml", ".yml", ".json", ".tfvars"}, filepath.Ext(file))
		switch {
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "_") && hasHCL:
			files = append(files, l.listTerragruntFilesIn(file)...)
		case isInput && l.repositories.getStatus(file, dir) == config.FileCommitted:
			files = append(files, toSourcePath(file))
		}
	}
	return files
}
