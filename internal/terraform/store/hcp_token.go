package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	hcl1 "github.com/hashicorp/hcl"
	"golang.org/x/net/idna"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const tokenPrefix = "TF_TOKEN_"

// formatTokenVariable returns the name of the environment variable that contains host's token.
func formatTokenVariable(host string) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace(normalizeHost(host))
}

func normalizeHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// findHostToken returns host's API token from the sources that Terraform and OpenTofu read, or "".
func findHostToken(host string) string {
	host = normalizeHost(host)
	for _, variable := range os.Environ() {
		name, token, _ := strings.Cut(variable, "=")
		encoded, ok := strings.CutPrefix(name, tokenPrefix)
		if ok && token != "" && normalizeHost(strings.NewReplacer("__", "-", "_", ".").Replace(encoded)) == host {
			return token
		}
	}
	for _, config := range readCLIConfigs() {
		for name, credentials := range config.Credentials {
			if token := location.Settings(credentials).GetString("token"); token != "" && normalizeHost(name) == host {
				return token
			}
		}
	}
	// TFE_TOKEN is the tfe provider's variable, and applies only to the host that the provider would use.
	providerHost := cmp.Or(os.Getenv("TFE_HOSTNAME"), os.Getenv("TFE_ADDRESS"), location.HCPHost)
	if _, rest, hasScheme := strings.Cut(providerHost, "://"); hasScheme {
		providerHost = rest
	}
	if normalizeHost(strings.TrimSuffix(providerHost, "/")) == host {
		return os.Getenv("TFE_TOKEN")
	}
	return ""
}

// listCLIConfigFiles returns the files that may contain credentials, highest precedence first.
// Files in the configuration directory, where `login` writes, override the main file, and later names override earlier ones.
func listCLIConfigFiles() []string {
	var files, dirs []string
	if home, err := os.UserHomeDir(); err == nil {
		files = append(files, filepath.Join(home, ".tofurc"), filepath.Join(home, ".terraformrc"))
		dirs = append(dirs, filepath.Join(home, ".terraform.d"))
	}
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		files = append(files, filepath.Join(config, "opentofu", "tofurc"))
		dirs = append(dirs, filepath.Join(config, "opentofu"))
	}
	if data := os.Getenv("APPDATA"); data != "" {
		files = append(files, filepath.Join(data, "tofu.rc"), filepath.Join(data, "terraform.rc"))
		dirs = append(dirs, filepath.Join(data, "terraform.d"))
	}
	var inDirs []string
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range slices.Backward(entries) {
			if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
				inDirs = append(inDirs, filepath.Join(dir, entry.Name()))
			}
		}
	}
	if named := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); named != "" {
		return append([]string{named}, inDirs...)
	}
	return append(inDirs, files...)
}

// cliConfig contains the host settings of a CLI configuration file, which is JSON or HCL 1.
type cliConfig struct {
	Credentials map[string]map[string]any `hcl:"credentials"`
	Hosts       map[string]*cliHost       `hcl:"host"`
}

type cliHost struct {
	Services map[string]any `hcl:"services"`
}

// readCLIConfigs reads the CLI configurations, highest precedence first. Like Terraform, it skips a missing or malformed file.
func readCLIConfigs() []cliConfig {
	var configs []cliConfig
	for _, path := range listCLIConfigFiles() {
		text, _ := fileio.ReadFile(path)
		var config cliConfig
		if hcl1.Unmarshal(codec.DecodeText(text), &config) == nil {
			configs = append(configs, config)
		}
	}
	return configs
}

// findHostServices returns the services of host's `host` block, which replace service discovery, or nil.
func findHostServices(host string) map[string]any {
	for _, config := range readCLIConfigs() {
		for name, block := range config.Hosts {
			if block != nil && normalizeHost(name) == normalizeHost(host) {
				return block.Services
			}
		}
	}
	return nil
}
