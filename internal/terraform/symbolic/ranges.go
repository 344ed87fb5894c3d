package symbolic

import (
	"regexp"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
)

// BlockRanges are the source ranges of blocks by address without keys, such as "module.net.aws_vpc.main", "aws.east" or "var.cidr".
type BlockRanges map[string]*report.Range

// instanceKeyPattern matches an instance key in any kind of address.
var instanceKeyPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`) })

// Annotate assigns each of diags that has no range the range of the block that its address names.
func (ranges BlockRanges) Annotate(diags diag.List) {
	for i := range diags {
		if d := &diags[i]; d.Range == nil && len(ranges) > 0 {
			d.Range = ranges[instanceKeyPattern().ReplaceAllString(d.Address, "")]
		}
	}
}
