// Package conversion loads and converts one state, and writes the checkpoint, report and program without overwriting an input.
package conversion

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
)

// Spec specifies one conversion.
type Spec struct {
	load.Request
	// Settings have the format CONFIG:NAME=VALUE. ParseSettings parses them.
	Settings []string
	// ProgramDir is the output directory of the generated program.
	ProgramDir string
	// PreviousProgramDir is the directory of the stack's program from a previous run, if it differs from ProgramDir.
	PreviousProgramDir string
}

// ParseSettings moves Settings into Options. The error omits the value, which may be secret.
func (s *Spec) ParseSettings() error {
	for _, text := range s.Settings {
		// A configuration's key may contain colons, but only before its closing bracket.
		target, value, hasValue := strings.Cut(text, "=")
		colon := strings.LastIndex(target, ":")
		if !hasValue || colon <= 0 {
			return errors.New("--provider-config must have the format CONFIG:NAME=VALUE, such as aws.east:region=us-east-1")
		}
		setting := convert.Setting{Provider: target[:colon], Name: target[colon+1:], Value: value}
		s.Options.Settings = append(slices.Clip(s.Options.Settings), setting)
	}
	s.Settings = nil
	return nil
}

// Outcome is the result of a conversion.
type Outcome struct {
	Result  *convert.Result
	Secrets convert.Secrets
	Storage convert.Storage
	// Program contains the generated project's files, except the stack files of other stacks.
	Program map[string][]byte
	// Inputs are the paths of the input files, which no output may overwrite.
	Inputs []string
	// Declared are the packages that the project already declares.
	Declared []report.Package

	stack string
	// summary caches Result's report, which is expensive to build.
	summary *report.Report
}

// HasCheckpoint reports whether there is a checkpoint to write.
func (o *Outcome) HasCheckpoint() bool { return o.Result.Outcome() != report.OutcomeFailed }

// BuildReport returns the full report, and caches it as the summary.
func (o *Outcome) BuildReport() *report.Report {
	o.summary = new(o.Result.Report())
	return o.summary
}

// GetSummary returns the cached report. It may be missing the digests, which only the report file needs.
func (o *Outcome) GetSummary() *report.Report {
	if o.summary == nil {
		o.summary = new(o.Result.Summary())
	}
	return o.summary
}

// AddDiagnostics appends diagnostics to the result. After an error diagnostic, HasCheckpoint is false.
func (o *Outcome) AddDiagnostics(diagnostics ...report.Diagnostic) {
	if len(diagnostics) > 0 {
		o.Result, o.summary = o.Result.WithDiagnostics(diagnostics...), nil
	}
}

// Run loads and converts one state. Errors are returned as diagnostics in the outcome's report.
func Run(ctx context.Context, loader *load.Loader, spec Spec) *Outcome {
	// The returned input contains the error as a diagnostic.
	in, _ := loader.Load(ctx, spec.Request)
	return Convert(ctx, spec, in)
}

// NewFailedOutcome returns the outcome of a conversion that err prevented from starting.
func NewFailedOutcome(ctx context.Context, spec Spec, code report.Code, err error) *Outcome {
	opts := convert.Options{Project: spec.Options.Project, Stack: spec.Options.Stack, Diagnostics: diag.List{diag.FromError(code, err)}}
	return Convert(context.WithoutCancel(ctx), spec, &load.Input{Options: opts})
}

// Convert converts the input that was loaded for spec. If spec.Options.SharesProgram is set, the caller must call GenerateProgram.
func Convert(ctx context.Context, spec Spec, in *load.Input) *Outcome {
	if spec.ProgramDir != "" && in.Secrets.Manager == nil {
		in.Secrets.Manager = cmp.Or(loadProgramManager(spec.ProgramDir, in.Options.Stack), loadProgramManager(spec.PreviousProgramDir, in.Options.Stack))
	}
	if spec.ProgramDir != "" {
		in.Options.ProgramDir = filepath.ToSlash(ResolvePath(spec.ProgramDir))
	}
	in.Secrets.WithProgram = spec.ProgramDir != ""
	deriveKeyInBackground(in)
	result, err := convert.Convert(ctx, in.State, in.Options)
	files := []string{spec.Source.Location, in.StateFile, spec.Base, spec.NameMap, spec.Match}
	o := &Outcome{Result: result, Inputs: slices.Concat(files, spec.Mappings, spec.VarFiles), Declared: in.Declared, stack: in.Options.Stack}
	if err != nil {
		if !errors.Is(err, convert.ErrFailed) {
			o.AddDiagnostics(diag.FromError(report.CodeInterrupted, err))
		}
		return o
	}
	var diags diag.List
	o.Secrets = in.SecretsFor(result)
	o.Storage, diags = resolveStorage(result, o.Secrets, spec)
	o.AddDiagnostics(diags...)
	if spec.ProgramDir != "" && !spec.Options.SharesProgram && o.HasCheckpoint() {
		_ = GenerateProgram(Member{Outcome: o})
	}
	return o
}

// Member is one stack of a program.
type Member struct {
	*Outcome
	// Producers are the converted states whose outputs the stack reads, by data source address.
	Producers map[string]*convert.Result
}

// GenerateProgram generates one program for members, which must have checkpoints.
// It returns only convert.ErrNotShared; any other error is added to each member's diagnostics.
func GenerateProgram(members ...Member) error {
	stacks := make([]convert.Member, len(members))
	for i, m := range members {
		stacks[i] = convert.Member{Result: m.Result, Secrets: m.Secrets, Producers: m.Producers}
	}
	programs, err := convert.ProgramOf(stacks...)
	if errors.Is(err, convert.ErrNotShared) {
		return err
	}
	for i, m := range members {
		if err != nil {
			m.AddDiagnostics(diag.FromError(report.CodeProgram, err))
			continue
		}
		m.Program, m.Secrets.Config = maps.Clone(programs[i].Files), programs[i].Config
		for _, other := range members {
			if other.Outcome != m.Outcome {
				delete(m.Program, "Pulumi."+other.stack+".yaml")
			}
		}
		m.AddDiagnostics(programs[i].Diagnostics...)
	}
	return nil
}

// ResolvePath returns the absolute path of dir with symbolic links resolved, or "" on failure. dir need not exist.
func ResolvePath(dir string) string {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(ResolvePath(parent), filepath.Base(dir))
	}
	return dir
}
