package terragrunt

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// versionFile, in a download directory, contains the hash of a remote source's query string.
const versionFile = ".terragrunt-source-version"

var (
	getterPrefix = regexp.MustCompile(`^(?:[A-Za-z0-9]+::)*`)
	gitShorthand = regexp.MustCompile(`^((?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/[^/]+)(.*)$`)
	scpAddress   = regexp.MustCompile(`^git@([^:/]+):/?(.+)$`)
	httpScheme   = regexp.MustCompile(`(?i)^https?://`)
)

// download is a source in the canonical form from which Terragrunt derives its cache paths.
type download struct {
	// rootURL is the source without subdirectory and query string. Its hash names the download directory.
	rootURL      string
	subdirectory string
}

// splitSource splits a source at the double slash that starts its subdirectory.
func splitSource(source string) (root, subdirectory string) {
	scheme := location.URLScheme.FindString(source)
	root, subdirectory, _ = strings.Cut(source[len(scheme):], "//")
	return scheme + root, subdirectory
}

// listRemoteDownloads returns the canonical forms of a source without query string. Where a Git shorthand has more than
// two path segments, Terragrunt's releases differ on whether the rest is a subdirectory, so both forms are returned.
func listRemoteDownloads(source string) []download {
	if shorthand := httpScheme.ReplaceAllString(source, ""); gitShorthand.MatchString(shorthand) {
		source = shorthand
	}
	getter := getterPrefix.FindString(source)
	root, subdirectory := splitSource(source[len(getter):])
	if match := gitShorthand.FindStringSubmatch(root); match != nil {
		formatURL := func(repository string) string {
			return "git::https://" + strings.TrimSuffix(repository, ".git") + ".git"
		}
		return []download{{formatURL(match[1]), path.Join(match[2], subdirectory)}, {formatURL(root), subdirectory}}
	}
	if match := scpAddress.FindStringSubmatch(root); match != nil {
		getter, root = "git::", "ssh://git@"+match[1]+"/"+match[2]
	}
	parsed, err := url.Parse(root)
	if err != nil {
		return nil
	}
	return []download{{getter + parsed.String(), subdirectory}}
}

// findLocalWorkingDir returns the working directory of a unit whose module is on disk, or "" if Terragrunt has not created it.
// Its version is irrelevant, because the source's own files take precedence over their copies.
func (r *renderedConfig) findLocalWorkingDir(unitDir string) string {
	if r.Terraform.NoCache {
		return ""
	}
	root, subdirectory := splitSource(strings.TrimPrefix(r.Terraform.Source, "file://"))
	for _, cache := range listCaches(unitDir, r.DownloadDir) {
		for _, alias := range listAliases(unitDir) {
			rootURL := url.URL{Scheme: "file", Path: filepath.ToSlash(location.ResolvePath(alias, root))}
			if workingDir := filepath.Join(cache, hashName(rootURL.String()), subdirectory); fileio.IsDir(workingDir) {
				return workingDir
			}
		}
	}
	return ""
}

// findRemoteWorkingDir returns the working directory that contains the unit's source in the version that the unit specifies.
// Its error does not quote the source, which can contain a token.
func (r *renderedConfig) findRemoteWorkingDir(unitDir string) (string, error) {
	source, query, _ := strings.Cut(r.Terraform.Source, "?")
	cause := "Terragrunt has not downloaded its source"
	for _, cache := range listCaches(unitDir, r.DownloadDir) {
		for _, d := range listRemoteDownloads(source) {
			downloadDir := filepath.Join(cache, hashName(d.rootURL))
			// Terragrunt writes the file once the download is complete.
			versionHash, err := fileio.ReadFile(filepath.Join(downloadDir, versionFile))
			switch workingDir := filepath.Join(downloadDir, d.subdirectory); {
			case err != nil:
			case !r.matchesVersion(query, string(versionHash)):
				cause = "Terragrunt's cache contains another ref or version of its source"
			case fileio.IsDir(workingDir):
				return workingDir, nil
			}
		}
	}
	return "", fmt.Errorf("the module of the unit %s cannot be read, because %s. Its lifecycle blocks, such as prevent_destroy, "+
		"would be lost. Run `%s`, or pass the module's directory with --config",
		unitDir, cause, phrase.FormatCommand("terragrunt", "init", "--working-dir", unitDir))
}

// matchesVersion reports whether versionHash is that of the source's query string, or of the terraform block's version.
func (r *renderedConfig) matchesVersion(query, versionHash string) bool {
	// Terragrunt omits malformed parameters too.
	parameters, _ := url.ParseQuery(query)
	if r.Terraform.Version != "" && strings.HasPrefix(r.Terraform.Source, "tfr://") {
		exact, err := version.NewSemver(strings.Trim(r.Terraform.Version, "= "))
		if err != nil {
			// Only the registry resolves a range, and the hash does not reveal the result.
			return true
		}
		parameters.Set("version", exact.String())
	}
	return versionHash == hashName(parameters.Encode())
}
