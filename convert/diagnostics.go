package convert

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// diagnosticCollector accumulates the diagnostics of one conversion.
type diagnosticCollector struct {
	list diag.List
	// instanceErrorCount counts the errors that fail a single instance. They are not fatal if partial is set.
	instanceErrorCount int
	partial            bool
}

func (p *diagnosticCollector) add(diags diag.List) { p.list = append(p.list, diags...) }

// addForInstance adds the diagnostics of in. If they contain an error, in fails and only the errors are added.
func (p *diagnosticCollector) addForInstance(in *instance, diags diag.List) {
	first := diags.FirstError()
	if first != nil {
		in.status, in.reason = report.StatusFailed, first.Message
	}
	for _, d := range diags {
		if d.Severity == report.SeverityError {
			p.instanceErrorCount++
		} else if first != nil {
			continue
		}
		p.list = append(p.list, d)
	}
}

// hasFatalError reports whether an error prevents writing a checkpoint.
func (p *diagnosticCollector) hasFatalError() bool {
	count := 0
	for i := range p.list {
		if p.list[i].Severity == report.SeverityError {
			count++
		}
	}
	return count > p.instanceErrorCount || count > 0 && !p.partial
}

// codesHandledByProgram are the warnings whose remedy a generated program already applies.
var codesHandledByProgram = []report.Code{
	report.CodeExplicitProvider, report.CodeIgnoreChanges, report.CodeStateExplicitly, report.CodeCustomTimeouts,
	report.CodeRetainOnDelete, report.CodeProviderConfigInferred, report.CodeComponentTypeGuessed, report.CodeNameCollision,
	report.CodeExpiresOnRefresh,
}

// suppressNonActionable drops dangling dependencies on declared resources without instances, and demotes codesHandledByProgram to notes.
func (p *diagnosticCollector) suppressNonActionable(files evaluation, programIsGenerated bool) {
	p.list = slices.DeleteFunc(p.list, func(d report.Diagnostic) bool {
		return d.Is(report.CodeDanglingDependency) && files.IsDeclared(d.Address)
	})
	for i := range p.list {
		if d := &p.list[i]; programIsGenerated && d.Severity == report.SeverityWarning && d.Is(codesHandledByProgram...) {
			d.Severity = report.SeverityNote
		}
	}
}

// redactSecrets removes secrets from the messages that quote values: an inferred setting, a key, a file name.
// It adds the credentials among candidates that are not words, since searchable omits short ones.
func redactSecrets(diags diag.List, instances []instance, searchable *secretscan.Set, candidates []secretscan.Secret) {
	redactor := secretscan.NewRedactor("[secret]")
	redactor.SkipUnquotedWords = true
	for _, secret := range searchable.ListSecrets() {
		redactor.AddValue(secret.Text, true)
	}
	for _, secret := range candidates {
		if secret.Credential && strings.TrimFunc(secret.Text, unicode.IsLetter) != "" {
			redactor.AddValue(secret.Text, true)
		}
	}
	for i := range diags {
		diags[i].Message = redactor.Redact(diags[i].Message)
	}
	for i := range instances {
		instances[i].reason = redactor.Redact(instances[i].reason)
	}
}
