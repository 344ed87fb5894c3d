package verify

import (
	"context"
	"errors"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// redactingStack removes the stack's secrets from the messages and errors of each operation.
type redactingStack struct {
	StackPreviewer
	redactor *secretscan.Redactor
}

func (s redactingStack) Preview(ctx context.Context) (*preview.Log, map[string]preview.Goal, error) {
	log, goals, err := s.StackPreviewer.Preview(ctx)
	return log, goals, s.redactResult(log, err)
}

func (s redactingStack) PreviewWithRefresh(ctx context.Context, runProgram bool) (*preview.Log, map[string]preview.Goal, error) {
	log, goals, err := s.StackPreviewer.PreviewWithRefresh(ctx, runProgram)
	return log, goals, s.redactResult(log, err)
}

func (s redactingStack) PreviewRefresh(ctx context.Context) (*preview.Log, error) {
	log, err := s.StackPreviewer.PreviewRefresh(ctx)
	return log, s.redactResult(log, err)
}

// redactResult redacts log in place, or returns err redacted.
func (s redactingStack) redactResult(log *preview.Log, err error) error {
	if err != nil {
		return errors.New(s.redactor.Redact(err.Error()))
	}
	redactLog(log, s.redactor)
	return nil
}
