package tfstate

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Rejections of inputs that users mistake for state, and that more than one check detects.
var (
	planRejection = rejection{report.CodePlanFile, "This is a plan, or a command's log, and not state. " +
		"Get the state with `tofu state pull > FILE`."}
	httpRejection = rejection{report.CodeHTTPError, "This is an HTTP response, such as an error or a sign-in page, and not the state itself. " +
		"Check the token and the address, and download it again with `curl --fail --location`, or use `tofu state pull`."}
	terragruntRejection = rejection{report.CodeTerragruntLog, "The input contains Terragrunt's log lines or prefixes. " +
		"Pull the state again without them, and without 2>&1: " +
		"`TG_TF_FORWARD_STDOUT=true terragrunt run -- state pull > FILE`."}
)

// headSize is the number of leading bytes that are searched for patterns that can occur on any line.
const headSize = 64 << 10

var (
	// terragruntLogPattern matches Terragrunt's pretty, key-value and two older log formats.
	terragruntLogPattern = sync.OnceValue(func() *regexp.Regexp {
		const colour = `(?:\x1b\[[0-9;]*m)*`
		return regexp.MustCompile(`(?m)^` + colour + `(?:\d\d:\d\d:\d\d\.\d{3}` + colour + ` +` + colour +
			`(?:STDOUT|STDERR|INFO|WARN|ERROR|DEBUG|TRACE)|time=\S+ level=|\[terragrunt\]|(?:INFO|WARN|ERRO|DEBU)` + colour + `\[\d{4}\])`)
	})
	httpResponsePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:HTTP/\d|<[!?a-z]|[45]\d\d\b|(?:not found|unauthorized|forbidden|access denied|bad gateway)\b)`)
	})
)

// diagnoseText returns the rejection for an input that is not a single JSON object.
func diagnoseText(doc *document, cause error) *rejection {
	text := bytes.TrimSpace(doc.text)
	head := text[:min(len(text), headSize)]
	hasPrefix := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	switch {
	case len(text) == 0:
		return newRejectionf(report.CodeEmptyFile, "The input is empty. Terraform leaves an empty terraform.tfstate behind when it moves state to a backend, "+
			"and `state pull` prints nothing for a workspace that has none. Check with `tofu workspace list`, then run `tofu state pull`.")
	case hasPrefix("tfplan"), hasPrefix("PK\x03\x04") && bytes.Contains(head, []byte("tfplan")):
		return &planRejection
	case hasPrefix("tfstate"):
		return rejectObsoleteVersion("in the binary format of Terraform's first releases")
	case hasPrefix("version https://git-lfs"):
		return newRejectionf(report.CodeGitLfsPointer, "This is a Git LFS pointer, and not the state that it points to. Run `git lfs pull`.")
	case hasPrefix("<<<<<<<"), bytes.Contains(text, []byte("\n<<<<<<<")):
		return newRejectionf(report.CodeMergeConflict, "The state contains merge conflict markers. Do not merge state manually: keep one side unchanged, "+
			"and check with `tofu plan` that it has every resource.")
	case terragruntLogPattern().Match(head), doc.isTerragruntLog():
		return &terragruntRejection
	case httpResponsePattern().Match(head):
		return &httpRejection
	case doc.hasAnyMember("@level"):
		return &planRejection
	case errors.Is(cause, errSecondDocument):
		return newRejectionf(report.CodeMultipleDocuments, "The input contains more than one JSON document, as after >> or `terragrunt run --all`. "+
			"Save each state in a separate file, and convert the directory with `tfstate2pulumi batch`.")
	case errors.Is(cause, errNotObject):
		return newRejectionf(report.CodeNotState, "This is not Terraform state, which is a JSON object. Get the state with `tofu state pull > FILE`.")
	default:
		return rejectUnreadableState(codec.DescribeJSONError(doc.text, cause))
	}
}

// diagnoseDocument returns the rejection for doc, or nil if doc is state of version 3 or 4, or the output of `show -json`.
func diagnoseDocument(doc *document) *rejection {
	switch version := doc.getVersion(); {
	case doc.hasAnyMember("deployment", "checkpoint", "manifest"):
		return newRejectionf(report.CodePulumiCheckpoint, "This is a Pulumi checkpoint already. Import it with `pulumi stack import --file FILE`, "+
			"or pass it as --base to add a Terraform state to it.")
	case version == 4:
		return nil
	case version > 4:
		return newRejectionf(report.CodeUnknownVersion, "This is state of version %d, and only versions 3 and 4 can be read. "+
			"Use a newer tfstate2pulumi, or pass the output of `show -json` from the program that wrote it.", version)
	case version > 0 && doc.hasAnyMember("backend", "state_store") && !doc.hasResourcesV3(), version == 3 && !doc.hasAnyMember("modules", "resources"):
		return rejectBackendStub(doc)
	case version == 3 && doc.hasAnyMember("resources"):
		return newRejectionf(report.CodeCorruptState, "The state specifies version 3, but has the structure of version 4. "+
			"Restore it from a backup, or pull it again with `tofu state pull`.")
	case version == 3:
		return nil
	case version > 0 && doc.hasAnyMember("modules"):
		return rejectObsoleteVersion("of version 1 or 2, from before Terraform 0.7")
	case doc.hasAnyMember("planned_values", "resource_changes", "prior_state", "@level"):
		return &planRejection
	case doc.isShowOutput():
		return nil
	case doc.isTerragruntLog():
		return &terragruntRejection
	case doc.hasAnyMember("errors", "error", "Error", "message", "Message"):
		return &httpRejection
	default:
		return newRejectionf(report.CodeNotState, "This JSON is not Terraform state, because no state format version is specified. Get the state with `tofu state pull > FILE`.")
	}
}

func (d *document) isTerragruntLog() bool { return d.hasAnyMember("level") && d.hasAnyMember("msg") }

// isShowOutput distinguishes the output of `show -json` from that of other commands that print a format_version.
func (d *document) isShowOutput() bool {
	if !d.hasAnyMember("format_version") || d.hasAnyMember("resources") {
		return false
	}
	// An empty state has no values.
	for name := range d.members {
		if !slices.Contains([]string{"format_version", "terraform_version", "values", "checks"}, name) {
			return d.hasAnyMember("values")
		}
	}
	return true
}

func rejectObsoleteVersion(form string) *rejection {
	return newRejectionf(report.CodeObsoleteVersion, "This is state %s, and only versions 3 and 4 can be read. "+
		"Upgrade a copy by running `terraform refresh` on it with Terraform 0.11.", form)
}

func rejectBackendStub(doc *document) *rejection {
	// The message contains only the type, because the stub's settings often contain credentials.
	var backend struct {
		Type string `json:"type"`
	}
	description := "a backend"
	if unmarshalMember(doc, "backend", &backend) == nil && addr.IsName(backend.Type) && len(backend.Type) <= 20 {
		description = "the " + backend.Type + " backend"
	}
	return newRejectionf(report.CodeBackendStub, "This is .terraform/terraform.tfstate, which only records that the state is stored in %s. "+
		"Pass the Terraform directory instead, or the output of `tofu state pull`.", description)
}
