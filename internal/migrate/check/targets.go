package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/provider"
)

// Request specifies the checkpoints to check.
type Request struct {
	// Path is a checkpoint file or a batch's output directory.
	Path string
	// Report is the report path for a single checkpoint, and To the directory of the projects. Both may be empty.
	Report, To string
	Select     batch.Selection
	// Passphrase decrypts the checkpoints' secrets. It may be nil.
	Passphrase *convert.Passphrase
}

// Target is one stack's checkpoint.
type Target struct {
	batch.Name
	// Checkpoint is nil for a batch's row that failed to convert. Report may be nil too.
	Checkpoint *checkpoint.Checkpoint
	Report     *report.Report
	// Dir is the program's working directory, against which relative paths are resolved.
	Dir string
}

// ReadTargets reads the checkpoints that request selects, and decrypts their secrets.
func ReadTargets(request Request) ([]Target, error) {
	if batch.IsSummary(request.Path) {
		return readBatch(request)
	}
	converted, err := conversion.FindReport(request.Path, request.Report)
	if err != nil {
		return nil, err
	}
	target, err := ReadTarget(request.Path, converted, request.Passphrase)
	if err != nil {
		return nil, err
	}
	target.Dir = cmp.Or(request.To, ".")
	return []Target{target}, request.Select.CheckPatterns([]batch.Name{target.Name})
}

func readBatch(request Request) ([]Target, error) {
	summary, err := batch.ReadSummary(request.Path)
	if err != nil {
		return nil, err
	}
	rows, err := summary.SelectConverted(request.Select)
	if err != nil {
		return nil, err
	}
	var targets []Target
	for _, row := range rows {
		converted, err := conversion.ReadReport(summary.ResolvePath(row.Report))
		if err != nil {
			return nil, err
		}
		target, err := ReadTarget(summary.ResolvePath(row.Checkpoint), converted, request.Passphrase)
		if err != nil {
			return nil, err
		}
		target.Dir = cmp.Or(row.ResolveProjectDir(request.To), ".")
		targets = append(targets, target)
	}
	for _, row := range summary.SelectFailed(request.Select) {
		targets = append(targets, Target{Name: row.Name})
	}
	return targets, nil
}

// ReadTarget reads the checkpoint at path. Its report, converted, may be nil.
func ReadTarget(path string, converted *report.Report, passphrase *convert.Passphrase) (Target, error) {
	data, err := fileio.ReadFile(path)
	if err != nil {
		return Target{}, err
	}
	read, err := checkpoint.Read(data, nil)
	if err == nil && len(read.Resources) == 0 {
		err = errors.New("the checkpoint has no resources")
	}
	if err == nil && read.Encrypted && read.Manager.Salt() != "" {
		salt := read.Manager.Salt()
		if passphrase == nil || passphrase.DeriveKey(salt) != nil {
			return Target{}, fmt.Errorf("the secrets in %s cannot be read. Set PULUMI_CONFIG_PASSPHRASE to the passphrase used for the conversion", path)
		}
		read, err = checkpoint.Read(data, func(ciphertext string) (string, error) { return passphrase.Decrypt(salt, ciphertext) })
	}
	if err != nil {
		return Target{}, fmt.Errorf("%s cannot be checked: %w. Specify a file that `convert --out` wrote, or a batch's output directory", path, err)
	}
	urn := resource.URN(read.Resources[0].URN)
	target := Target{Name: batch.Name{Project: string(urn.Project()), Stack: string(urn.Stack())}, Checkpoint: read, Report: converted}
	if converted != nil && (converted.Project != target.Project || converted.Stack != target.Stack) {
		return target, fmt.Errorf("%s is for %s, but its report is for %s/%s. Specify the matching report with --report",
			path, target.Name, converted.Project, converted.Stack)
	}
	return target, nil
}

// IsMissingPlugin reports whether a plugin must be installed before t can be checked or previewed.
func (t Target) IsMissingPlugin(ctx context.Context) bool {
	return slices.ContainsFunc(t.Checkpoint.Resources, func(r *graph.Resource) bool {
		if r.Kind != graph.Provider || r.Type == builtinProvider {
			return false
		}
		pkg, err := provider.ParsePackage(r.Type, r.Inputs.Parse())
		if err != nil {
			return false
		}
		_, err = pkg.LocateExecutable(ctx, t.Dir)
		return err != nil
	})
}
