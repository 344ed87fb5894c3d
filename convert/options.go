package convert

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// Options configure a conversion. Only Project and Stack are required.
type Options struct {
	Project, Stack string
	// Runtime is the runtime in Pulumi.yaml of an existing program, such as "go" or "dotnet". It defaults to "yaml".
	Runtime string
	// StatePassphrase decrypts state that OpenTofu encrypted with its pbkdf2 key provider.
	StatePassphrase string

	// Source is the state's origin, and Organization the stack's owner. Both are only copied to the report.
	Source       report.Source
	Organization string
	// Diagnostics from loading are copied to the report. An error among them fails the conversion immediately.
	Diagnostics []report.Diagnostic

	// Naming defaults to NamingConvert.
	Naming Naming
	// NameMap is the text of a name map, which overrides Naming for the addresses that it lists.
	NameMap []byte
	// Preview is a program's `pulumi preview --json`, or its event log, on an empty stack.
	// Each instance gets the URN of its match in the preview. Entries in NameMap specify matches manually.
	Preview []byte

	// Bridge defaults to BridgeAuto.
	Bridge Bridge
	// BridgeVersion is the dynamic bridge's version if Packages specify none. It defaults to 1.1.4.
	BridgeVersion string
	// Mappings take precedence over the built-in ones.
	Mappings []*providers.Mapping
	// Packages are the packages that the program uses. The first one that matches a provider is selected.
	Packages []report.Package
	// ProviderVersions are Terraform providers' versions, by source address or bare name, for the dynamic bridge.
	ProviderVersions map[string]string

	// Settings take precedence over StackConfig, and that over Configuration.
	Settings []Setting
	// StackConfig is the stack's plaintext configuration, by keys such as "aws:region".
	StackConfig map[string]string
	// Configuration contains the Terraform files, from which inputs are evaluated. Package load populates it. It may be nil.
	Configuration *config.Configuration

	// ProgramDir is the directory into which Result.Program will be written: absolute, with slashes and without symbolic links.
	// With a Configuration, the relative paths of local files are rewritten to be relative to it.
	ProgramDir string
	// Language requests a generated program, and overrides Runtime. If it is empty, Result.Program generates YAML.
	Language Language
	// SharesProgram indicates that the result will be passed to ProgramOf with others, so that a YAML program can parameterize differences.
	SharesProgram bool

	// Base is the target stack's `pulumi stack export`. Its resources and its secrets manager are preserved.
	Base []byte
	// Include and Exclude are address patterns that choose the instances to convert.
	Include, Exclude []string
	// Partial omits the instances that cannot be converted, instead of failing.
	Partial bool
	// NoProtect protects only the resources that have prevent_destroy.
	NoProtect bool
}

// Language is the language of a generated program.
type Language string

// The languages.
const (
	// LanguageYAML has no components, so it needs NamingFlat.
	LanguageYAML       Language = "yaml"
	LanguageTypeScript Language = "typescript"
	LanguagePython     Language = "python"
)

// runtimes maps a Language to its runtime name in Pulumi.yaml.
var runtimes = map[Language]string{"": "yaml", LanguageYAML: "yaml", LanguageTypeScript: "nodejs", LanguagePython: "python"}

// Naming is a scheme that maps Terraform addresses to URNs.
type Naming string

// The naming schemes.
const (
	// NamingConvert matches programs from `pulumi convert`: modules are components.
	NamingConvert Naming = "convert"
	// NamingFlat has the same names, with the stack as every parent.
	NamingFlat Naming = "flat"
	// NamingHCL matches Pulumi HCL, and implies BridgeDynamic.
	NamingHCL Naming = "hcl"
	// NamingMigrate matches programs written for pulumi-terraform-migrate.
	NamingMigrate Naming = "migrate"
)

// Bridge is the mechanism by which Pulumi runs a Terraform provider.
type Bridge string

// The bridges. A provider that has no static package is dynamic under all three.
const (
	// BridgeAuto follows Options.Packages, and is otherwise BridgeStatic.
	BridgeAuto Bridge = "auto"
	// BridgeStatic is a package built for one provider, such as pulumi-aws.
	BridgeStatic Bridge = "static"
	// BridgeDynamic is Pulumi's terraform-provider plugin, which runs any provider.
	BridgeDynamic Bridge = "dynamic"
)

// Setting is one input of one provider configuration.
type Setting struct {
	// Provider is the configuration, such as "aws", "aws.east" or "module.net.aws.east".
	Provider string
	// Name is the Terraform argument name or the Pulumi property name.
	Name string
	// Value is the literal text of a string, or the JSON encoding of the Pulumi value for any other type.
	Value string
	// Optional suppresses the error if the state has no such provider configuration.
	Optional bool
}
