package providers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// fileArgument is an argument that is the path of a file or directory on the provider's host.
type fileArgument struct {
	name string
	// hashes are the arguments whose change makes the provider read the file again.
	hashes []string
	// deployedHash is the attribute that has the SHA-256 of the deployed file in base64, if there is one.
	deployedHash string
	// isLocal is set if the argument is not always a local path.
	isLocal func(in *translate.Instance, path string) bool
}

// fileArguments is keyed by resource type. No cloud API returns such a path, so a refresh preserves the stored one.
var fileArguments = map[string][]fileArgument{
	// Code that the provider uploads.
	"aws_gamelift_script":                   {{name: "zip_file"}},
	"aws_lambda_function":                   {{name: "filename", hashes: []string{"source_code_hash", "code_sha256"}, deployedHash: "code_sha256"}},
	"aws_lambda_layer_version":              {{name: "filename", hashes: []string{"source_code_hash"}, deployedHash: "code_sha256"}},
	"aws_synthetics_canary":                 {{name: "zip_file"}},
	"azurerm_function_app_flex_consumption": {{name: "zip_deploy_file"}},
	"azurerm_linux_function_app":            {{name: "zip_deploy_file"}},
	"azurerm_linux_web_app":                 {{name: "zip_deploy_file"}},
	"azurerm_linux_web_app_slot":            {{name: "zip_deploy_file"}},
	"azurerm_windows_function_app":          {{name: "zip_deploy_file"}},
	"azurerm_windows_web_app":               {{name: "zip_deploy_file"}},
	"azurerm_windows_web_app_slot":          {{name: "zip_deploy_file"}},

	// The content of a stored object. Google's provider also reads it at every plan.
	"aws_s3_bucket_object":         {{name: "source", hashes: []string{"source_hash", "etag"}}},
	"aws_s3_object":                {{name: "source", hashes: []string{"source_hash", "etag"}}},
	"azurerm_storage_blob":         {{name: "source", hashes: []string{"content_md5"}}},
	"azurerm_storage_share_file":   {{name: "source", hashes: []string{"content_md5"}}},
	"google_storage_bucket_object": {{name: "source", hashes: []string{"source_md5hash"}}},

	// Documents that the provider sends.
	"aws_connect_contact_flow":               {{name: "filename", hashes: []string{"content_hash"}}},
	"aws_connect_contact_flow_module":        {{name: "filename", hashes: []string{"content_hash"}}},
	"aws_rds_custom_db_engine_version":       {{name: "filename", hashes: []string{"manifest_hash"}}},
	"google_apigee_keystores_aliases_pkcs12": {{name: "file", hashes: []string{"filehash"}}},

	// Helm loads the chart at every plan.
	"helm_release": {
		{name: "chart", isLocal: isLocalChart}, {name: "repository", isLocal: isLocalPath}, {name: "keyring"},
		{name: "repository_ca_file"}, {name: "repository_cert_file"}, {name: "repository_key_file"},
	},

	// The file is the resource. If a refresh does not find it, the provider plans to create it again.
	"archive_file":         {{name: "output_path"}, {name: "source_dir"}, {name: "source_file"}},
	"local_file":           {{name: "filename"}, {name: "source"}},
	"local_sensitive_file": {{name: "filename"}, {name: "source"}},
}

// isLocalChart distinguishes a path from the name of a chart in a repository, such as "bitnami/redis".
func isLocalChart(in *translate.Instance, path string) bool {
	return getInputString(in, "repository").Text == "" && isLocalPath(in, path)
}

func isLocalPath(in *translate.Instance, path string) bool {
	return strings.HasPrefix(path, ".") || in.Files != nil && in.Files.Exists(path)
}

// nonRelativePathPattern matches an absolute path, one that starts with ~ or a variable, and a URL.
// The check is lexical, since the state may come from another operating system.
var nonRelativePathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(([A-Za-z]:)?[/\\]|[~$]|[A-Za-z][\w+.-]*://)`) })

func isRelative(path string) bool { return path != "" && !nonRelativePathPattern().MatchString(path) }

// rebaseFileArguments makes a resource's file paths relative to the program's directory, in which Pulumi starts its providers.
func rebaseFileArguments(in *translate.Instance) {
	listed := fileArguments[in.Type()]
	for _, file := range listed {
		if in.Plan.Schema.Attribute(file.name) != nil {
			file.rebaseArgument(in)
		}
	}
	if !in.Provider.Static {
		return
	}
	for _, a := range in.Plan.Schema.Attributes {
		if a.Pulumi.Asset != "" && !slices.ContainsFunc(listed, func(file fileArgument) bool { return file.name == a.Name }) {
			fileArgument{name: a.Name}.rebaseArgument(in)
		}
	}
}

func (f fileArgument) rebaseArgument(in *translate.Instance) {
	path := getInputString(in, f.name)
	if path.Text == "" || f.isLocal != nil && !f.isLocal(in, path.Text) {
		return
	}
	rebased := path
	rebased.Text, rebased.Origin = f.rebasePath(in, path), nil
	for _, hash := range f.hashes {
		f.linkFileHash(in, hash, path.Text, rebased)
	}
	f.storeAsset(in, path.Text, rebased.Text)
}

// getInputString returns the string that an argument will have as an input: the configured one, or else the stored one.
func getInputString(in *translate.Instance, name string) symbolic.Value {
	if configured := in.GetArgument(name); configured != nil {
		return *configured
	}
	if in.IsUnset(name) {
		return symbolic.Value{}
	}
	return symbolic.Value{Kind: symbolic.String, Text: in.Attribute(name).Text()}
}

// rebasePath returns path relative to the program's directory. It rebases the stored path too, since a provider
// treats a changed path as another file: it would upload that, or replace the resource.
func (f fileArgument) rebasePath(in *translate.Instance, path symbolic.Value) string {
	if !isRelative(path.Text) {
		return path.Text
	}
	stored := in.Attribute(f.name).Text()
	rebased, known := rebaseToProgram(in.Files, path.Text)
	switch {
	case known && rebased == path.Text:
		return rebased
	case !known, stored != "" && stored == in.ID():
		// The provider locates the resource by its ID, which must not change.
		reportRelativePath(in, f.name)
		return path.Text
	}
	if in.GetArgument(f.name) != nil {
		path.Text, path.Origin = rebased, toDerivedOrigin(path.Origin)
		in.SetArgument(f.name, path)
	}
	if moved, known := rebaseToProgram(in.Files, stored); known && isRelative(stored) {
		in.SetAttribute(f.name, jsontree.NewString(moved))
	}
	if strings.Contains("/"+rebased, "/.terraform/") || strings.Contains("/"+rebased, "/.terragrunt-cache/") {
		in.WarnAboutProperty(report.CodeRelativePath, f.name, "The path %q is in a directory that Terraform or Terragrunt downloads, and Pulumi will not. "+
			"Keep that directory, or move the file and change the path, which previews as a change.")
	}
	return rebased
}

func rebaseToProgram(files translate.Files, path string) (string, bool) {
	if files == nil {
		return "", false
	}
	return files.RebasePath(path)
}

// toDerivedOrigin returns an origin that keeps the links of origin as dependencies only, for a value that was modified.
func toDerivedOrigin(origin *symbolic.Origin) *symbolic.Origin {
	if links := origin.CollectLinks(); links != nil {
		return &symbolic.Origin{Kind: symbolic.Derived, Links: links}
	}
	return nil
}

// linkFileHash makes the program compute the hash argument name from the file, so that new content deploys. It supports base64 SHA-256 only.
func (f fileArgument) linkFileHash(in *translate.Instance, name, path string, rebased symbolic.Value) {
	hash := getInputString(in, name)
	switch {
	case hash.Text == "", in.Files == nil, in.Configured == nil, in.Configured.Arguments.FindMember(name) == nil, in.IsIgnored(name):
	case hash.Origin != nil && hash.Origin.Kind == symbolic.Whole && hash.Origin.Link.Variable == "" && !hash.Origin.Link.Instance.Data:
		// The hash references the resource that generates the file.
	case hash.Text == in.Files.HashFile(path) && !rebased.Sensitive && !in.IsSecret(f.name):
		hash.Origin = &symbolic.Origin{Kind: symbolic.FileHash, Parts: []symbolic.Value{rebased}}
		in.SetArgument(name, hash)
	case in.Provider.Static && in.Plan.Schema.Attribute(f.name).Pulumi.Asset != "":
		// The package compares the content itself.
	default:
		in.WarnAboutProperty(report.CodeFixedHash, name, "The hash %q is a constant in Pulumi, so a change to the file deploys nothing. "+
			"Compute the hash in the program, or change it whenever the file changes.")
	}
}

func reportRelativePath(in *translate.Instance, name string) {
	in.WarnAboutProperty(report.CodeRelativePath, name, "Property %q is a relative path, which Pulumi resolves from the program's directory. "+
		"Copy the file to that path there.")
}

// checkUnlistedFiles warns about arguments that may be relative file paths, for a provider that has no catalog.
// It does not rebase them, since the value may instead be the name of a cloud resource.
func checkUnlistedFiles(in *translate.Instance) {
	if in.Configured == nil || in.Files == nil || fileArguments[in.Type()] != nil {
		return
	}
	for i := range in.Configured.Arguments.Children {
		argument, namesFile := &in.Configured.Arguments.Children[i], false
		argument.Walk(func(v *symbolic.Value) { namesFile = namesFile || v.Kind == symbolic.String && needsRebase(in, v.Text) })
		if namesFile && in.Plan.Schema.Attribute(argument.Name) != nil {
			reportRelativePath(in, argument.Name)
		}
	}
}

// needsRebase reports whether path is a relative path that exists for Terraform, and may not resolve from the program's directory.
func needsRebase(in *translate.Instance, path string) bool {
	if !strings.Contains(path, "/") || strings.Contains(path, "\n") || !isRelative(path) || !in.Files.Exists(path) {
		return false
	}
	rebased, _ := in.Files.RebasePath(path)
	return rebased != path
}
