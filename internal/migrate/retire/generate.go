package retire

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// generateGuard returns a file that fails validation, which precedes every plan.
// A failing variable or precondition is insufficient: -target and -destroy can bypass them.
func generateGuard(stack string, source report.Source) *File {
	// Each workspace of a directory gets a guard, so the names of their locals must differ.
	name := fmt.Sprintf("moved_to_pulumi_%08x", crc32.ChecksumIEEE([]byte(stack+source.Lineage)))
	return &File{"moved_to_pulumi.tf", fmt.Appendf(nil, `# Without this file, a plan could destroy or undo what Pulumi now manages: a state
# whose .tf files are gone plans to destroy everything, despite prevent_destroy.
# The state stays readable. To go back to Terraform, delete this file.
%s
locals {
  %s = tobool("STOP: these resources are managed by Pulumi now, in the stack %s. Do not plan, apply or destroy them here.")
}
`, formatLineageComment(source.Lineage), name, stack)}
}

// formatLineageComment returns the comment that identifies the state of a guard.
func formatLineageComment(lineage string) string {
	return fmt.Sprintf("# The state's lineage is %+q.", lineage)
}

func generateRemovedBlocks(resources []string, stack string) *File {
	text := fmt.Appendf(nil, `# These resources are managed by Pulumi now, in the stack %s.
# Delete their blocks, and apply only a plan that forgets them and destroys nothing.
`, stack)
	for _, resource := range resources {
		text = fmt.Appendf(text, "\nremoved {\n  from = %s\n  lifecycle {\n    destroy = false\n  }\n}\n", resource)
	}
	return &File{"removed_to_pulumi.tf", text}
}

func generateStateRemovalScript(instances []string, stack string, source report.Source) *File {
	var text strings.Builder
	fmt.Fprintf(&text, `#!/bin/sh
# These instances are managed by Pulumi now, in the stack %s. A removed block
# cannot name them, since others of the same resource stay with Terraform.
# Take them out of count or for_each too, or the next apply creates them again.
# Run this in the Terraform folder; for Terraform itself, set TF=terraform.
set -eu
`, stack)
	if source.Lineage != "" {
		text.WriteString(`state=$("${TF:-tofu}" state pull)` + "\n")
		// The same addresses refer to different objects in another workspace, and in this one after a replacement.
		writeCheck(&text, "grep -F -- "+phrase.QuotePOSIX(`"`+source.Lineage+`"`),
			fmt.Sprintf("This is not the state that was converted. Select its workspace (%s) first.", cmp.Or(source.Workspace, "unknown")))
		writeCheck(&text, fmt.Sprintf(`grep -Eo '"serial": *[0-9]+' | sed -n 1p | grep -E ': *%d$'`, source.Serial),
			"The state has changed since this script was written, so these addresses may hold other objects. "+
				"Run `tfstate2pulumi retire` again with --skip-source-check: it compares the objects, and writes a new script.")
	}
	// A single command removes the instances atomically, and ignores those that an earlier wave's script removed.
	text.WriteString(`"${TF:-tofu}" state rm`)
	for _, instance := range instances {
		fmt.Fprintf(&text, " \\\n  %s", phrase.QuotePOSIX(instance))
	}
	text.WriteString("\n")
	return &File{"forget_instances.sh", []byte(text.String())}
}

// writeCheck appends shell code that prints advice and exits unless the command filter succeeds on the state.
func writeCheck(script *strings.Builder, filter, advice string) {
	fmt.Fprintf(script, "if ! printf '%%s\\n' \"$state\" | %s >/dev/null; then\n  printf '%%s\\n' %s >&2\n  exit 1\nfi\n",
		filter, phrase.QuotePOSIX(phrase.EscapeControlChars(advice)))
}
