package batch

import (
	"os"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const generatedVersion = 1

// generatedFiles is a project's generated.json. If it is missing, every existing file is treated as user-written.
type generatedFiles struct {
	Version int `json:"version"`
	// Directories contains the hashes of the generated files, by program directory and file name.
	Directories map[string]map[string]string `json:"folders"`
}

// trackGeneratedFiles calls write with the hashes that previous runs recorded for the program of j, and then records the new ones.
func (r *Run) trackGeneratedFiles(j *job, write func(conversion.GeneratedFiles)) {
	dir, path := j.spec.ProgramDir, r.OutputDirectory.resolvePath(j.row.Project+"/generated.json")
	if dir == "" {
		write(conversion.GeneratedFiles{})
		return
	}
	var files generatedFiles
	if data, err := os.ReadFile(path); err != nil || codec.ParseVersionedJSON(data, generatedVersion, &files) != nil || files.Directories == nil {
		files = generatedFiles{generatedVersion, map[string]map[string]string{}}
	}
	if files.Directories[dir] == nil {
		files.Directories[dir] = map[string]string{}
	}
	earlier := conversion.GeneratedFiles{Hashes: files.Directories[dir], MayReplace: r.UpdatesPrograms && !r.hasImportedStack(j.row.Project)}
	if r.UpdatesPrograms {
		write(earlier)
	} else {
		write(conversion.GeneratedFiles{})
	}
	if !j.outcome.HasCheckpoint() {
		return
	}
	earlier.UpdateHashes(dir, j.outcome.Program)
	if data, err := codec.EncodeJSON(files); err == nil {
		// If the write fails, a later run only rejects more files as edited.
		_ = fileio.WriteAtomic(path, data)
	}
}

func (r *Run) hasImportedStack(project string) bool {
	for name := range r.Imported {
		if name.Project == project {
			return true
		}
	}
	return false
}
