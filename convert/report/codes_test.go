package report

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/codes.md")

const codesPage = "../../docs/codes.md"

// readReportSections returns the part of codesPage that precedes the generated section.
func readReportSections(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile(codesPage)
	requireNoError(t, err)
	sections, _, _ := strings.Cut(string(page), "## Codes")
	return strings.ReplaceAll(sections, "\r", "")
}

const codesIntroduction = "## Codes\n\n" +
	"Each error, warning and note has a code, and so does each finding of `verify`. A code stays the same between releases, " +
	"so scripts can rely on it. This page gives the general remedy; the message gives the one for your case.\n\n" +
	"`go test ./convert/report -update` writes this section from `convert/report/codes_table.go`.\n\n" +
	"| Code | Meaning | What to do |\n|---|---|---|\n"

func TestCodesPageIsUpToDate(t *testing.T) {
	var expected strings.Builder
	expected.WriteString(readReportSections(t) + codesIntroduction)
	for _, code := range Codes() {
		fmt.Fprintf(&expected, "| `%s` | %s | %s |\n", code, code.Title(), code.Remedy())
	}
	if *update {
		requireNoError(t, os.WriteFile(codesPage, []byte(expected.String()), 0o600))
	}
	got, err := os.ReadFile(codesPage)
	requireNoError(t, err)
	if strings.ReplaceAll(string(got), "\r\n", "\n") != expected.String() {
		t.Error("docs/codes.md is out of date. Run `go test ./convert/report -update`")
	}
}

func TestEveryCodeIsDocumentedAndUsed(t *testing.T) {
	used := map[string]bool{}
	for _, file := range parseProductionFiles(t, token.NewFileSet()) {
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok && getIdentifier(selector.X) == "report" {
				used[selector.Sel.Name] = true
			}
			return true
		})
	}
	constants := parseCodeConstants(t)
	for name, code := range constants {
		if code.Title() == "" || !strings.HasSuffix(code.Remedy(), ".") {
			t.Errorf("%s needs a row in codes_table.go, with a title, and a remedy that ends in a period", name)
		}
		if !used[name] {
			t.Errorf("nothing uses %s. Remove it and its row", name)
		}
	}
	if len(constants) != len(Codes()) {
		t.Errorf("there are %d constants and %d rows", len(constants), len(Codes()))
	}
}

func TestNoCodeIsALiteral(t *testing.T) {
	positions := token.NewFileSet()
	for _, literal := range findLiteralCodes(parseProductionFiles(t, positions)) {
		t.Errorf("%s: use a constant of codes.go for the code %s", positions.Position(literal.Pos()), literal.Value)
	}
}

func TestLiteralCodesAreFound(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		func warnf(address string, code report.Code, format string) {}
		func f(d report.Diagnostic) {
			warnf("address", "passed", "format")
			_ = report.Diagnostic{Code: "field", Message: "message"}
			_ = report.Code("converted")
			d.Code, d.Address = "assigned", "address"
			_ = d.Code == "compared" || d.Code == ""
		}`, 0)
	requireNoError(t, err)
	var got []string
	for _, literal := range findLiteralCodes([]*ast.File{file}) {
		got = append(got, strings.Trim(literal.Value, `"`))
	}
	if expected := []string{"passed", "field", "converted", "assigned", "compared"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

// findLiteralCodes finds the string literals that are used as codes. The compiler accepts them because they are untyped constants.
func findLiteralCodes(files []*ast.File) (found []*ast.BasicLit) {
	check := func(expression ast.Expr) {
		if literal, ok := expression.(*ast.BasicLit); ok && literal.Kind == token.STRING && literal.Value != `""` {
			found = append(found, literal)
		}
	}
	checkPair := func(target, value ast.Expr) {
		if getIdentifier(target) == "Code" {
			check(value)
		}
	}
	parameters := findCodeParameters(files)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.CallExpr:
				if i, ok := parameters[getIdentifier(n.Fun)]; ok && i < len(n.Args) {
					check(n.Args[i])
				}
			case *ast.KeyValueExpr:
				checkPair(n.Key, n.Value)
			case *ast.BinaryExpr:
				checkPair(n.X, n.Y)
			case *ast.AssignStmt:
				for i, value := range n.Rhs {
					checkPair(n.Lhs[i], value)
				}
			}
			return true
		})
	}
	return slices.DeleteFunc(found, func(literal *ast.BasicLit) bool {
		// fmt.Errorf shares its name with a function that takes a code.
		return strings.ContainsAny(literal.Value, " %")
	})
}

// findCodeParameters returns the index of the Code parameter of each function that has one.
func findCodeParameters(files []*ast.File) map[string]int {
	positions := map[string]int{"Code": 0}
	for _, file := range files {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			position := 0
			for _, field := range function.Type.Params.List {
				if getIdentifier(field.Type) == "Code" {
					positions[function.Name.Name] = position
				}
				position += max(len(field.Names), 1)
			}
		}
	}
	return positions
}

// getIdentifier returns NAME for the expression NAME or X.NAME.
func getIdentifier(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.Ellipsis:
		return getIdentifier(e.Elt)
	}
	return ""
}

// parseCodeConstants returns the constants of codes.go, by name.
func parseCodeConstants(t *testing.T) map[string]Code {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "codes.go", nil, 0)
	requireNoError(t, err)
	constants := map[string]Code{}
	ast.Inspect(file, func(node ast.Node) bool {
		if spec, ok := node.(*ast.ValueSpec); ok {
			literal, ok := spec.Values[0].(*ast.BasicLit)
			if !ok {
				t.Fatalf("%s is not a string literal", spec.Names[0])
			}
			text, err := strconv.Unquote(literal.Value)
			requireNoError(t, err)
			constants[spec.Names[0].Name] = Code(text)
		}
		return true
	})
	return constants
}

func parseProductionFiles(t *testing.T, positions *token.FileSet) (files []*ast.File) {
	t.Helper()
	for _, dir := range []string{"cmd", "convert", "internal", "providers"} {
		requireNoError(t, filepath.WalkDir(filepath.Join("..", "..", dir), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
			files = append(files, file)
			return err
		}))
	}
	return files
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
