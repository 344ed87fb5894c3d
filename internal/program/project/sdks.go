package project

import (
	"fmt"
	"strings"
)

// GetPublisher returns the name under which a package's SDKs are published, such as "pulumi" for @pulumi/aws and pulumi-aws.
func (p *Project) GetPublisher(pkg Package) string {
	switch {
	case pkg.Plugin != "" || pkg.DownloadURL == "":
		return "pulumi"
	case strings.HasPrefix(pkg.DownloadURL+"/", "github://api.github.com/pulumiverse/"):
		return "pulumiverse"
	default:
		p.RecordError(fmt.Errorf("the SDK name of the package %s is unknown. Use --bridge dynamic, or --language yaml", pkg.Name))
		return ""
	}
}

// RenderReadme returns the project's README.md. defaults is the path of the file that defines the default resource options.
func (p *Project) RenderReadme(defaults string) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "# `%s`\n\nThis Pulumi project has taken over from Terraform. Each stack has its settings in its own `Pulumi.STACK.yaml`.\n\n", p.Name)
	fmt.Fprintf(&text, "```sh\npulumi install\npulumi preview --stack %s\n```\n\n", p.Stacks[0].Name)
	fmt.Fprintf(&text, "- `%s` holds the options that every resource has, such as `protect`.\n", defaults)
	fmt.Fprintf(&text, "- To make another copy, run `pulumi stack init NAME --copy-config-from %s`, and change its settings.\n", p.Stacks[0].Name)
	text.WriteString("- A resource that gets another name or parent is replaced, unless it has an alias.\n")
	if p.buildDynamicPackages() != nil {
		text.WriteString("- `pulumi install` generates the providers' SDKs in `sdks`, with just the types that `--include` lists in `Pulumi.yaml`. " +
			"To use another type, add its Terraform name there, and run that again.\n")
	}
	return []byte(text.String())
}
