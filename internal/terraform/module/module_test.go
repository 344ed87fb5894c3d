package module

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func newMapFS(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestOverridesAffectOnlyTheirDirectory(t *testing.T) {
	const shared = "resource \"t\" \"n\" {\n a = 1\n b = 2\n rule {}\n}"
	r := NewReader(newMapFS(map[string]string{
		"a/main.tf": shared, "b/main.tf": shared,
		"a/x_override.tf.json": `{"resource": {"t": {"n": {"a": 3, "rule": []}}}}`,
		"a/hidden.tf":          "broken {", "a/hidden.tofu": "",
	}), "a", map[string]string{"override.tf": `resource "t" "n" { b = 4 }`})
	for _, expected := range []string{"a 3 4 0", "b 1 2 1"} {
		m, err := r.ReadModule(expected[:1])
		if err != nil || m.ReadErrors != nil {
			t.Fatal(err, m)
		}
		b := m.FindBlock("resource", "t", "n")
		if got := fmt.Sprint(m.Dir, " ", EvalString(b.Attributes["a"]), " ", EvalString(b.Attributes["b"]), " ", len(b.Blocks)); got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}

func TestReaderSkipsInvalidFiles(t *testing.T) {
	for name, text := range map[string]string{
		"syntax.tf":     "secret = = 1",
		"labels.tf":     `resource "secret" {}`,
		"deep.tf":       "secret = " + strings.Repeat("(", 1_000_000),
		"not.tf":        "secret = " + strings.Repeat("!", 1_000_000),
		"shape.tf.json": `{"resource": "secret"}`,
	} {
		m, err := NewReader(newMapFS(map[string]string{"r/" + name: text, "r/ok.tf": `variable "v" {}`}), "r", nil).ReadModule("r")
		if err != nil || len(m.ReadErrors) != 1 || m.FindBlock("variable", "v") == nil {
			t.Fatal(name, err, m)
		}
		if message := m.ReadErrors[0].Error(); !strings.HasPrefix(strings.Replace(message, ":1 ", " ", 1), name+" does not parse") || strings.Contains(message, "secret") {
			t.Error(message)
		}
	}
	if _, err := NewReader(newMapFS(map[string]string{"r/.x.tf": ""}), "r", nil).ReadModule("r"); !errors.Is(err, ErrNoFiles) {
		t.Error(err)
	}
}

func TestReadBackendFindsDeclaredBackend(t *testing.T) {
	cloud := Backend{Kind: Cloud, Literals: map[string]any{"workspaces": map[string]any{"name": "w"}}, AllLiteral: true, HasFiles: true}
	for name, c := range map[string]struct {
		files    map[string]string
		expected Backend
	}{
		"no files": {map[string]string{"r/x.txt": ""}, Backend{AllLiteral: true}},
		"a variable": {
			map[string]string{"r/a.tf": "terraform {\n backend \"s3\" {\n key = \"k\"\n bucket = var.b\n }\n}"},
			Backend{Kind: "s3", Literals: map[string]any{"key": "k"}, HasFiles: true},
		},
		"an override in JSON": {map[string]string{
			"r/a.tf":             "terraform {\n backend \"s3\" {}\n}",
			"r/override.tf.json": `{"terraform": {"cloud": {"workspaces": {"name": "w"}}}}`,
		}, cloud},
		"old syntax": {map[string]string{"r/a.tf": `terraform { backend "gcs" { a = 1, b = 2 } }`}, Backend{Kind: "gcs", HasFiles: true}},
	} {
		if got, err := ReadBackend(newMapFS(c.files), "r"); err != nil || !reflect.DeepEqual(got, c.expected) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestResolveSymlinksFollowsLinksAndRejectsCycles(t *testing.T) {
	files := newMapFS(map[string]string{"lib/net/main.tf": ""})
	files["app/modules"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../lib")}
	files["app/loop"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("loop")}
	if got, err := ResolveSymlinks(files, "app/modules/net"); got != "lib/net" || err != nil {
		t.Error(got, err)
	}
	if _, err := ResolveSymlinks(files, "app/loop"); err == nil {
		t.Error("expected an error for a symbolic link cycle")
	}
}
