package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// newShopSDK returns a synthetic SDK in the syntax that Pulumi's code generator emits.
func newShopSDK() map[string]string {
	return map[string]string{
		"package.json": `{"version": "v1.2.3", "pulumi": {"name": "shop", "server": "github://example.com/shop"}}`,
		"utilities.js": `function getEnv() {}`,
		"provider.js": `Provider.__pulumiType = 'shop';
			resourceInputs["token"] = args?.token ? pulumi.secret(args.token) : undefined;
			resourceInputs["region"] = (_a = args.region) !== null && _a !== void 0 ? _a : utilities.getEnv("REGION");
			resourceInputs["retries"] = (args?.retries) ?? (utilities.getEnvNumber("RETRIES") || 3);`,
		"provider.d.ts": `export interface ProviderArgs {
			token?: pulumi.Input<string | undefined>;
			region?: pulumi.Input<string>;
			retries?: pulumi.Input<number>;
		}`,
		"store/shelf.js": `
			/**
			 * resourceInputs["example"] = "only a comment";
			 */
			static __pulumiType = 'shop:store/shelf:Shelf';
			resourceInputs["note"] = (args?.note) ?? "Managed by Pulumi";
			const aliasOpts = { aliases: [{ type: "shop:store/rack:Rack" }] };
			const secretOpts = { additionalSecretOutputs: ["labels"] };`,
		"store/shelf.d.ts": `export declare class Shelf extends pulumi.CustomResource {
			static get(name: string, opts?: { id: string; }): Shelf;
			/** A comment with a brace }. */
			readonly note: pulumi.Output<string | undefined>;
			readonly labels: pulumi.Output<{ [key: string]: string; }>;
			readonly bins: pulumi.Output<outputs.store.Bin[] | undefined>;
			readonly code: pulumi.Output<pulumi.asset.Archive>;
			readonly size: pulumi.Output<enums.store.Size>;
		}`,
		"store/rack.js": `Rack.__pulumiType = 'shop:store/rack:Rack';
			pulumi.log.warn("Rack is deprecated: use Shelf");`,
		"store/rack.d.ts":              "export declare class Rack extends pulumi.CustomResource {\n}",
		"types/enums/store/index.d.ts": "export declare const Size: {\n    readonly Small: \"s\";\n    readonly Large: \"l\";\n};",
		"types/output.d.ts": `export declare namespace store {
			interface Bin { readonly?: boolean; lid: outputs.store.Lid; }
			interface Lid { colour?: string; }
		}`,
		"types/output.js": `function lidProvideDefaults(val) {
			return {
				...val,
				colour: (val.colour) ?? "red",
			};
		}
		store.lidProvideDefaults = lidProvideDefaults;`,
	}
}

func packTarball(t *testing.T, files map[string]string) *bytes.Buffer {
	t.Helper()
	var tarball bytes.Buffer
	zipper := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(zipper)
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range files {
		check(archive.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(content))}))
		_, err := archive.Write([]byte(content))
		check(err)
	}
	check(archive.Close())
	check(zipper.Close())
	return &tarball
}

func TestReadSDKParsesClassesAndEnums(t *testing.T) {
	const rack = "shop:store/rack:Rack"
	type properties = map[string]*Property
	text := Shape{Kind: String}
	nested := func(p properties) Shape {
		return Shape{Kind: Nested, Object: &Object{Properties: p}}
	}
	bin := nested(properties{
		"readonly": {Shape: Shape{Kind: Boolean}},
		"lid":      {Shape: nested(properties{"colour": {Shape: text, Default: []byte(`"red"`)}})},
	})
	expected := &SDKPackage{
		Name: "shop", Version: "1.2.3", PluginDownloadURL: "github://example.com/shop",
		Enums: map[string][]string{"enums.store.Size": {"s", "l"}},
		Provider: &Class{Token: "shop", Object: Object{Properties: properties{
			"token":   {Shape: text, Secret: true},
			"region":  {Shape: text},
			"retries": {Shape: Shape{Kind: Number}, Default: []byte("3")},
		}}},
		Resources: []*Class{
			{Token: rack, Deprecated: true, Object: Object{Properties: properties{}}},
			{Token: "shop:store/shelf:Shelf", Aliases: []string{rack}, Object: Object{Properties: properties{
				"note":   {Shape: text, Default: []byte(`"Managed by Pulumi"`)},
				"labels": {Shape: Shape{Kind: Map, Elem: &text}, Secret: true},
				"bins":   {Shape: Shape{Kind: Array, Elem: &bin}},
				"code":   {Shape: Shape{Kind: Archive}},
				"size":   {Shape: Shape{Kind: Opaque, Enum: "enums.store.Size"}},
			}}},
		},
	}

	got, err := ReadSDK(packTarball(t, newShopSDK()))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Errorf("-expected +got:\n%s", diff)
	}
}

// A change in the code generator's syntax must fail the run, instead of producing an incomplete catalog.
func TestParseSDKRejectsUnknownSyntax(t *testing.T) {
	sdk := newShopSDK()
	for _, c := range []struct{ file, old, new, expected string }{
		{"store/shelf.d.ts", "enums.store.Size", "Date", `unknown type "Date"`},
		{"store/shelf.d.ts", "store.Bin", "store.Box", "outputs.store.Box is used but not declared"},
		{"store/shelf.d.ts", "CustomResource", "ComponentResource", "no declaration contains"},
		{"store/shelf.js", `["labels"]`, `["pin"]`, "secret output pin is not declared"},
		{"store/shelf.js", `["note"]`, `["memo"]`, "memo is assigned but not declared"},
		{"store/shelf.js", `"Managed by Pulumi"`, "compute()", "cannot read the default of note"},
		{"provider.js", "__pulumiType", "kind", "no Provider class"},
	} {
		t.Run(c.expected, func(t *testing.T) {
			files := maps.Clone(sdk)
			files[c.file] = strings.Replace(files[c.file], c.old, c.new, 1)
			if _, err := ParseSDK(files); err == nil || !strings.Contains(err.Error(), c.expected) {
				t.Errorf("got error %v", err)
			}
		})
	}
}
