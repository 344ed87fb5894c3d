package backend

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// knownSettings classifies the settings of one backend, in any release of Terraform, OpenTofu or Terragrunt.
// Each field is a space-separated list of names, with BLOCK.NAME for nested settings. An unlisted setting is rejected.
type knownSettings struct {
	// supported settings determine the state's location, or how it is read.
	supported string
	// ignored settings affect only writes, lock acquisition, or the backend's own validation and retries.
	ignored string
	// terragrunt settings configure bucket creation. Terragrunt does not pass them to the backend.
	terragrunt string
	// unsupported settings select another host or object, and are not implemented.
	unsupported string
}

func qualifyNames(block, names string) string {
	return strings.ReplaceAll(" "+names, " ", " "+block+".")
}

// CheckSettings rejects an unknown or unsupported setting, because it could change the state's location.
func (b Backend) CheckSettings() error {
	k, isReadable := kinds[b.Kind]
	if !isReadable || b.identityOnly {
		return nil
	}
	known := k.settings
	accepted := strings.Fields(known.supported + " " + known.ignored + " " + known.terragrunt)
	for _, name := range listSpecifiedSettings(b.Config, accepted) {
		problem := "is not known to this release"
		switch value := b.Config.GetString(name); {
		case slices.Contains(accepted, name), name == "universe_domain" && value == location.GoogleUniverse:
			continue
		case slices.Contains(strings.Fields(known.unsupported), name):
			if value == "false" {
				continue
			}
			problem = "is not supported"
		}
		return fmt.Errorf("the %s backend of %s cannot be used: the setting %q %s. In that directory, run %s",
			b.Kind, b.Dir, name, problem, location.PullAdvice)
	}
	return nil
}

// listSpecifiedSettings returns the names of the non-empty settings in s. It descends into the blocks that knownNames contains.
func listSpecifiedSettings(s location.Settings, knownNames []string) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		isBlock := slices.ContainsFunc(knownNames, func(setting string) bool { return strings.HasPrefix(setting, name+".") })
		if isBlock {
			for _, inner := range listSpecifiedSettings(s.GetBlock(name), nil) {
				names = append(names, name+"."+inner)
			}
		} else if s[name] != nil && s[name] != "" {
			names = append(names, name)
		}
	}
	return names
}
