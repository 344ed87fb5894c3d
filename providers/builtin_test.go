package providers

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

func TestBuiltInSourcesParse(t *testing.T) {
	for _, p := range listProviders() {
		for _, source := range p.sources {
			if parsed, err := addr.ParseProvider(source); err != nil || parsed.IsLegacy() {
				t.Errorf("%q is not a full source address: %v", source, err)
			}
		}
	}
}

func TestAWSRulesReferenceExistingAttributes(t *testing.T) {
	aws := openCatalog("aws-6")
	check := func(tfType string, attributes []string) {
		resource, err := aws.Resource(tfType)
		if resource == nil || len(attributes) == 0 {
			t.Errorf("%s has no type or no attributes: %v", tfType, err)
			return
		}
		for _, name := range attributes {
			if resource.Attribute(name) == nil {
				t.Errorf("%s has no attribute %s", tfType, name)
			}
		}
	}
	for tfType := range awsIDFormats {
		_, attributes := getAWSIDFormat(tfType)
		check(tfType, attributes)
	}
	for tfType, attributes := range awsExternallyManagedBlocks {
		check(tfType, attributes)
	}
}

func TestEmbeddedCatalogsMatchProviderList(t *testing.T) {
	var used []string
	for _, p := range listProviders() {
		if p.catalog == "" {
			continue
		}
		used = append(used, "catalog/"+p.catalog+".zip")
		header, err := openCatalog(p.catalog).Header()
		if err != nil || header.Source != p.sources[0] || strings.TrimSuffix(header.FileName(), ".zip") != p.catalog {
			t.Errorf("catalog %s has the unexpected header %+v: %v", p.catalog, header, err)
		}
	}
	slices.Sort(used)
	embedded, err := fs.Glob(catalogs, "catalog/*")
	if err != nil || !slices.Equal(embedded, used) {
		t.Errorf("the binary embeds %q, but uses %q: %v", embedded, used, err)
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	for b.Loop() {
		if resource, err := openCatalog("aws-6").Resource("aws_instance"); resource == nil {
			b.Fatal(err)
		}
	}
}
