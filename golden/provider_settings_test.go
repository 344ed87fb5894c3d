package golden

import (
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
)

// A Python SDK's Provider does not translate the keys of a dict, so every nested block must be an Args class.
func TestPythonProviderSettingsUseArgsClasses(t *testing.T) {
	compareText(t, "programs/provider-settings-python.txtar", generateCode(t, "programs/provider-settings", convert.LanguagePython, "dev", "prod"))
}
