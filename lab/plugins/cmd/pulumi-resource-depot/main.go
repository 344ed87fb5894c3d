// Command pulumi-resource-depot is the test provider's current release,
// bridged statically as Pulumi's own plugins are.
package main

import (
	"encoding/json"
	"io"
	"log"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/tfstate2pulumi/tfstate2pulumi/lab/plugins/depot"
)

// version differs from the Terraform provider's, as it does in real packages.
const version = "3.1.0"

func main() {
	getInfo := newProviderInfo
	if depot.IsRunAsAWS() {
		getInfo = newAWSInfo
	}
	schema, err := generateSchema(getInfo())
	if err != nil {
		log.Fatalf("generating the Pulumi schema: %v", err) //nolint:forbidigo // This is a command.
	}
	info := getInfo()
	tfbridge.Main(info.Name, info.Version, info, schema)
}

// newAWSInfo simulates the release of pulumi-aws that contains depot.NewAWSProvider.
func newAWSInfo() tfbridge.ProviderInfo {
	info := tfbridge.ProviderInfo{
		P: shimv2.NewProvider(depot.NewAWSProvider(true)), Name: "aws", Version: "7.58.0", Resources: map[string]*tfbridge.ResourceInfo{},
	}
	for name, token := range map[string]tokens.Type{
		"aws_sns_topic": "aws:sns/topic:Topic", "aws_key_pair": "aws:ec2/keyPair:KeyPair", "aws_future_bus": "aws:future/bus:Bus",
	} {
		info.Resources[name] = &tfbridge.ResourceInfo{Tok: token, Docs: &tfbridge.DocInfo{AllowMissing: true}}
	}
	return info
}

func newProviderInfo() tfbridge.ProviderInfo {
	return tfbridge.ProviderInfo{
		P:       shimv2.NewProvider(depot.NewProvider(depot.Current)),
		Name:    "depot",
		Version: version,
		Config: map[string]*tfbridge.SchemaInfo{
			"folder": {ForcesProviderReplace: tfbridge.True()},
		},
		Resources: map[string]*tfbridge.ResourceInfo{
			"depot_crate": {
				Tok:  "depot:storage/crate:Crate",
				Docs: &tfbridge.DocInfo{AllowMissing: true},
				Fields: map[string]*tfbridge.SchemaInfo{
					"crate_name": tfbridge.AutoName("name", 63, "-"),
					"lock":       {Name: "retention"},
				},
			},
			"depot_label": {
				Tok:    "depot:storage/label:Label",
				Docs:   &tfbridge.DocInfo{AllowMissing: true},
				Fields: map[string]*tfbridge.SchemaInfo{"serial_number": tfbridge.AutoName("serialNumber", 63, "-")},
			},
			"depot_script": {
				Tok:  "depot:compute/script:Script",
				Docs: &tfbridge.DocInfo{AllowMissing: true},
				Fields: map[string]*tfbridge.SchemaInfo{
					"filename": {Name: "code", Asset: &tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}},
				},
			},
		},
	}
}

// generateSchema runs at each start: with so few types, that is cheaper than maintaining a committed copy.
func generateSchema(info tfbridge.ProviderInfo) ([]byte, error) {
	generated, err := tfgen.GenerateSchemaWithOptions(tfgen.GenerateSchemaOptions{
		ProviderInfo:    info,
		DiagnosticsSink: diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never}),
		XInMemoryDocs:   true,
	})
	if err != nil {
		return nil, err
	}
	generated.PackageSpec.Version = info.Version
	return json.Marshal(generated.PackageSpec)
}
