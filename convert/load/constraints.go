package load

import (
	"bytes"
	"maps"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
)

// readVersionConstraints returns the version constraints of the providers that the lock file is missing.
func readVersionConstraints(configuration config.Configuration, state []byte) map[string]string {
	if locksEveryProvider(configuration.LockedVersions, state) {
		return nil
	}
	tree, err := eval.Load(configuration.Source)
	if err != nil {
		// The conversion reports a module that cannot be read.
		return nil
	}
	constraints := tree.Evaluate(eval.Input{}).CollectVersionConstraints()
	maps.DeleteFunc(constraints, func(source, _ string) bool { return isLocked(configuration.LockedVersions, source) })
	return constraints
}

// locksEveryProvider searches the state's text for provider addresses, which avoids parsing the state and the modules twice.
// It returns false for a format in which it finds none, such as encrypted state.
func locksEveryProvider(lockedVersions map[string]string, state []byte) bool {
	checked := map[string]bool{}
	for {
		_, rest, found := bytes.Cut(state, []byte(`provider[\"`))
		if !found {
			return len(checked) > 0
		}
		var source []byte
		source, state, _ = bytes.Cut(rest, []byte(`\"`))
		if checked[string(source)] {
			continue
		}
		if !bytes.HasPrefix(source, []byte("terraform.io/builtin/")) && !isLocked(lockedVersions, string(source)) {
			return false
		}
		checked[string(source)] = true
	}
}

func isLocked(lockedVersions map[string]string, source string) bool {
	provider, err := addr.ParseProvider(source)
	return err == nil && provider.Lookup(lockedVersions) != ""
}
