package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
)

const optionsFile = `"""The options of every resource that does not name its own."""

from typing import Any

import pulumi

DEFAULTS: dict[str, Any] = {
    # While this is true, Pulumi refuses to delete or replace a resource.
    "protect": %s,
    # Terraform deletes a resource before it makes its replacement,
    # unless it has create_before_destroy.
    "delete_before_replace": %s,
}


def options(**own: Any) -> pulumi.ResourceOptions:
    """Return the defaults, with a resource's own options over them."""
    return pulumi.ResourceOptions(**{**DEFAULTS, **own})
`

func (w *writer) writeProject() {
	requirements := "pulumi==" + project.PulumiVersion + "\n"
	var localSDKs []string
	for _, known := range w.Packages {
		switch distribution := strings.ReplaceAll(w.sdkOf(known), "_", "-"); {
		case known.Plugin != "":
			localSDKs = append(localSDKs, "sdks/"+known.Name+"\n")
		case known.Version == "":
			requirements += distribution + "\n"
		default:
			requirements += distribution + "==" + known.Version + "\n"
		}
	}
	// `pulumi install` rewrites the file with the local SDKs last, sorted by path.
	slices.Sort(localSDKs)
	w.Files["requirements.txt"] = []byte(requirements + strings.Join(localSDKs, ""))
	w.Files[".gitignore"] = []byte("__pycache__/\n/sdks/\n/venv/\n")
	w.Files["ruff.toml"] = []byte("# `pulumi install` generates these.\nextend-exclude = [\"sdks\"]\n")
	w.Files["README.md"] = w.RenderReadme("options.py")
	if w.program.Components != nil {
		w.Files["components/__init__.py"] = []byte(`"""A component for each of Terraform's modules."""` + "\n")
	}
	option := func(name string) string { return layout.PrintFlat(new(file).literal(w.program.Defaults.Member(name))) }
	w.Files["options.py"] = fmt.Appendf(nil, optionsFile, option(model.OptionProtect), option(model.OptionDeleteBeforeReplace))
	w.writeHelpers()

	options := project.NewYAMLMapping("toolchain", project.NewYAMLText("pip"))
	options.Add("virtualenv", project.NewYAMLText("venv"))
	runtime := project.NewYAMLMapping("name", project.NewYAMLText("python"))
	runtime.Add("options", options.ToNode())
	w.WriteProjectFiles(w.program, runtime.ToNode(), nil)
}

// helper is a function that a program gets if it needs it.
type helper struct {
	name    string
	imports []string
	code    string
}

const (
	importAny    = "from typing import Any"
	importPulumi = "\nimport pulumi"
)

var helpers = []helper{
	{"base64encode", []string{"import base64"}, `def base64encode(text: str) -> str:
    """Terraform's function of this name."""
    return base64.b64encode(text.encode()).decode()`},
	{"filebase64sha256", []string{"import base64", "import hashlib"}, `def filebase64sha256(path: str) -> str:
    """Terraform's function of this name."""
    with open(path, "rb") as file:
        return base64.b64encode(hashlib.sha256(file.read()).digest()).decode()`},
	{"jsonencode", []string{"import json", importAny}, `def jsonencode(value: Any) -> str:
    """Terraform's function of this name, which sorts keys and escapes HTML.

    Other text could be a change to a resource.
    """
    if isinstance(value, list):
        return "[" + ",".join(map(jsonencode, value)) + "]"
    if isinstance(value, dict):
        members = (f"{jsonencode(k)}:{jsonencode(value[k])}" for k in sorted(value))
        return "{" + ",".join(members) + "}"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        value = int(value)
    text = json.dumps(value, ensure_ascii=False)
    return text.translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&\u2028\u2029"})`},
	{"jsonencode_output", []string{importAny, importPulumi}, `def jsonencode_output(value: Any) -> pulumi.Output[str]:
    """jsonencode, for a value that holds outputs."""
    return pulumi.Output.from_input(value).apply(jsonencode)`},
	{"json_output", []string{"import json", importAny, importPulumi}, `def json_output(value: Any, **layout: Any) -> pulumi.Output[str]:
    """json.dumps, for a value that holds outputs."""
    resolved = pulumi.Output.from_input(value)
    return resolved.apply(lambda known: json.dumps(known, **layout))`},
	{"later", []string{"from collections.abc import Callable", importAny, importPulumi}, `def later(get: Callable[[], Any]) -> pulumi.Output[Any]:
    """An output of a resource that is declared further down.

    Terraform lets modules take values from each other.
    """

    async def wait() -> Any:
        return get()

    return pulumi.Output.from_input(wait())`},
	{"map_of", []string{importAny, importPulumi}, `def map_of(entries: list[list[Any]]) -> pulumi.Output[dict[str, Any]]:
    """A map whose keys are secrets."""
    return pulumi.Output.from_input(entries).apply(dict)`},
}

func (w *writer) writeHelpers() {
	w.helpers["jsonencode"] = w.helpers["jsonencode"] || w.helpers["jsonencode_output"]
	var imports, functions []string
	for _, h := range helpers {
		if w.helpers[h.name] {
			imports, functions = append(imports, h.imports...), append(functions, h.code)
		}
	}
	if functions == nil {
		return
	}
	// Whole modules come first, then names from modules, and Pulumi last.
	slices.SortFunc(imports, func(a, b string) int {
		if a[0] != b[0] {
			return int(b[0]) - int(a[0])
		}
		return strings.Compare(a, b)
	})
	header := strings.TrimSpace(strings.Join(slices.Compact(imports), "\n"))
	w.Files["helpers.py"] = []byte(`"""Functions that the program needs."""` + "\n\n" + header + "\n\n\n" + strings.Join(functions, "\n\n\n") + "\n")
}
