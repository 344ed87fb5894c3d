package convert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func BenchmarkManyTags(b *testing.B) {
	var own, all []string
	for i := range 20_000 {
		if all = append(all, fmt.Sprintf(`"tag%d": "value%d"`, i, i)); i%2 == 0 {
			own = append(own, all[i])
		}
	}
	tags := "{" + strings.Join(own, ",") + "}"
	state := testkit.EncodeState(testkit.Instance{
		Address: "aws_vpc.r", Attributes: `{"id": "vpc-1", "tags": ` + tags + `, "tags_all": {` + strings.Join(all, ",") + "}}",
	})
	for name, files := range map[string]testkit.Files{"state": {}, "files": {"main.tf": `resource "aws_vpc" "r" { tags = ` + tags + " }"}} {
		b.Run(name, func(b *testing.B) {
			opts := convert.Options{Project: "p", Stack: "dev"}
			if len(files) > 0 {
				opts.Configuration = files.BuildConfiguration()
			}
			for b.Loop() {
				if _, err := convert.Convert(b.Context(), state, opts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
