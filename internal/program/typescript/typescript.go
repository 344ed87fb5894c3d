// Package typescript writes a program in TypeScript, laid out as Prettier would.
package typescript

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

const (
	keywords = "arguments async await break case catch class const continue debugger default delete do else enum eval export extends " +
		"false finally for function if implements import in instanceof interface let new null package private protected public return " +
		"static super switch this throw true try typeof undefined var void while with yield require exports module "
	ownNames    = "pulumi defaults base64encode filebase64sha256 jsonencode jsonencodeOutput later mapOf prettyJson prettyJsonOutput "
	globalTypes = "Array Boolean Buffer Error Function Infinity JSON Map NaN Number Object Promise Record Set String Symbol"
	// inherited are the members that a component has already.
	inherited = "constructor getData getProvider initialize registerOutputs then toString urn valueOf"
)

// writer holds what all files share.
type writer struct {
	*project.Project
	program *model.Program
	// classes are the components' names in snake case, and aliases those under which the packages are imported.
	classes map[*model.Scope]string
	aliases map[string]string
	fields  map[*model.Field]string
	// globals are the names that no variable may have, and types those of classes and interfaces.
	globals, types code.Names
	// records are the interfaces, by their shapes.
	records     map[string]record
	recordNames map[string]string
	helpers     map[string]bool
}

// file is one scope's file.
type file struct {
	*writer
	scope      *model.Scope
	path       string
	imports    code.Imports
	interfaces [][]*layout.Doc

	names  code.Names
	params code.Params
	blocks map[*model.Block]string
	keys   map[*model.Loop]string
	uses   map[*model.Block]code.Use
	// declared are the blocks that exist under the condition that is being written.
	declared map[*model.Block]bool
	elements []code.Element
	// ownName and organization stand for a component's name and the stack's organization.
	ownName, organization *model.Expr
}

// Write adds a program to its project.
func Write(p *project.Project, program *model.Program) {
	w := &writer{
		Project: p, program: program, classes: code.AssignClassNames(program, globalTypes), aliases: map[string]string{}, fields: map[*model.Field]string{},
		globals: code.NewNames(schema.ToCamelCase, keywords+ownNames), types: code.NewNames(code.ToPascalCase, globalTypes),
		records: map[string]record{}, recordNames: code.DeriveRecordNames(program), helpers: map[string]bool{},
	}
	names := w.globals.NewChildScope()
	for word := range strings.FieldsSeq("args child config name opts stack") {
		names.Reserve(word)
	}
	for _, known := range p.Packages {
		w.aliases[known.Name] = names.Allocate(known.Name, "provider")
	}
	for _, class := range w.classes {
		w.types.Reserve(code.ToPascalCase(class))
		w.types.Reserve(code.ToPascalCase(class) + "Args")
	}
	for _, s := range slices.Backward(program.Components) {
		w.newFile(s).component()
	}
	w.newFile(program.Root).index()
	w.writeProject()
}

func (w *writer) pathOf(s *model.Scope) string {
	if s == w.program.Root {
		return "./index"
	}
	return "./components/" + schema.ToCamelCase(w.classes[s])
}

func (w *writer) newFile(s *model.Scope) *file {
	f := &file{
		writer: w, scope: s, path: w.pathOf(s), imports: code.Imports{}, names: w.globals.NewChildScope(),
		params: code.Params{}, keys: map[*model.Loop]string{},
	}
	for _, b := range s.Blocks {
		if b.Callee == nil {
			f.names.Reserve(w.aliases[w.FindPackage(b.Token).Name])
		}
	}
	f.ownName, f.organization = f.params.NewRawExpr("name"), f.params.NewRawExpr("pulumi.getOrganization()")
	return f
}

func (f *file) pulumi(member string) string {
	f.imports["@pulumi/pulumi"] = nil
	return "pulumi." + member
}

func (f *file) use(path, member string) string {
	f.imports.Add(f.path, path, member)
	return member
}

func (f *file) helper(function string) expr {
	f.helpers[function] = true
	return name(f.use("./helpers", function))
}

func (f *file) class(b *model.Block) string {
	if b.Callee != nil {
		return f.use(f.pathOf(b.Callee), code.ToPascalCase(f.classes[b.Callee]))
	}
	modules, class := code.ResolveSDKClass(b.Token)
	from := f.FindPackage(b.Token)
	if from.Name == "" {
		return f.pulumi(class)
	}
	f.imports[f.moduleOf(from)] = nil
	return strings.Join(slices.Concat([]string{f.aliases[from.Name]}, modules, []string{class}), ".")
}

func (w *writer) moduleOf(p project.Package) string { return "@" + w.GetPublisher(p) + "/" + p.Name }

// finish writes the file, with its imports and interfaces before the paragraphs.
func (f *file) finish(paragraphs ...[]*layout.Doc) {
	aliases := map[string]string{"@pulumi/pulumi": "pulumi"}
	for _, known := range f.Packages {
		aliases[f.moduleOf(known)] = f.aliases[known.Name]
	}
	var packages, own []*layout.Doc
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		if aliases[path] != "" {
			packages = append(packages, layout.Text("import * as "+aliases[path]+" from "+quoted(path)+";"))
			continue
		}
		var members []*layout.Doc
		for _, member := range slices.Sorted(slices.Values(f.imports[path])) {
			members = append(members, layout.Text(member))
		}
		list := layout.EncloseList("{", layout.Line, members, "}")
		if len(members) == 1 {
			list = layout.Enclose("{ ", members[0], " }")
		}
		if f.scope != f.program.Root {
			path = strings.Replace("."+path, "../components/", "./", 1)
		}
		own = append(own, layout.Enclose("import ", list, " from "+quoted(path)+";"))
	}
	statements := layout.JoinParagraphs(slices.Concat([][]*layout.Doc{append(packages, own...)}, f.interfaces, paragraphs)...)
	if statements == nil {
		statements = []*layout.Doc{layout.Text("export {};")}
	}
	f.Files[f.path[len("./"):]+".ts"] = []byte(layout.Print(layout.JoinLines(statements...), width, indent) + "\n")
}

func (f *file) component() {
	s, class := f.scope, code.ToPascalCase(f.classes[f.scope])
	for word := range strings.FieldsSeq("args child name opts") {
		f.names.Reserve(word)
	}
	parameters := []*layout.Doc{layout.Text("name: string"), layout.Text("opts?: " + f.pulumi("ComponentResourceOptions"))}
	var arguments, fields, assignments []*layout.Doc
	for _, param := range s.Params {
		f.params[param] = "args." + argumentName(param)
		arguments = append(arguments, documented(param.Doc, f.member(argumentName(param), param.Type)))
	}
	if arguments != nil {
		f.interfaces = append(f.interfaces, []*layout.Doc{braced(layout.Text("export interface "+class+"Args"), arguments...)})
		parameters = slices.Insert(parameters, 1, layout.Text("args: "+class+"Args"))
	}
	start := []*layout.Doc{call(name("super"), str(s.Token), name("name"), object(nil), name("opts")).then(";").Doc}
	if slices.ContainsFunc(s.Blocks, func(b *model.Block) bool { return b.Role == model.Custom }) {
		start = append(start, layout.Text("const child = { ...defaults, parent: this };"))
	}
	f.uses, f.blocks = code.AssignVariables(s, nil, f.names)
	blocks := f.declareBlocks()
	members := code.NewNames(schema.ToCamelCase, inherited)
	for _, field := range s.Fields {
		f.fields[field] = members.Allocate(field.Name, f.classes[s])
		declaration := "readonly " + f.fields[field] + phrase.IncludeIf(field.Type.Optional, "?") + ": " + f.outputType(field.Type) + ";"
		fields = append(fields, documented(field.Doc, layout.Text(declaration)))
		assignments = append(assignments, statement("this."+f.fields[field], f.expr(field.Value)))
	}
	body := slices.Concat([][]*layout.Doc{start}, blocks, [][]*layout.Doc{assignments})
	constructor := braced(layout.Concat(layout.Text("constructor"), layout.EncloseList("(", layout.SoftLine, parameters, ")")), layout.JoinParagraphs(body...)...)
	header := layout.Text("export class " + class + " extends pulumi.ComponentResource")
	f.finish([]*layout.Doc{braced(header, layout.JoinParagraphs(fields, []*layout.Doc{constructor})...)})
}

func (f *file) index() {
	root := f.scope
	f.names.Reserve("config")
	var settings, locals []*layout.Doc
	if code.UsesStackName(f.program) {
		f.names.Reserve("stack")
		locals = append(locals, layout.Text("const stack = "+f.pulumi("getStack")+"();"))
	}
	f.uses, f.blocks = code.AssignVariables(root, f.program.Outputs, f.names)
	if root.Params != nil {
		var namespace []expr
		if f.GetConfigNamespace() != f.Name {
			namespace = append(namespace, str(f.GetConfigNamespace()))
		}
		settings = append(settings, statement("const config", construct(f.pulumi("Config"), namespace...)))
	}
	for _, param := range root.Params {
		f.params[param] = f.names.Allocate(param.Name, "config")
		f.SetConfig(param.Name, param.Values, param.Secret, func(member string) string { return member })
		settings = append(settings, documented(param.Doc, statement("const "+f.params[param], f.setting(param))))
	}
	for _, local := range root.Locals {
		value := f.expr(local.Value)
		f.params[local] = f.names.Allocate(local.Name, "local")
		locals = append(locals, statement("const "+f.params[local], value))
	}
	blocks := f.declareBlocks()
	if slices.ContainsFunc(root.Blocks, func(b *model.Block) bool { return b.Role == model.OtherStack }) {
		f.pulumi("")
	}
	f.finish(slices.Concat([][]*layout.Doc{settings, locals}, blocks, [][]*layout.Doc{f.exports()})...)
}

func (f *file) setting(param *model.Param) expr {
	method := "config." + phrase.SelectText(param.Type.Optional, "get", "require") + phrase.IncludeIf(param.Secret, "Secret")
	suffix, isScalar := map[model.TypeKind]string{model.StringType: "", model.NumberType: "Number", model.BoolType: "Boolean"}[param.Type.Kind]
	if !isScalar {
		suffix = "Object<" + f.typeOf(param.Type.With(false, false), model.Singular(param.Name)) + ">"
	}
	return call(name(method+suffix), str(param.Name))
}

// orNull returns an output that is null where it would be undefined, of which Pulumi warns.
func orNull(e *model.Expr) *model.Expr {
	switch e.Kind {
	case model.Absent:
		return model.Null()
	case model.Choice:
		return model.Call(e.Kind, e.Parts[0], orNull(e.Parts[1]), orNull(e.Parts[2]))
	case model.Fallback:
		return model.Call(e.Kind, e.Parts[0], orNull(e.Parts[1]))
	default:
		return e
	}
}

// exports gives each output Terraform's name, also where a variable cannot have that.
func (f *file) exports() (statements []*layout.Doc) {
	for _, output := range f.program.Outputs.Members {
		value, doc := f.expr(orNull(output.Value)), code.FormatOutputDoc(f.program, output)
		if output.Value.Kind == model.Parameter && output.Value.Param.Type.Optional {
			value = coalesce(value, expr{Doc: layout.Text("null")})
		}
		if isIdentifier(output.Name) && f.types.NewChildScope().Reserve(output.Name) && f.names.Reserve(output.Name) {
			statements = append(statements, documented(doc, statement("export const "+output.Name, value)))
			continue
		}
		variable := ""
		if output.Value.Kind == model.Parameter && value.form == nameForm {
			variable = f.params[output.Value.Param]
		} else {
			variable = f.names.Allocate(output.Name+"_output", "output")
			statements, doc = append(statements, documented(doc, statement("const "+variable, value))), ""
		}
		alias := phrase.IncludeIf(variable != output.Name, " as "+key(output.Name))
		statements = append(statements, documented(doc, layout.Text("export { "+variable+alias+" };")))
	}
	return statements
}
