package golden

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// generateCode returns the source files of the program that the workspaces of dir share, in txtar format.
func generateCode(t *testing.T, dir string, language convert.Language, workspaces ...string) string {
	t.Helper()
	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "test")
	var members []convert.Member
	for _, workspace := range workspaces {
		in, err := load.Load(context.Background(), load.Request{
			Source:  load.Source{Location: dir, Workspace: workspace},
			Options: convert.Options{Project: path.Base(dir), Stack: workspace, Language: language, SharesProgram: true},
		})
		if err != nil {
			t.Fatal(err)
		}
		result, err := convert.Convert(context.Background(), in.State, in.Options)
		if err != nil {
			t.Fatal(err)
		}
		members = append(members, convert.Member{Result: result, Secrets: in.SecretsFor(result)})
	}
	programs, err := convert.ProgramOf(members...)
	if err != nil {
		t.Fatal(err)
	}
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(programs[0].Files)) {
		if path.Ext(name) == ".ts" || path.Ext(name) == ".py" {
			code.WriteString("-- " + name + " --\n" + string(programs[0].Files[name]))
		}
	}
	return code.String()
}

func TestGeneratedProgramsMatchGoldenFiles(t *testing.T) {
	for _, language := range []convert.Language{convert.LanguageTypeScript, convert.LanguagePython} {
		compareText(t, "programs/knots-"+string(language)+".txtar", generateCode(t, "estates/knots/base", language, "dev", "prod"))
	}
}

func TestReadmeExampleMatchesGeneratedCode(t *testing.T) {
	readme := string(testkit.ReadFile(t, "../README.md"))
	for language, source := range map[string]string{
		"hcl":        string(testkit.ReadFile(t, "estates/shop/modules/security-group/main.tf")),
		"typescript": generateCode(t, "estates/shop/platform", convert.LanguageTypeScript, "dev", "prod"),
	} {
		_, shown, _ := strings.Cut(readme, "```"+language+"\n")
		shown, _, _ = strings.Cut(shown, "```")
		if normalizeSpaces := func(text string) string { return strings.Join(strings.Fields(text), " ") }; shown == "" || !strings.Contains(normalizeSpaces(source), normalizeSpaces(shown)) {
			t.Errorf("the README's %s example is not a substring of:\n%s", language, source)
		}
	}
}
