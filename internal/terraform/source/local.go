package source

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// readLocalState reads the file that the user specified as path or, if dir is set, the file p that dir resolved to.
func readLocalState(p location.Location, path, dir string) ([]byte, error) {
	if dir != "" {
		path = p.Path
	} else if err := terragrunt.CheckUnitFile(p.Path); err != nil {
		return nil, err
	}
	data, err := fileio.ReadFile(path)
	switch {
	case err == nil:
		return data, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case dir == "":
		return nil, store.NewNoStateError("%w. Specify a state file, or pipe one in: %s", err, location.PullAdvice)
	}
	var names []string
	for _, other := range backend.ListLocalStates(backend.Backend{Kind: backend.Local, Dir: dir}) {
		names = append(names, fmt.Sprintf("%q", other.Workspace))
	}
	remedy := "Specify the directory in which `tofu apply` runs, or use `tfstate2pulumi batch` for a directory tree"
	if names != nil {
		remedy = "Specify a workspace that has a state: " + strings.Join(names, ", ")
	}
	return nil, store.NewNoStateError("%s has no state in the workspace %q: %s does not exist. %s", dir, p.Workspace, p.Path, remedy)
}
