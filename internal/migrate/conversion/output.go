package conversion

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// OutputFiles are the output paths of a conversion. An empty path is not written.
type OutputFiles struct {
	// An empty Checkpoint writes the checkpoint to Stdout.
	Checkpoint, Report, Plugins, NameMap string
	// Program is a directory.
	Program       string
	PreviousFiles GeneratedFiles
	Stdout        io.Writer
	// Digest receives the checkpoint too.
	Digest io.Writer
	// Unsynced skips fsync.
	Unsynced bool
}

func (o *OutputFiles) listPaths() []string {
	return []string{o.Checkpoint, o.Report, o.Plugins, o.NameMap}
}

// CheckDistinct returns an error if two outputs name the same file.
func (o *OutputFiles) CheckDistinct() error {
	files := o.listPaths()
	for i, file := range files {
		if slices.ContainsFunc(files[:i], func(other string) bool { return IsSameFile(file, other) && !fileio.IsStream(file) }) {
			return fmt.Errorf("%s is specified for two outputs. Use a separate file for each", file)
		}
	}
	return nil
}

// Write writes all outputs. On failure it adds a diagnostic to outcome and writes only the report and the name map,
// so that a stale report is not mistaken for this run's. It clears o.Report or o.NameMap if that file cannot be written.
func (o *OutputFiles) Write(ctx context.Context, outcome *Outcome) {
	var program map[string][]byte
	err := checkOverwrite(o.listPaths(), outcome.Inputs)
	if err == nil && outcome.HasCheckpoint() && o.Program != "" {
		program, err = o.listFilesToWrite(outcome)
	}
	if err == nil {
		err = o.writeFiles(ctx, outcome, program)
	}
	if err == nil {
		return
	}
	outcome.AddDiagnostics(diag.FromError(report.CodeWrite, err))
	for _, path := range []*string{&o.Report, &o.NameMap} {
		if checkOverwrite([]string{*path}, outcome.Inputs) != nil || o.isProgramFile(outcome, *path) {
			*path = ""
		}
	}
	if o.writeFiles(ctx, outcome, nil) == nil {
		return
	}
	// Retry without the name map, which may have caused the failure.
	o.NameMap = ""
	if o.writeFiles(ctx, outcome, nil) != nil {
		o.Report = ""
	}
}

// writeFiles commits no file until all are written, and commits the checkpoint last.
func (o *OutputFiles) writeFiles(ctx context.Context, outcome *Outcome, program map[string][]byte) error {
	files := fileio.AtomicGroup{SkipSync: o.Unsynced}
	defer files.Discard()
	var err error
	add := func(path string, write func(io.Writer) error) {
		if path != "" && err == nil {
			err = files.Add(path, write)
		}
	}
	err = addProgram(&files, program)
	add(o.Report, func(w io.Writer) error { return codec.NewJSONWriter(outcome.BuildReport())(w) })
	if names := outcome.Result.NameMap(); names != nil {
		add(o.NameMap, fileio.NewBytesWriter(names))
	}
	if outcome.HasCheckpoint() {
		checkpoint := func(w io.Writer) error {
			if o.Digest != nil {
				w = io.MultiWriter(w, o.Digest)
			}
			// Every caller needs the summary next, so it is built concurrently.
			var summaryGroup sync.WaitGroup
			summaryGroup.Go(func() { outcome.GetSummary() })
			defer summaryGroup.Wait()
			return outcome.Result.WriteCheckpoint(ctx, w, outcome.Secrets)
		}
		add(o.Plugins, func(w io.Writer) error { return codec.NewJSONWriter(outcome.GetSummary().Plugins)(w) })
		add(o.Checkpoint, checkpoint)
		if o.Checkpoint == "" && err == nil {
			err = checkpoint(o.Stdout)
		}
	}
	if err != nil {
		return err
	}
	return files.Commit()
}
