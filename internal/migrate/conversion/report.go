package conversion

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// ReadReport reads the conversion report at path.
func ReadReport(path string) (*report.Report, error) {
	data, err := fileio.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed := new(report.Report)
	if err = codec.ParseVersionedJSON(data, report.Version, parsed); err == nil && parsed.Outcome == "" {
		err = errors.New(`the field "outcome" is missing`)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a report: %w. Specify the file that `convert --report` wrote", path, err)
	}
	return parsed, nil
}

// FindReport reads the report at reportPath or, if that is empty, the sibling report of checkpoint. It returns nil if there is none.
func FindReport(checkpoint, reportPath string) (*report.Report, error) {
	path := reportPath
	if path == "" {
		dir, name := filepath.Split(checkpoint)
		path = filepath.Join(dir, strings.Replace(name, "checkpoint", "report", 1))
		if _, err := os.Stat(path); err != nil || !strings.Contains(name, "checkpoint") {
			return nil, nil
		}
	}
	converted, err := ReadReport(path)
	if err == nil && converted.Outcome == report.OutcomeFailed {
		err = fmt.Errorf("%s records that the last conversion failed, so the checkpoint is stale. Convert again", path)
	}
	return converted, err
}

// Counts is the number of a report's instances for each status.
type Counts struct {
	Converted int `json:"converted"`
	Skipped   int `json:"skipped"`
	Failed    int `json:"failed"`
}

// CountStatuses counts a report's instances.
func CountStatuses(converted *report.Report) Counts {
	var counts Counts
	for i := range converted.Resources {
		switch converted.Resources[i].Status {
		case report.StatusConverted:
			counts.Converted++
		case report.StatusSkipped:
			counts.Skipped++
		case report.StatusFailed:
			counts.Failed++
		}
	}
	return counts
}
