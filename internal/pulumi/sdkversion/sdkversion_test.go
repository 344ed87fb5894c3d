package sdkversion

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

// findSDKSummary calls Find on the directory "app" of tree. It returns "NAME VERSION" for each SDK,
// with "?" after an ambiguous version, and "??" if its major number is also ambiguous.
func findSDKSummary(t *testing.T, runtime string, tree files) (string, error) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "a[b]")
	tree[".git/HEAD"] = ""
	for name, text := range tree {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sdks, err := Find(Program{Dir: filepath.Join(root, "app"), Runtime: runtime})
	var found []string
	for _, sdk := range sdks {
		text := sdk.Name + " " + sdk.Versions.SelectVersion("7.31.0")
		if sdk.Ambiguity != "" {
			text += "?"
		}
		if !sdk.Versions.HasOneMajor() {
			text += "?"
		}
		found = append(found, text)
	}
	return strings.Join(found, ", "), err
}

type findCase struct {
	files    files
	expected string
}

func runFindCases(t *testing.T, runtime string, cases map[string]findCase) {
	t.Helper()
	for name, c := range cases {
		if got, err := findSDKSummary(t, runtime, c.files); got != c.expected || err != nil {
			t.Errorf("%s: got %q and the error %v, expected %q", name, got, err, c.expected)
		}
	}
}

const (
	packageJSON = `{"name": "app", "dependencies": {"@pulumi/aws": "^7.0.0", "@pulumi/pulumi": "^3.0.0", "left-pad": "1"}}`
	npmLock     = `{"packages": {"": {}, "node_modules/@pulumi/aws": {"dev": true, "version": "7.2.0"},
		"node_modules/@pulumi/eks/node_modules/@pulumi/aws": {"version": "7.9.0"}}}`
	yarnLock = "# yarn lockfile v1\r\n\r\n\"@pulumi/aws@^7.8.0\":\r\n  version \"7.9.0\"\r\n\r\n" +
		"\"@pulumi/aws@7.x\", \"@pulumi/aws@^7.0.0\":\r\n  version \"7.3.0\"\r\n  dependencies:\r\n    version \"^1\"\r\n"
)

func TestFindResolvesNodeSDKVersions(t *testing.T) {
	withPackageJSON := func(more files) files {
		more["app/package.json"] = packageJSON
		return more
	}
	runFindCases(t, "nodejs", map[string]findCase{
		"a range":    {withPackageJSON(files{}), "aws 7.31.0?"},
		"npm":        {withPackageJSON(files{"app/package-lock.json": "\ufeff" + npmLock}), "aws 7.2.0"},
		"npm 6":      {withPackageJSON(files{"app/package-lock.json": `{"dependencies": {"@pulumi/aws": {"version": "7.1.0"}}}`}), "aws 7.1.0"},
		"shrinkwrap": {withPackageJSON(files{"app/npm-shrinkwrap.json": npmLock, "app/package-lock.json": "ignored"}), "aws 7.2.0"},
		"npm workspace": {withPackageJSON(files{"package-lock.json": `{"packages": {"app": {},
			"node_modules/@pulumi/aws": {"version": "7.2.0"}, "app/node_modules/@pulumi/aws": {"version": "7.4.0"},
			"node_modules/@pulumiverse/time": {"version": "0.1.1"}}}`}), "aws 7.4.0, time 0.1.1"},
		"no member":      {withPackageJSON(files{"package-lock.json": npmLock}), "aws 7.31.0?"},
		"yarn 1":         {withPackageJSON(files{"app/yarn.lock": yarnLock}), "aws 7.3.0"},
		"yarn workspace": {withPackageJSON(files{"yarn.lock": yarnLock}), "aws 7.3.0"},
		"yarn 4": {withPackageJSON(files{"app/yarn.lock": "__metadata:\n  version: 8\n\"@pulumi/aws@npm:^7.8.0\":\n  version: 7.9.0\n" +
			"\"@pulumi/aws@npm:7.x, @pulumi/aws@npm:^7.0.0\":\n  version: 7.5.0\n"}), "aws 7.5.0"},
		"pnpm 7": {withPackageJSON(files{"app/pnpm-lock.yaml": "dependencies:\n  '@pulumi/aws': 7.6.0_typescript@5.0.0\n"}), "aws 7.6.0"},
		"pnpm workspace": {withPackageJSON(files{"pnpm-lock.yaml": "importers:\n  .: {}\n---\nimporters:\n  app:\n    dependencies:\n" +
			"      '@pulumi/aws': {specifier: ^7.0.0, version: 7.7.0(typescript@5.0.0)}\n"}), "aws 7.7.0"},
		"bun workspace": {withPackageJSON(files{"bun.lock": `{"workspaces": {"app": {"name": "app",},}, "packages": {
			"@pulumi/aws": ["@pulumi/aws@7.1.0", "", {}, "x"], "app/@pulumi/aws": ["@pulumi/aws@7.8.0", "", {}, "x"],}}`}), "aws 7.8.0"},
		"installed above": {withPackageJSON(files{
			"node_modules/@pulumi/aws/package.json": `{"version": "7.10.0"}`, "node_modules/@pulumi/gcp/package.json": `{"version": "9.0.0"}`,
		}), "aws 7.10.0"},
		"locked and installed": {withPackageJSON(files{
			"app/package-lock.json": npmLock, "app/node_modules/@pulumi/aws/package.json": `{"version": "7.10.0"}`,
		}), "aws 7.2.0"},
		"two locks": {withPackageJSON(files{"app/package-lock.json": npmLock, "app/yarn.lock": yarnLock}), "aws 7.2.0?"},
		"two locks, one installed": {withPackageJSON(files{
			"app/package-lock.json": npmLock, "app/yarn.lock": yarnLock, "app/node_modules/@pulumi/aws/package.json": `{"version": "7.3.0"}`,
		}), "aws 7.3.0"},
		"an outdated lock": {files{
			"app/package.json": `{"dependencies": {"@pulumi/aws": "6.83.0"}}`, "app/package-lock.json": npmLock,
		}, "aws 6.83.0"},
		"a generated SDK":  {files{"app/package.json": `{"dependencies": {"@pulumi/aws": "file:sdks/aws"}}`, "app/yarn.lock": yarnLock}, ""},
		"a manifest above": {files{"package.json": packageJSON, "package-lock.json": npmLock, "app/index.ts": ""}, "aws 7.2.0"},
		"another language": {files{"app/requirements.txt": "pulumi-aws==6.0.0"}, ""},
	})
}

func TestFindResolvesPythonSDKVersions(t *testing.T) {
	const project = "[project]\ndependencies = [\"Pulumi_AWS[x] (>=6) ; python_version > '3'\"]\n"
	const locked = "[[package]]\nname = \"pulumi-aws\"\nversion = \"6.83.0\"\n"
	runFindCases(t, "python", map[string]findCase{
		"pinned": {files{"app/pyproject.toml": "[project]\ndependencies=[\"pulumi-aws==6.83.0\"]"}, "aws 6.83.0"},
		"open":   {files{"app/pyproject.toml": project}, "aws 7.31.0??"},
		"uv":     {files{"app/pyproject.toml": project, "app/uv.lock": locked}, "aws 6.83.0"},
		"uv workspace": {files{
			"app/pyproject.toml": project, "uv.lock": locked + "[[package]]\nname = \"app\"\nsource = { virtual = \"app\" }\n",
		}, "aws 6.83.0"},
		"no member":       {files{"app/pyproject.toml": project, "uv.lock": locked}, "aws 7.31.0??"},
		"a generated SDK": {files{"app/pyproject.toml": project, "app/uv.lock": locked + `source = { editable = "sdks/aws" }`}, ""},
		"poetry.lock":     {files{"app/pyproject.toml": project, "app/poetry.lock": locked}, "aws 6.83.0"},
		"Poetry": {files{
			"app/pyproject.toml": "[tool.poetry.dependencies]\npulumi-aws = \"^6.2\"\npulumi-gcp = { version = \"9.1\" }\n",
		}, "aws 6.2.0?, gcp 9.1.0"},
		"Pipenv": {files{
			"app/Pipfile": "[packages]\npulumi-aws = \"*\"\n", "app/Pipfile.lock": `{"default": {"pulumi-aws": {"version": "==7.2.0"}}}`,
		}, "aws 7.2.0"},
		"a range": {files{"app/requirements.txt": "pulumi>=3.0.0,<4.0.0\npulumi-aws>=7.0.0,<8.0.0\n"}, "aws 7.31.0?"},
		"included files": {files{
			"app/requirements.txt": "# pulumi-gcp==1.0.0\r\npulumi-aws # any\r\n-c ../pins.txt\r\n./sdks/x\r\n",
			"pins.txt":             "pulumi_aws==7.2.0 \\\n  --hash=sha256:12\n-r app/requirements.txt\npulumiverse-time==0.2.0a17",
		}, "aws 7.2.0, time 0.2.0-alpha.17"},
		"installed": {files{
			"app/requirements.txt": "pulumi-aws", "app/venv/lib/python3.12/site-packages/pulumi_aws-7.4.0.dist-info/METADATA": "",
		}, "aws 7.4.0"},
	})
}

func TestFindResolvesGoSDKVersions(t *testing.T) {
	const aws = "github.com/pulumi/pulumi-aws/sdk"
	runFindCases(t, "go", map[string]findCase{
		"direct": {files{"go.mod": "module m\nrequire (\n" + aws + "/v6 v6.1.0 // indirect\n" + aws + "/v7 v7.2.0\n)\n"}, "aws 7.2.0"},
		"both":   {files{"go.mod": "module m\nrequire (\n" + aws + "/v6 v6.1.0\n" + aws + "/v7 v7.2.0\n)\n"}, "aws 6.1.0??"},
		"replaced": {files{
			"app/go.mod": "module m\nrequire " + aws + "/v7 v7.2.0\nreplace " + aws + "/v7 => " + aws + "/v7 v7.1.0\n",
		}, "aws 7.1.0"},
		"a generated SDK": {files{"app/go.mod": "module m\nrequire " + aws + "/v7 v7.2.0\nreplace " + aws + "/v7 => ./sdks/aws\n"}, ""},
	})
}

func TestFindResolvesDotnetSDKVersions(t *testing.T) {
	project := func(item string) string { return "<Project><ItemGroup>" + item + "</ItemGroup></Project>" }
	floating := project(`<PackageReference Version="7.*" Include="Pulumi.Aws" />`)
	runFindCases(t, "dotnet", map[string]findCase{
		"floating": {files{"app/a.csproj": floating}, "aws 7.31.0?"},
		"an element": {files{
			"app/a.fsproj": project(`<PackageReference Include="Pulumi.AzureAD"><Version>6.1</Version></PackageReference>`),
		}, "azuread 6.1.0"},
		"locked": {files{
			"app/a.csproj": floating, "app/packages.lock.json": `{"dependencies": {"net8.0": {"Pulumi.Aws": {"resolved": "7.2.0"}}}}`,
		}, "aws 7.2.0"},
		"restored": {files{"app/a.csproj": floating, "app/obj/project.assets.json": `{"libraries": {"Pulumi.Aws/7.3.0": {}}}`}, "aws 7.3.0"},
		"central": {files{
			"app/a.csproj":             project(`<PackageReference Include="Pulumi.Aws" />`),
			"Directory.Packages.props": project(`<PackageVersion Include="Pulumi.Aws" Version="$(Aws)" />`),
			"Directory.Build.props": `<?xml version="1.0" encoding="utf-16"?>
				<Project><PropertyGroup><Aws>7.4.0</Aws></PropertyGroup></Project>`,
		}, "aws 7.4.0"},
	})
}

func TestFindResolvesJavaSDKVersions(t *testing.T) {
	const script = "dependencies {\n  // implementation 'com.pulumi:gcp:1.0.0'\n  implementation(\"com.pulumi:aws:[7.0,8.0)\")\n}\n"
	runFindCases(t, "java", map[string]findCase{
		"Maven": {files{"app/pom.xml": `<project xmlns="http://maven.apache.org/POM/4.0.0"><properties><aws.v>6.83.0</aws.v></properties>
			<dependencies><dependency><groupId>com.pulumi</groupId><artifactId>aws</artifactId><version>${aws.v}</version></dependency>
			</dependencies></project>`}, "aws 6.83.0"},
		"Gradle": {files{"app/build.gradle.kts": script}, "aws 7.31.0?"},
		"locked": {files{"app/build.gradle": script, "app/gradle.lockfile": "com.pulumi:aws:7.2.0=runtimeClasspath\n"}, "aws 7.2.0"},
	})
}

func TestParseErrorNamesFileAndOmitsContent(t *testing.T) {
	for file, runtime := range map[string]string{
		"package.json": "nodejs", "package-lock.json": "nodejs", "yarn.lock": "nodejs", "pnpm-lock.yaml": "nodejs", "bun.lock": "bun",
		"uv.lock": "python", "pyproject.toml": "python", "go.mod": "go", "a.csproj": "dotnet", "pom.xml": "java",
	} {
		_, err := findSDKSummary(t, runtime, files{"app/" + file: "<<<<<<< hunter2\n"})
		if err == nil || !strings.HasSuffix(err.Error(), file+" is not well-formed") {
			t.Errorf("%s: the error is %v", file, err)
		}
	}
}

func TestParsedRangeSelectsExpectedVersion(t *testing.T) {
	npm := func(text string) Range { return parseRange(text, npmDialect) }
	python := func(text string) Range { return parseRange(text, pythonDialect) }
	for _, c := range []struct {
		parse        func(string) Range
		text, chosen string
		oneMajor     bool
	}{
		{npm, "^7.32.1", "7.32.1", true}, {npm, "~7.2.1", "7.2.1", true}, {npm, "7", "7.31.0", true}, {npm, "7.31.x", "7.31.0", true},
		{npm, ">= 7.1 < 8", "7.31.0", true}, {npm, ">7.31 <8", "7.32.0", true}, {npm, "7.1.0 - 7.31", "7.31.0", true},
		{npm, "^6.0.0 || ^7.0.0", "7.31.0", false}, {npm, "latest", "7.31.0", false}, {npm, ">=7", "7.31.0", false},
		{npm, "^0.1.2", "0.1.2", true}, {npm, "7.0.0-alpha.1", "7.0.0-alpha.1", true}, {npm, ">8 <7", "7.31.0", false},
		{python, "~=7.2", "7.31.0", true}, {python, "~=7.2.0", "7.2.0", true}, {python, "==7.*", "7.31.0", true},
		{python, "==7", "7.0.0", true}, {python, ">=7,<8,!=7.31.0", "7.0.0", true}, {python, ">=7,<=8", "7.31.0", false},
		{parseInterval, "[7.2.0]", "7.2.0", true}, {parseInterval, "7.+", "7.31.0", true}, {parseInterval, "(7.31.0,8)", "7.31.1", true},
		{parseInterval, "[7.0,)", "7.31.0", false}, {parseInterval, "$(Unknown)", "7.31.0", false},
	} {
		versions := c.parse(c.text)
		if chosen := versions.SelectVersion("7.31.0"); chosen != c.chosen || versions.HasOneMajor() != c.oneMajor {
			t.Errorf("%s selects %s, and HasOneMajor is %t. Expected %s and %t", c.text, chosen, versions.HasOneMajor(), c.chosen, c.oneMajor)
		}
	}
}
