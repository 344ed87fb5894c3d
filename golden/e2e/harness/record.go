//go:build e2e

package harness

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var record = flag.Bool("record", false, "rewrite the scripts that replay the real engine in the command's unit tests")

const replayDirectory = "../../cmd/tfstate2pulumi/testdata/replay"

// recordingScript runs the real CLI, and saves each response in a directory.
const recordingScript = `#!/bin/sh
real='%s' folder='%s'
case " $* " in
*" version "*) exec "$real" "$@" ;;
*" --help "*) echo --ignore-protect && exit ;;
*" --show-secrets "*) answer=$folder/revealed ;;
*" export "*) answer=$folder/export ;;
*" refresh "*) answer=$folder/refresh ;;
*" --refresh=true "*) answer=$folder/refreshing ;;
*" preview "*) answer=$folder/preview ;;
*) exec "$real" "$@" ;;
esac
"$real" "$@" >"$answer.stdout" 2>"$answer.stderr"
echo $? >"$answer.status"
cat "$answer.stdout"
cat "$answer.stderr" >&2
[ "$(cat "$answer.status")" != 0 ] || rm "$answer.stderr"
for word; do
	case $flag in
	--event-log) rm "$answer.stdout"; grep -v '"severity":"debug"' "$word" >"$answer.events" ;;
	--save-plan) [ ! -f "$word" ] || cp "$word" "$answer.plan" ;;
	esac
	flag=$word
done
exit "$(cat "$answer.status")"
`

// recordings is the set of script file names that are already allocated.
var recordings sync.Map

// RunRecorded runs the product in the project's directory. With -record, it also writes a script
// that replays the run, and embeds the files that args name.
func (s *PulumiStack) RunRecorded(t *testing.T, args ...string) CommandResult {
	t.Helper()
	if !*record {
		return s.RunTool(t, args...)
	}
	responseDir, sandbox := t.TempDir(), s.Project.sandbox
	wrapper := WriteTempFile(t, "pulumi", fmt.Sprintf(recordingScript, GetLabPath(t, "bin/pulumi"), responseDir))
	requireNoError(t, os.Chmod(wrapper, 0o700))
	result := sandbox.WithEnv("PATH", filepath.Dir(wrapper)+":"+sandbox.Getenv("PATH")).RunCommand(t, s.Project.Dir, GetProductPath(), args...)

	script := &txtar.Archive{Files: []txtar.File{{Name: "Pulumi.yaml", Data: []byte(ReadFile(t, s.Project.GetFilePath()))}}}
	command := fmt.Sprintf("status %d", result.ExitCode)
	for _, arg := range args {
		command += " " + quoteWord(addArgument(t, script, arg))
	}
	script.Comment = fmt.Appendf(nil, "# Recorded by %s.\n%s\n%s", t.Name(), command, formatAssertions(t, result))
	for path, text := range iterateSortedFiles(t, responseDir) {
		script.Files = append(script.Files, txtar.File{Name: "recorded/" + filepath.Base(path), Data: compactJSON(text)})
	}
	WriteFile(t, filepath.Join(replayDirectory, allocateScriptName(t)), replaceLocalPaths(t, string(txtar.Format(script))))
	return result
}

func iterateSortedFiles(t *testing.T, dir string) func(yield func(path, text string) bool) {
	entries, err := os.ReadDir(dir)
	requireNoError(t, err)
	return func(yield func(path, text string) bool) {
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if text := ReadFile(t, path); text != "" && !yield(path, text) {
				return
			}
		}
	}
}

// addArgument embeds the report at the path arg, and its source state, in script. It returns the argument to use in the script.
func addArgument(t *testing.T, script *txtar.Archive, arg string) string {
	switch info, err := os.Stat(arg); {
	case err != nil || !filepath.IsAbs(arg):
		return arg
	case info.IsDir():
		return "retired"
	}
	text, number := ReadFile(t, arg), len(script.Files)
	location := DecodeJSON[struct{ Source struct{ Location string } }](t, text).Source.Location
	state, report := fmt.Sprintf("state%d.tfstate", number), fmt.Sprintf("report%d.json", number)
	script.Files = append(script.Files,
		txtar.File{Name: report, Data: compactJSON(strings.ReplaceAll(text, location, state))},
		txtar.File{Name: state, Data: compactJSON(ReadFile(t, location))})
	return report
}

// formatAssertions returns the script lines that assert result. The recording test checks that result is correct.
func formatAssertions(t *testing.T, result CommandResult) string {
	if result.Stdout == "" {
		return map[bool]string{true: "exists retired\n", false: "! exists retired\n"}[result.ExitCode == 0]
	}
	line := "findings"
	for _, finding := range DecodeJSON[CheckResult](t, result.Stdout).formatFindings() {
		line += " " + quoteWord(finding)
	}
	return line + "\n"
}

func quoteWord(word string) string {
	if strings.ContainsAny(word, " '#$") {
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return word
}

func compactJSON(text string) []byte {
	var out bytes.Buffer
	if json.Compact(&out, []byte(text)) != nil {
		return []byte(text)
	}
	return append(out.Bytes(), '\n')
}

func allocateScriptName(t *testing.T) string {
	name := strings.Trim(regexp.MustCompile(`[^a-z]+`).ReplaceAllString(strings.ToLower(filepath.Base(t.Name())), "-"), "-")
	name = strings.TrimPrefix(name, "test")
	for n := 1; ; n++ {
		file := fmt.Sprintf("%s-%d.txtar", name, n)
		if _, exists := recordings.LoadOrStore(file, true); !exists {
			return file
		}
	}
}

func replaceLocalPaths(t *testing.T, text string) string {
	text = strings.ReplaceAll(text, GetLabPath(t, "."), "/lab")
	return regexp.MustCompile(regexp.QuoteMeta(os.TempDir())+`/(Test|tfstate2pulumi)[^/]*`).ReplaceAllString(text, "/scratch")
}
