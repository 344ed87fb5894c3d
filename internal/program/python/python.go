// Package python writes a program in Python.
package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

const (
	// ownNames has the letters that linters take for digits too.
	ownNames = "pulumi json options annotations base64encode filebase64sha256 json_output jsonencode jsonencode_output later map_of " +
		"bool dict enumerate float int len list range str super l "
	globalTypes = "Any False None True TypedDict I O"
	// inherited are the members that a component has already.
	inherited = "get_provider pulumi_resource_name pulumi_resource_type register_outputs translate_input_property translate_output_property urn"
)

// writer holds what all files share.
type writer struct {
	*project.Project
	program *model.Program
	// classes are the components' names in snake case, and aliases those under which the packages are imported.
	classes   map[*model.Scope]string
	aliases   map[string]string
	fields    map[*model.Field]string
	arguments map[*model.Param]string
	// globals are the names that no variable may have, and types those of classes.
	globals, types code.Names
	// records are the typed dictionaries, by their shapes.
	records     map[string]record
	recordNames map[string]string
	helpers     map[string]bool
}

// file is one scope's file.
type file struct {
	*writer
	scope        *model.Scope
	module       string
	imports      code.Imports
	dictionaries []*layout.Doc

	names         code.Names
	params        code.Params
	blocks        map[*model.Block]string
	uses          map[*model.Block]code.Use
	keys          map[*model.Loop]string
	elements      []code.Element
	loopVariables []string
	// argsClasses maps each typed object in a provider's settings to the SDK class that constructs it.
	argsClasses map[*model.Expr]string
	// ownName and organization stand for a component's name and the stack's organization.
	ownName, organization *model.Expr
}

func asItIs(snake string) string { return snake }

// Write adds a program to its project.
func Write(p *project.Project, program *model.Program) {
	w := &writer{
		Project: p, program: program, classes: code.AssignClassNames(program, keywords+globalTypes), aliases: map[string]string{},
		fields: map[*model.Field]string{}, arguments: map[*model.Param]string{},
		globals: code.NewNames(asItIs, keywords+ownNames), types: code.NewNames(code.ToPascalCase, globalTypes),
		records: map[string]record{}, recordNames: code.DeriveRecordNames(program), helpers: map[string]bool{},
	}
	names := w.globals.NewChildScope()
	for word := range strings.FieldsSeq("config opts resource_name self stack") {
		names.Reserve(word)
	}
	for _, known := range p.Packages {
		w.aliases[known.Name] = names.Allocate(known.Name, "provider")
	}
	for _, class := range w.classes {
		w.types.Reserve(code.ToPascalCase(class))
	}
	for _, s := range slices.Backward(program.Components) {
		w.newFile(s).component()
	}
	w.newFile(program.Root).main()
	w.writeProject()
}

func (w *writer) moduleOf(s *model.Scope) string {
	if s == w.program.Root {
		return "__main__"
	}
	return "components." + w.classes[s]
}

func (w *writer) sdkOf(p project.Package) string {
	return w.GetPublisher(p) + "_" + strings.ReplaceAll(p.Name, "-", "_")
}

func (w *writer) newFile(s *model.Scope) *file {
	f := &file{
		writer: w, scope: s, module: w.moduleOf(s), imports: code.Imports{}, names: w.globals.NewChildScope(),
		params: code.Params{}, keys: map[*model.Loop]string{}, argsClasses: map[*model.Expr]string{},
	}
	for _, b := range s.Blocks {
		if b.Callee == nil {
			f.names.Reserve(w.aliases[w.FindPackage(b.Token).Name])
		}
		if b.Role == model.OtherStack {
			f.pulumi("")
		}
	}
	f.ownName, f.organization = f.params.NewRawExpr("resource_name"), f.params.NewRawExpr("pulumi.get_organization()")
	return f
}

func (f *file) pulumi(member string) string {
	f.imports["pulumi"] = nil
	return "pulumi." + member
}

func (f *file) use(module, member string) string {
	f.imports.Add(f.module, module, member)
	return member
}

func (f *file) helper(function string) string {
	f.helpers[function] = true
	return f.use("helpers", function)
}

func (f *file) class(b *model.Block) string {
	if b.Callee != nil {
		return f.use(f.moduleOf(b.Callee), code.ToPascalCase(f.classes[b.Callee]))
	}
	modules, class := code.ResolveSDKClass(b.Token)
	from := f.FindPackage(b.Token)
	if from.Name == "" {
		return f.pulumi(class)
	}
	f.imports[f.sdkOf(from)+" as "+f.aliases[from.Name]] = nil
	path := f.aliases[from.Name]
	for _, module := range modules {
		path += "." + Name(module)
	}
	if slices.Contains(strings.Fields(keywords), class) {
		class += "_"
	}
	return path + "." + class
}

// finish writes the file, with its imports and typed dictionaries before the statements.
func (f *file) finish(summary string, statements ...*layout.Doc) {
	// Imports are in three groups: Python's own, Pulumi's and the project's.
	var groups [3][]*layout.Doc
	for _, module := range slices.Sorted(maps.Keys(f.imports)) {
		statement, group := layout.Text("import "+module), 2
		if members := slices.Sorted(slices.Values(f.imports[module])); members != nil {
			names := layout.Join(layout.Concat(layout.Text(","), layout.Line), texts(members))
			statement = layout.Group(layout.Text("from "+module+" import "), layout.IfBroken("("),
				layout.Indent(layout.SoftLine, names), layout.IfBroken(","), layout.SoftLine, layout.IfBroken(")"))
		}
		if module == "json" || module == "typing" {
			group = 0
		} else if strings.HasPrefix(module, "pulumi") {
			group = 1
		}
		groups[group] = append(groups[group], statement)
	}
	all := layout.JoinParagraphs(texts([]string{`"""` + summary + `"""`}), groups[0], groups[1], groups[2])
	for _, dictionary := range f.dictionaries {
		all = append(all, layout.Empty, layout.Empty, dictionary)
	}
	if f.dictionaries != nil || f.scope != f.program.Root {
		all = append(all, layout.Empty)
	}
	text := layout.Print(layout.JoinLines(layout.JoinParagraphs(all, statements)...), width, indent)
	f.Files[strings.ReplaceAll(f.module, ".", "/")+".py"] = []byte(text + "\n")
}

func texts(lines []string) []*layout.Doc {
	docs := make([]*layout.Doc, len(lines))
	for i, line := range lines {
		docs[i] = layout.Text(line)
	}
	return docs
}

func (f *file) component() {
	s, class := f.scope, code.ToPascalCase(f.classes[f.scope])
	for word := range strings.FieldsSeq("opts resource_name self") {
		f.names.Reserve(word)
	}
	parameters := []string{"self", "resource_name: str", "*"}
	var arguments, attributes [2][]string
	for _, param := range s.Params {
		name := f.names.Allocate(param.Name, "value")
		f.params[param], f.arguments[param] = name, name
		parameters = append(parameters, name+": "+f.typeOf(param.Type, model.Singular(param.Name))+phrase.IncludeIf(param.Type.Optional, " = None"))
		arguments = [2][]string{append(arguments[0], name), append(arguments[1], param.Doc)}
	}
	parameters = append(parameters, "opts: "+f.pulumi("ResourceOptions")+" | None = None")
	start := call("super().__init__", str(s.Token), layout.Text("resource_name"), layout.Text("{}"), layout.Text("opts"))
	f.uses, f.blocks = code.AssignVariables(s, nil, f.names)
	blocks := f.declareBlocks()
	members := code.NewNames(asItIs, keywords+inherited)
	var fields, assignments []*layout.Doc
	for _, field := range s.Fields {
		name := members.Allocate(field.Name, f.classes[s])
		f.fields[field], attributes = name, [2][]string{append(attributes[0], name), append(attributes[1], field.Doc)}
		fields = append(fields, layout.Text(name+": "+f.outputType(field.Type)))
		assignments = append(assignments, prefixed("self."+name+" = ", f.expr(field.Value)))
	}
	body := slices.Concat([][]*layout.Doc{{start}}, blocks, [][]*layout.Doc{append(assignments, layout.Text("self.register_outputs({})"))})
	constructor := suite(layout.Enclose("def ", call("__init__", texts(parameters)...), " -> None"), layout.JoinParagraphs(body...)...)

	docstring := layout.JoinParagraphs(section("Args", arguments[0], arguments[1]), section("Attributes", attributes[0], attributes[1]))
	if docstring != nil {
		docstring = slices.Concat(texts([]string{`"""`}), docstring, texts([]string{`"""`}))
	}
	header := layout.Text("class " + class + "(pulumi.ComponentResource)")
	f.finish("The "+class+" component.", suite(header, layout.JoinParagraphs(docstring, fields, []*layout.Doc{constructor})...))
}

func (f *file) main() {
	root := f.scope
	f.names.Reserve("config")
	var settings, locals, exports []*layout.Doc
	if code.UsesStackName(f.program) {
		f.names.Reserve("stack")
		locals = append(locals, call("stack = "+f.pulumi("get_stack")))
	}
	f.uses, f.blocks = code.AssignVariables(root, f.program.Outputs, f.names)
	if root.Params != nil {
		var namespace []*layout.Doc
		if f.GetConfigNamespace() != f.Name {
			namespace = append(namespace, str(f.GetConfigNamespace()))
		}
		settings = append(settings, call("config = "+f.pulumi("Config"), namespace...))
	}
	for _, param := range root.Params {
		f.params[param] = f.names.Allocate(param.Name, "config")
		f.SetConfig(param.Name, param.Values, param.Secret, Name)
		settings = append(settings, commented(param.Doc, f.setting(param)))
	}
	for _, local := range root.Locals {
		value := f.expr(local.Value)
		f.params[local] = f.names.Allocate(local.Name, "local")
		locals = append(locals, prefixed(f.params[local]+" = ", value))
	}
	blocks := f.declareBlocks()
	for _, output := range f.program.Outputs.Members {
		exports = append(exports, commented(code.FormatOutputDoc(f.program, output), call(f.pulumi("export"), str(output.Name), f.expr(output.Value))))
	}
	f.finish("The Pulumi program of "+f.Name+".", layout.JoinParagraphs(slices.Concat([][]*layout.Doc{settings, locals}, blocks, [][]*layout.Doc{exports})...)...)
}

func (f *file) setting(param *model.Param) *layout.Doc {
	method := "config." + phrase.SelectText(param.Type.Optional, "get", "require") + phrase.IncludeIf(param.Secret, "_secret")
	switch variable := f.params[param]; param.Type.Kind {
	case model.StringType:
		return call(variable+" = "+method, str(param.Name))
	case model.BoolType:
		return call(variable+" = "+method+"_bool", str(param.Name))
	case model.NumberType:
		return call(variable+" = "+method+phrase.SelectText(param.Type.Whole, "_int", "_float"), str(param.Name))
	default:
		return call(variable+": "+f.typeOf(param.Type, model.Singular(param.Name))+" = "+method+"_object", str(param.Name))
	}
}
