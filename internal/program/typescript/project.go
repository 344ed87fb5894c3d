package typescript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
)

// DevDependencies are the packages that a project pins beside Pulumi's.
var DevDependencies = map[string]string{"@types/node": "22.19.1", "prettier": "3.6.2", "typescript": "5.9.3"}

type manifest struct {
	Name            string            `json:"name"`
	Private         bool              `json:"private"`
	Main            string            `json:"main"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Prettier        struct {
		PrintWidth int `json:"printWidth"`
	} `json:"prettier"`
	// AllowScripts lets npm run the script that compiles a local SDK. `pulumi install` adds any entry that is missing.
	AllowScripts map[string]bool `json:"allowScripts,omitempty"`
}

const tsconfig = `{
  "compilerOptions": {
    "strict": true,
    "target": "es2020",
    "module": "commonjs",
    "moduleResolution": "node",
    "outDir": "bin",
    "skipLibCheck": true
  },
  "files": ["index.ts"]
}
`

const optionsFile = `import * as pulumi from "@pulumi/pulumi";

/** The options of every resource that does not name its own. */
export const defaults: pulumi.CustomResourceOptions = {
  // While this is true, Pulumi refuses to delete or replace a resource.
  protect: %s,
  // Terraform deletes a resource before it makes its replacement, unless it has create_before_destroy.
  deleteBeforeReplace: %s,
};
`

func (w *writer) writeProject() {
	m := manifest{
		Name: strings.ToLower(strings.TrimLeft(w.Name, "._")), Private: true, Main: "index.ts",
		Dependencies: map[string]string{"@pulumi/pulumi": project.PulumiVersion}, DevDependencies: DevDependencies,
		AllowScripts: map[string]bool{},
	}
	m.Prettier.PrintWidth = width
	for _, known := range w.Packages {
		if m.Dependencies[w.moduleOf(known)] = cmp.Or(known.Version, "*"); known.Plugin != "" {
			specifier := "file:sdks/" + known.Name
			m.Dependencies[w.moduleOf(known)], m.AllowScripts[specifier] = specifier, true
		}
	}
	text, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent(indent))
	w.RecordError(err)
	w.Files["package.json"], w.Files["tsconfig.json"] = append(text, '\n'), []byte(tsconfig)
	w.Files[".gitignore"] = []byte("/bin/\n/node_modules/\n/sdks/\n")
	w.Files[".prettierignore"] = []byte("# Pulumi writes these itself.\nPulumi.*yaml\n")
	w.Files["README.md"] = w.RenderReadme("options.ts")
	option := func(name string) string { return w.program.Defaults.Member(name).Value.Text() }
	w.Files["options.ts"] = fmt.Appendf(nil, optionsFile, option(model.OptionProtect), option(model.OptionDeleteBeforeReplace))
	w.writeHelpers()
	w.WriteProjectFiles(w.program, project.NewYAMLText("nodejs"), nil)
}

// helper is a function that a program gets if it needs it.
type helper struct{ name, imports, code string }

const importPulumi = `import * as pulumi from "@pulumi/pulumi";`

var helpers = []helper{
	{"base64encode", "", `/** Terraform's function of this name. */
export function base64encode(text: string): string {
  return Buffer.from(text).toString("base64");
}`},
	{"filebase64sha256", `import { createHash } from "node:crypto";` + "\n" + `import { readFileSync } from "node:fs";`, `/** Terraform's function of this name. */
export function filebase64sha256(path: string): string {
  return createHash("sha256").update(readFileSync(path)).digest("base64");
}`},
	{"jsonencode", "", `/** Terraform's function of this name, which sorts keys and escapes HTML. Other text could be a change to a resource. */
export function jsonencode(value: unknown): string {
  if (Array.isArray(value)) {
    return "[" + value.map(jsonencode).join(",") + "]";
  }
  if (typeof value === "object" && value !== null) {
    const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return "{" + members.map(([key, member]) => jsonencode(key) + ":" + jsonencode(member)).join(",") + "}";
  }
  const escape = (character: string) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return JSON.stringify(value ?? null).replace(/[<>&\u2028\u2029]/g, escape);
}`},
	{"jsonencodeOutput", importPulumi, `/** jsonencode, for a value that holds outputs. */
export const jsonencodeOutput = (value: any): pulumi.Output<string> => pulumi.output(value).apply(jsonencode);`},
	{"prettyJson", "", `/** JSON as a policy document of Terraform's has it. */
export const prettyJson = (value: unknown) => JSON.stringify(value, undefined, 2);`},
	{"prettyJsonOutput", importPulumi, `/** Indented JSON, for a value that holds outputs. */
export const prettyJsonOutput = (value: unknown) => pulumi.jsonStringify(value, undefined, 2);`},
	{"later", importPulumi, `/** An output of a resource that is declared further down. Terraform lets modules take values from each other. */
export function later(get: () => unknown): pulumi.Output<any> {
  return pulumi.output(Promise.resolve().then(get));
}`},
	{"mapOf", importPulumi, `/** A map whose keys are secrets. */
export function mapOf(entries: [pulumi.Input<string>, any][]): pulumi.Output<any> {
  return pulumi.output(entries).apply((known) => Object.fromEntries(known));
}`},
}

func (w *writer) writeHelpers() {
	w.helpers["jsonencode"] = w.helpers["jsonencode"] || w.helpers["jsonencodeOutput"]
	var imports, functions []string
	for _, h := range helpers {
		if w.helpers[h.name] {
			imports, functions = append(imports, h.imports), append(functions, h.code)
		}
	}
	if functions != nil {
		slices.Sort(imports)
		text := strings.Join(slices.Compact(imports), "\n") + "\n\n" + strings.Join(functions, "\n\n")
		w.Files["helpers.ts"] = []byte(strings.TrimSpace(text) + "\n")
	}
}
