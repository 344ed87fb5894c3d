package importer

import (
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
)

// Request specifies the checkpoints to import.
type Request struct {
	// Path is a checkpoint file or a batch's output directory.
	Path string
	// Report is the report path for a single checkpoint, and To the directory of the projects. Both may be empty.
	Report, To string
	Select     batch.Selection
}

// LoadItems returns the items that request selects. For a batch, it also calls RegisterBatch.
func (im *Importer) LoadItems(request Request) ([]Item, error) {
	if !batch.IsSummary(request.Path) {
		item, err := im.loadSingleItem(request)
		return []Item{item}, err
	}
	summary, err := batch.ReadSummary(request.Path)
	if err != nil {
		return nil, err
	}
	if _, err := summary.SelectConverted(request.Select); err != nil {
		return nil, err
	}
	var selected, others []Item
	for _, stack := range summary.Stacks {
		if stack.Checkpoint == "" {
			continue
		}
		item, err := loadBatchItem(summary, stack, request.To)
		switch {
		case err != nil:
			return nil, err
		case request.Select.Matches(stack.Name):
			selected = append(selected, item)
		default:
			others = append(others, item)
		}
	}
	im.RegisterBatch(selected, others)
	return selected, nil
}

func (im *Importer) loadSingleItem(request Request) (Item, error) {
	item := Item{File: request.Path, To: request.To}
	converted, err := conversion.FindReport(request.Path, request.Report)
	if err != nil {
		return item, err
	}
	if converted != nil {
		item.Source, item.Fingerprint = converted.Source, converted.Fingerprint
		item.Reported = batch.Name{Project: converted.Project, Stack: converted.Stack}
		item.Org, item.Claims = converted.Organization, ListClaims(converted)
	}
	if len(request.Select) == 0 {
		return item, nil
	}
	// There may be no report, so the stack's name is read from the checkpoint.
	t := &task{Importer: im, Item: item}
	if err := t.readCheckpoint(); err != nil {
		return item, err
	}
	return item, request.Select.CheckPatterns([]batch.Name{{Project: t.Project, Stack: t.Stack}})
}

func loadBatchItem(summary *batch.Summary, stack batch.StackSummary, to string) (Item, error) {
	converted, err := conversion.ReadReport(summary.ResolvePath(stack.Report))
	if err != nil {
		return Item{}, fmt.Errorf("the report of %s is required to detect resources that two stacks manage: %w. Run the batch again",
			stack.Name, err)
	}
	return Item{
		File: summary.ResolvePath(stack.Checkpoint), SHA256: stack.SHA256, Source: stack.Source, Reported: stack.Name,
		To: stack.ResolveProjectDir(to), Org: converted.Organization, Claims: ListClaims(converted),
	}, nil
}
