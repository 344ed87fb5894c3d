package importer

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// destination is a stack, and the project in which Pulumi runs for it.
type destination struct {
	stack         StackClient
	stackLocation workspace.StackLocation
	project       *workspace.Project
	// temporary is set if no project was found, and project is a minimal one in a temporary directory.
	temporary bool
}

// openDestination locates the stack name. It uses the project in dir, else the one in the working directory, else a temporary one.
func (im *Importer) openDestination(ctx context.Context, dir string, name workspace.Name) (*destination, error) {
	d := new(destination)
	err := d.loadProject(dir, name.Project)
	if err == nil {
		d.stack = im.Backend.OpenStack(d.project.Dir, name.Project, path.Join(name.Org, name.Stack))
		d.stackLocation, err = d.stack.Locate(ctx)
	}
	if err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *destination) loadProject(dir, name string) (err error) {
	if dir != "" {
		d.project, err = workspace.LoadProject(dir)
		if err == nil && d.project.Name != name {
			err = fmt.Errorf("the checkpoint is for the project %s, but %s contains the project %s. Convert again with --to", name, dir, d.project.Name)
		}
		return err
	}
	if currentProject, err := workspace.LoadProject("."); err == nil && currentProject.Name == name {
		d.project = currentProject
		return nil
	}
	if dir, err = os.MkdirTemp("", "tfstate2pulumi-"); err != nil {
		return err
	}
	err = os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), fmt.Appendf(nil, "name: %q\nruntime: yaml\n", name), 0o600)
	if err == nil {
		d.project, err = workspace.LoadProject(dir)
	}
	d.temporary = err == nil
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return err
}

func (d *destination) close() {
	if d.temporary {
		_ = os.RemoveAll(d.project.Dir)
	}
}

func formatStackLocation(stackLocation workspace.StackLocation) string {
	return stackLocation.String() + " at " + location.Redact(string(stackLocation.Backend))
}

func (t *task) createStack(ctx context.Context) error {
	provider, err := t.selectSecretsProvider()
	if err != nil {
		return err
	}
	if provider != workspace.PassphraseProvider {
		if err := t.rekeyProgram(nil); err != nil {
			return err
		}
	}
	if err := t.stack.Create(ctx, provider); err != nil {
		return err
	}
	t.created = true
	if t.temporary {
		t.saveStackFile()
	}
	return nil
}

// saveStackFile copies the new stack's file beside the checkpoint. The file identifies the encryption key, so the future project needs it.
func (t *task) saveStackFile() {
	name := "Pulumi." + t.Stack + ".yaml"
	settings, _ := os.ReadFile(filepath.Join(t.project.Dir, name))
	path := filepath.Join(filepath.Dir(t.File), name)
	if _, err := os.Lstat(path); err == nil || len(settings) == 0 {
		return
	}
	if err := fileio.WriteAtomic(path, settings); err != nil {
		t.warnf(report.CodeWrite, "the new stack's settings were not saved: %v", err)
	} else {
		t.Saved = append(t.Saved, path)
	}
}
