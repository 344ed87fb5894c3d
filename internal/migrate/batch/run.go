package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Run is one run of a manifest.
type Run struct {
	Loader *load.Loader
	// Common contains the flags that apply to every row.
	Common          conversion.Spec
	OutputDirectory *OutputDirectory
	Select          Selection
	Parallel        int
	// Programs is the output directory for generated programs, or empty to generate none.
	Programs string
	// ProgramNaming is the naming scheme of the rows that get a generated program.
	ProgramNaming convert.Naming
	// UpdatesPrograms preserves a user's edits to a generated file as long as the generator's output for it is unchanged.
	// It also overwrites unedited files, in projects that have no imported stack.
	UpdatesPrograms bool
	// Imported are the stacks whose checkpoints are not overwritten, even if selected.
	Imported map[Name]bool
	// Skipped lists the locations that discovery skipped.
	Skipped []report.Diagnostic
	// Progress is called after each row, never concurrently.
	Progress func(done, total int)
}

// ParseSettings parses the provider settings that all rows share. They are optional: a state need not use their providers.
func (r *Run) ParseSettings() error {
	err := r.Common.ParseSettings()
	for i := range r.Common.Options.Settings {
		r.Common.Options.Settings[i].Optional = true
	}
	return err
}

func (r *Run) shouldConvert(name Name) bool { return r.Select.Matches(name) && !r.Imported[name] }

// rowResult is the part of a row's outcome that the summary needs.
type rowResult struct {
	StackSummary
	findings
}

// ConvertRows converts the selected rows of m, and writes the summary. Other rows retain the results of a previous run.
func (r *Run) ConvertRows(ctx context.Context, m *Manifest) (*Summary, error) {
	selected := slices.DeleteFunc(slices.Clone(m.Rows), func(row Row) bool { return !r.shouldConvert(row.Name) })
	results := make([]rowResult, len(selected))
	upstream := &producerIndex{run: r, rows: m.Rows}
	var regenerated []regeneratedProgram
	if r.Programs != "" {
		results, regenerated = r.convertWithPrograms(ctx, m, upstream)
	} else {
		parallel.ForEachWithProgress(ctx, len(selected), r.Parallel, r.Progress, func(i int) {
			results[i] = r.finishJob(ctx, r.startJob(ctx, &selected[i], r.buildSpec(&selected[i]), upstream))
		})
	}
	if err := ctx.Err(); err != nil {
		r.Progress(0, 0)
		return nil, errors.New("the batch was interrupted, and has no summary. Run it again")
	}
	all := r.mergePreviousResults(m, results)
	summary := buildSummary(all)
	summary.Dir, summary.Skipped = r.OutputDirectory.Dir, r.Skipped
	summary.updateProgramDirs(regenerated)
	summary.checkUnusedSettings(r.Common.Options.Settings, all)
	var files fileio.AtomicGroup
	if err := files.Add(r.OutputDirectory.resolvePath(SummaryFile), codec.NewJSONWriter(summary)); err != nil {
		return nil, err
	}
	return summary, files.Commit()
}

func (r *Run) mergePreviousResults(m *Manifest, results []rowResult) []rowResult {
	if len(results) == len(m.Rows) {
		return results
	}
	earlier := r.readPreviousStacks()
	var all []rowResult
	for _, row := range m.Rows {
		if r.shouldConvert(row.Name) {
			all, results = append(all, results[0]), results[1:]
		} else if stack, found := earlier[row.Name]; found {
			if report, err := conversion.ReadReport(r.OutputDirectory.resolvePath(stack.Report)); err == nil {
				stack.Earlier, stack.Consumers = true, nil
				all = append(all, rowResult{stack, extractFindings(report)})
			}
		}
	}
	return all
}

func (r *Run) buildSpec(row *Row) conversion.Spec {
	spec := r.Common
	spec.Source = load.Source{
		Location: row.Source, Workspace: row.Workspace,
		Profile: cmp.Or(row.Profile, spec.Source.Profile), Role: cmp.Or(row.Role, spec.Source.Role),
	}
	spec.Options.Project, spec.Options.Stack = row.Project, row.Stack
	spec.Options.Include, spec.Options.Exclude = row.Include, row.Exclude
	spec.Config, spec.VarFiles, spec.To, spec.Base, spec.NameMap = row.Config, row.VarFiles, row.To, row.Base, row.NameMap
	spec.Mappings, spec.Settings = slices.Concat(row.Mappings, spec.Mappings), row.ProviderConfig
	if row.To != "" {
		// The row's existing program determines the language.
		spec.Options.Language = ""
	}
	return spec
}

// job is a row that is converted, and not yet written.
type job struct {
	row     *Row
	spec    conversion.Spec
	outcome *conversion.Outcome
	reads   []load.Read
}

func (r *Run) startJob(ctx context.Context, row *Row, spec conversion.Spec, upstream *producerIndex) *job {
	j := &job{row: row, spec: spec}
	j.outcome, j.reads = r.convertRow(ctx, row, spec, upstream)
	j.outcome.AddDiagnostics(row.Warnings...)
	return j
}

func (r *Run) finishJob(ctx context.Context, j *job) rowResult {
	if ctx.Err() != nil {
		// An interrupted row must not replace the files of a finished one.
		return rowResult{}
	}
	row, outcome := j.row, j.outcome
	stack := StackSummary{Name: row.Name, To: row.To}
	for _, read := range j.reads {
		stack.Reads = append(stack.Reads, StateRead(read))
	}
	r.trackGeneratedFiles(j, func(earlier conversion.GeneratedFiles) { r.writeOutputs(ctx, &stack, j, earlier) })
	if outcome.HasCheckpoint() && outcome.Program != nil {
		stack.To, stack.Language = j.spec.ProgramDir, j.spec.Options.Language
	}
	stack.applyReport(outcome.GetSummary())
	stack.Source.Location = cmp.Or(stack.Source.Location, location.Redact(row.Source))
	return rowResult{stack, extractFindings(outcome.GetSummary())}
}

// convertRow converts row, and returns the references of its configuration to other states.
func (r *Run) convertRow(ctx context.Context, row *Row, spec conversion.Spec, upstream *producerIndex) (*conversion.Outcome, []load.Read) {
	if err := errors.Join(row.discoveryErr, spec.ParseSettings()); err != nil {
		return conversion.NewFailedOutcome(ctx, spec, report.CodeSource, err), nil
	}
	var reads []load.Read
	in, err := r.Loader.Load(ctx, spec.Request)
	if err == nil {
		local := in.Options.Configuration.Producers
		in.Options.Configuration.Producers = func(ctx context.Context, remotes []config.RemoteState) config.Upstream {
			reads = in.Reads(remotes)
			return upstream.extendUpstream(ctx, local(ctx, remotes), in, reads)
		}
	}
	outcome := conversion.Convert(ctx, spec, in)
	return outcome, reads
}

// writeOutputs writes a row's files without fsync: the summary's hashes detect a file truncated by a power failure, and a rerun replaces it.
func (r *Run) writeOutputs(ctx context.Context, stack *StackSummary, j *job, earlier conversion.GeneratedFiles) {
	outcome := j.outcome
	checkpoint, report, plugins := stack.formatFilePath(CheckpointSuffix), stack.formatFilePath(ReportSuffix), stack.formatFilePath(pluginsSuffix)
	digest := sha256.New()
	outputs := conversion.OutputFiles{
		Checkpoint: r.OutputDirectory.resolvePath(checkpoint), Report: r.OutputDirectory.resolvePath(report), Plugins: r.OutputDirectory.resolvePath(plugins),
		Program: j.spec.ProgramDir, PreviousFiles: earlier, Digest: digest, Unsynced: true,
	}
	// If Mkdir fails, outputs.Write reports the error.
	_ = os.Mkdir(filepath.Dir(outputs.Report), 0o700)
	outputs.Write(ctx, outcome)
	if outputs.Report == "" {
		return
	}
	stack.Report = report
	if outcome.HasCheckpoint() {
		stack.Checkpoint, stack.SHA256 = checkpoint, hex.EncodeToString(digest.Sum(nil))
		stack.Plugins, stack.Secrets = plugins, outcome.Storage
		return
	}
	// A stale checkpoint could be mistaken for this run's. If the removal fails, the summary still does not list it.
	_ = os.Remove(outputs.Checkpoint)
	_ = os.Remove(outputs.Plugins)
}
