package batch

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
)

// regeneratedProgram is the result of regenerating the program of a stack that a previous run converted.
type regeneratedProgram struct {
	Name
	dir string
	// problem is the error that excluded the stack from the new program.
	problem string
}

// convertWithPrograms converts the selected rows, and writes a program for each project. The program also declares
// the stacks of previous runs, which are reconverted for this purpose without overwriting their checkpoints.
func (r *Run) convertWithPrograms(ctx context.Context, m *Manifest, upstream *producerIndex) (results []rowResult, regenerated []regeneratedProgram) {
	earlier := r.readPreviousStacks()
	rows := slices.DeleteFunc(slices.Clone(m.Rows), func(row Row) bool { return !r.shouldConvert(row.Name) && earlier[row.Name].Checkpoint == "" })
	changing := map[string]bool{}
	for _, row := range rows {
		isInProgramDir := strings.HasPrefix(earlier[row.Name].To+string(filepath.Separator), r.resolveProgramDir(&row)+string(filepath.Separator))
		isDeleted := r.Select.Matches(row.Name) && !fileio.IsDir(earlier[row.Name].To)
		if r.shouldConvert(row.Name) || earlier[row.Name].Language != "" && (!isInProgramDir || isDeleted) {
			changing[row.Project] = true
		}
	}
	if len(changing) == 0 {
		return nil, nil
	}
	jobs := make([]*job, len(rows))
	parallel.ForEachWithProgress(ctx, len(rows), r.Parallel, r.Progress, func(i int) {
		jobs[i] = r.startJob(ctx, &rows[i], r.buildProgramSpec(&rows[i], earlier[rows[i].Name]), upstream)
	})
	if ctx.Err() != nil {
		return nil, nil
	}
	getsProgram := func(j *job) bool { return j.spec.ProgramDir != "" && changing[j.row.Project] }
	var projects [][]*job
	positions, byState := map[string]int{}, map[string]*convert.Result{}
	for _, j := range jobs {
		if !r.shouldConvert(j.row.Name) && j.outcome.HasCheckpoint() {
			j.checkUnchanged(earlier[j.row.Name])
		}
		if !j.outcome.HasCheckpoint() {
			continue
		}
		byState[source.GetStateKey(location.Spec{Location: j.outcome.GetSummary().Source.Location})] = j.outcome.Result
		if !getsProgram(j) {
			continue
		}
		if _, isKnown := positions[j.row.Project]; !isKnown {
			positions[j.row.Project], projects = len(projects), append(projects, nil)
		}
		projects[positions[j.row.Project]] = append(projects[positions[j.row.Project]], j)
	}
	delete(byState, "")
	parallel.ForEach(ctx, len(projects), r.Parallel, func(i int) { r.generatePrograms(ctx, projects[i], byState, upstream) })
	for _, j := range jobs {
		if r.shouldConvert(j.row.Name) {
			results = append(results, r.finishJob(ctx, j))
		} else if getsProgram(j) {
			regenerated = append(regenerated, r.writeProgramOnly(ctx, j))
		}
	}
	return results, regenerated
}

func (r *Run) readPreviousStacks() map[Name]StackSummary {
	earlier := map[Name]StackSummary{}
	if summary, err := ReadSummary(r.OutputDirectory.Dir); err == nil {
		for _, stack := range summary.Stacks {
			earlier[stack.Name] = stack
		}
	}
	return earlier
}

func (r *Run) resolveProgramDir(row *Row) string {
	return conversion.ResolvePath(filepath.Join(r.Programs, row.Project))
}

// buildProgramSpec is buildSpec with ProgramDir set, unless the row has a program that no batch generated.
func (r *Run) buildProgramSpec(row *Row, earlier StackSummary) conversion.Spec {
	spec := r.buildSpec(row)
	if row.To != "" || !r.shouldConvert(row.Name) && earlier.Language == "" {
		return spec
	}
	spec.Options.SharesProgram, spec.Options.Naming = true, r.ProgramNaming
	spec.ProgramDir = r.resolveProgramDir(row)
	if stackDir := filepath.Join(spec.ProgramDir, row.Stack); fileio.IsFile(filepath.Join(stackDir, "Pulumi.yaml")) {
		spec.PreviousProgramDir = stackDir
	} else if earlier.Language != "" && fileio.IsDir(earlier.To) {
		spec.PreviousProgramDir = earlier.To
	}
	return spec
}

// checkUnchanged adds an error if the state or the language differs from earlier, since a new program would not match the imported stack.
func (j *job) checkUnchanged(earlier StackSummary) {
	now := j.outcome.GetSummary().Source
	if j.spec.ProgramDir != "" && (now.Serial != earlier.Source.Serial || now.Lineage != earlier.Source.Lineage || j.spec.Options.Language != earlier.Language) {
		j.outcome.AddDiagnostics(diag.New(report.SeverityError, report.CodeProgram, "", "The stack's state or language has changed since its conversion."))
	}
}

// generatePrograms generates one shared program for jobs or, if that is impossible, a separate program for each.
func (r *Run) generatePrograms(ctx context.Context, jobs []*job, byState map[string]*convert.Result, upstream *producerIndex) {
	member := func(j *job) conversion.Member {
		m := conversion.Member{Outcome: j.outcome, Producers: map[string]*convert.Result{}}
		for _, read := range j.reads {
			if producer := byState[read.State]; producer != nil {
				m.Producers[read.Through] = producer
			}
		}
		return m
	}
	members := make([]conversion.Member, len(jobs))
	for i, j := range jobs {
		members[i] = member(j)
	}
	err := conversion.GenerateProgram(members...)
	if err == nil {
		return
	}
	for _, j := range jobs {
		// Local file paths are relative to the program directory, so the row is converted again.
		j.spec.ProgramDir = filepath.Join(j.spec.ProgramDir, j.row.Stack)
		if *j = *r.startJob(ctx, j.row, j.spec, upstream); j.outcome.HasCheckpoint() {
			j.outcome.AddDiagnostics(diag.New(report.SeverityWarning, report.CodeProgramNotShared, "",
				"The stack has a separate program, because %v. For one program, use --language typescript or python, and one version of each provider.", err))
			// A single stack cannot cause ErrNotShared.
			_ = conversion.GenerateProgram(member(j))
		}
	}
}

func (r *Run) writeProgramOnly(ctx context.Context, j *job) regeneratedProgram {
	if j.outcome.HasCheckpoint() && ctx.Err() == nil {
		r.trackGeneratedFiles(j, func(earlier conversion.GeneratedFiles) {
			conversion.WriteProgram(j.spec.ProgramDir, earlier, j.outcome)
		})
	}
	regenerated := regeneratedProgram{Name: j.row.Name, dir: j.spec.ProgramDir}
	if problem := diag.List(j.outcome.GetSummary().Diagnostics).FirstError(); problem != nil {
		regenerated.problem = problem.Message
	}
	return regenerated
}

// updateProgramDirs sets To of each stack of a previous run to its regenerated program's directory.
func (s *Summary) updateProgramDirs(regenerated []regeneratedProgram) {
	for _, m := range regenerated {
		i := slices.IndexFunc(s.Stacks, func(stack StackSummary) bool { return stack.Name == m.Name })
		switch {
		case i < 0:
		case m.problem != "":
			s.warnf(report.CodeProgramPartial, m.Name, "An earlier run converted the stack, which is not in the new program. %s Keep using %s for this stack.", m.problem, s.Stacks[i].To)
		default:
			s.Stacks[i].To = m.dir
		}
	}
}
