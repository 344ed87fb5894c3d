package fold

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// hole is a value that differs from one occasion to the next, or comes from outside its scope.
type hole struct {
	*model.Param
	// values are by the scope's instance or, for an Item, by the block's member. Where
	// there is no entry, nothing uses the value. Where the entry is nil, it must be missing.
	values map[*model.Resource]*model.Expr
	// isNamed is set if Terraform has a name for it. Otherwise path says where it stands, in the block that owns it.
	isNamed bool
	path    []string
	owner   *block
	// isShared is set if several blocks use it.
	isShared bool
	isPlain  bool
	// source is Terraform's name that it was recognized as, if any. isLearnt is set if it is a string that an earlier pass found.
	source   *hole
	isLearnt bool
	// key is set for a name that needs no parameter: a loop's key, or the stack's name. keyAt gives its value.
	key   *model.Expr
	keyAt func(site) *model.Expr
}

// at returns the resource whose entry in the values serves a site.
func (h *hole) at(s site) *model.Resource {
	if h.Kind == model.Item {
		return s.member
	}
	return s.in
}

// hole returns a parameter that gives the samples, or nil if none can.
func (f *folder) hole(samples []sample, at place) *model.Expr {
	kind := model.Argument
	if at.scope == f.root {
		kind = model.StackSetting
	}
	isInLoop := at.block != nil && at.block.Loop != nil
	switch {
	case f.isDecidedBy(samples, func(s site) *model.Resource { return s.in }) && (!isInLoop || !slices.ContainsFunc(samples, takesItsOwnSetting)):
	case isInLoop && f.isDecidedBy(samples, func(s site) *model.Resource { return s.member }):
		kind = model.Item
	default:
		return nil
	}
	if !f.canHold(samples, at, kind) {
		return nil
	}
	e := f.newHole(samples, at, kind)
	switch h, setting := f.holes[e.Param], f.commonSetting(samples); {
	case setting != nil && kind == model.StackSetting:
		h.Name, h.Doc, h.Secret, h.isNamed = setting.Name, setting.Doc, setting.Secret, setting.Name != ""
	case setting == nil || kind != model.Argument || setting.Name == "":
	// An argument takes the name of a whole setting that every instance gets, or of one that is a part of a string.
	case at.tries != nil || !strings.ContainsAny(setting.Name, "-0123456789") && len(present(samples)) >= len(at.scope.instances):
		h.Name, h.isNamed = setting.Name, true
	}
	return e
}

// takesItsOwnSetting reports whether a loop's instance takes the element of a root variable that has its key.
func takesItsOwnSetting(s sample) bool {
	return s.value.Holds(func(e *model.Expr) bool {
		return e.Kind == model.Configured && slices.Contains(strings.Split(e.Setting.Name, "-")[1:], s.member.Key.Text())
	})
}

func (f *folder) newHole(samples []sample, at place, kind model.ParamKind) *model.Expr {
	h := &hole{Param: &model.Param{Kind: kind}, values: map[*model.Resource]*model.Expr{}, path: at.path, owner: at.block, isPlain: at.isPlain}
	for _, s := range samples {
		h.values[h.at(s.site)] = s.value
	}
	f.holes[h.Param] = h
	return &model.Expr{Kind: model.Parameter, Param: h.Param}
}

func (f *folder) isNameless(e *model.Expr) bool {
	return e.Kind == model.Parameter && !f.holes[e.Param].isNamed && !f.holes[e.Param].isLearnt
}

func (f *folder) isDecidedBy(samples []sample, decider func(site) *model.Resource) bool {
	seen := map[*model.Resource]*model.Expr{}
	for _, s := range samples {
		if other, isSeen := seen[decider(s.site)]; isSeen && f.identity(other) != f.identity(s.value) {
			return false
		}
		seen[decider(s.site)] = s.value
	}
	return true
}

// commonSetting returns one of the settings that all samples are, where each stack has its own. Otherwise it returns nil.
func (f *folder) commonSetting(samples []sample) *model.Setting {
	given := present(samples)
	first := given[0].value
	if first.Kind == model.Configured && every(given, func(e *model.Expr) bool { return e.Kind == first.Kind && f.isSameSource(e, first) }) {
		return first.Setting
	}
	return nil
}

func (f *folder) canHold(samples []sample, at place, kind model.ParamKind) bool {
	given := present(samples)
	switch {
	case at.inJSON && !every(given, func(e *model.Expr) bool { return !hasObject(e) }):
		return false
	case at.block != nil && at.block.Role == model.Provider && slices.ContainsFunc(given, containsTypedObject):
		// Python must construct a provider's nested blocks with the SDK's classes, so only their members can be parameters.
		return false
	case kind == model.Item:
		return true
	case kind == model.Argument:
		return !slices.ContainsFunc(given, refersToItsScope)
	case f.flat && len(given) < len(samples):
		return false
	case f.commonSetting(samples) != nil:
		return true
	}
	var first *model.Expr
	return !slices.ContainsFunc(given, func(s sample) bool {
		plain := s.value.Plain(f.stackOf[s.in])
		first = cmp.Or(first, plain)
		return plain == nil || plain.Holds(isNoSetting) || f.flat && plain.Kind != model.Literal ||
			plain.Kind != first.Kind || plain.Kind == model.Literal && plain.Value.Kind != first.Value.Kind
	})
}

// hasObject looks into lists, and not into the text of a document.
func hasObject(e *model.Expr) bool {
	return e.Kind == model.Object || e.Kind != model.JSON && slices.ContainsFunc(e.Parts, hasObject)
}

func containsTypedObject(s sample) bool {
	return s.value.Holds(func(e *model.Expr) bool { return e.Typed })
}

func refersToItsScope(s sample) bool {
	return s.value.Holds(func(part *model.Expr) bool { return sample{s.site, part}.isLocal() })
}

// isNoSetting reports what a stack's file cannot hold: a null, and what it would take for a secret or a merge.
func isNoSetting(e *model.Expr) bool {
	return e.Kind == model.Literal && e.Value.Kind == jsontree.Null || e.Member("secure") != nil || e.Member("<<") != nil || e.Member("__proto__") != nil
}

// bindAll gives every hole of a kind in the expressions its parameter, which is one of those bound if that can serve.
func (f *folder) bindAll(bound []*hole, exprs []*model.Expr, kinds ...model.ParamKind) []*hole {
	similar := map[string][]*hole{}
	for _, h := range bound {
		similar[f.likeness(h)] = append(similar[f.likeness(h)], h)
	}
	for _, e := range exprs {
		e.Walk(func(part *model.Expr) {
			if part.Kind != model.Parameter || !slices.Contains(kinds, part.Param.Kind) {
				return
			}
			h := f.holes[part.Param]
			likeness := f.likeness(h)
			i := slices.IndexFunc(similar[likeness], func(other *hole) bool { return f.canServe(other, h) })
			if i < 0 {
				bound, similar[likeness] = append(bound, h), append(similar[likeness], h)
				return
			}
			other := similar[likeness][i]
			maps.Copy(other.values, h.values)
			other.isPlain, other.isShared = other.isPlain || h.isPlain, other.isShared || other.owner != h.owner
			part.Param = other.Param
		})
	}
	return bound
}

// likeness is the same for holes that may be one. Equal constants may be chance, so those must have one name too.
func (f *folder) likeness(h *hole) string {
	switch {
	case h.source != nil:
		return "source " + h.source.Name
	case h.isNamed:
		return "name " + h.Name
	case h.Kind != model.StackSetting && !slices.ContainsFunc(slices.Collect(maps.Values(h.values)), isConstant):
		return "computed"
	case h.Secret:
		// Secrets are alike only if they are the same setting, and most are not.
		identities := make([]string, 0, len(h.values))
		for _, value := range h.values {
			identities = append(identities, f.identity(value))
		}
		return slices.Max(identities)
	default:
		return "path " + baseName(h.path)
	}
}

func isConstant(e *model.Expr) bool {
	return !e.Has(model.Reference, model.Configured, model.StackName)
}

// canServe reports whether a bound hole can stand for another that is like it.
func (f *folder) canServe(bound, h *hole) bool {
	if bound == h || bound.source != nil || h.source != nil {
		return bound == h || bound.source == h.source
	}
	shared := 0
	for instance, value := range h.values {
		if other, isUsed := bound.values[instance]; isUsed {
			if shared++; f.identity(other) != f.identity(value) {
				return false
			}
		}
	}
	// A value that must be no output cannot take in the values of other instances.
	isWhole := shared == len(h.values) && shared == len(bound.values)
	return bound.Secret == h.Secret && (isWhole || (shared > 0 || h.isNamed) && !bound.isPlain && !h.isPlain && f.isOfOneType(bound, h))
}

func (f *folder) isOfOneType(a, b *hole) bool {
	kinds := map[jsontree.Kind]bool{}
	for _, value := range slices.Concat(slices.Collect(maps.Values(a.values)), slices.Collect(maps.Values(b.values))) {
		if value != nil && value.Kind == model.Configured {
			kinds[value.Setting.Value.Kind] = true
		}
	}
	return len(kinds) <= 1
}

// bind completes a scope: its parameters, the order of its blocks, and the fields that it takes from components.
func (f *folder) bind(s *scope) {
	exprs := []*model.Expr{}
	for _, b := range s.blocks {
		exprs = append(exprs, b.Exprs()...)
	}
	exprs = append(exprs, s.outputs)
	locals := f.bindLocals(s, exprs)
	for _, local := range locals {
		s.Locals, exprs = append(s.Locals, local.Param), append(exprs, local.Value)
	}
	s.params = f.bindAll(nil, exprs, model.Argument, model.StackSetting)
	if f.flat {
		nameByPlace(s.params)
	} else {
		nameParams(s.params, map[string]bool{})
	}
	for _, h := range s.params {
		f.complete(h, s)
		s.Params = append(s.Params, h.Param)
	}
	for _, e := range exprs {
		e.Walk(func(part *model.Expr) {
			if through := f.accesses[part]; len(through.blocks) > 1 {
				part.Field = f.field(through.blocks[1:], through.example)
			}
		})
	}
	f.noteOrder(s)
}

// bindLocals defines the local values that are used, each after those that it uses.
func (f *folder) bindLocals(s *scope, exprs []*model.Expr) (locals []*hole) {
	for defined := 0; ; defined++ {
		if locals = f.bindAll(locals, exprs, model.Local); defined == len(locals) {
			break
		}
		h := locals[defined]
		h.values = h.source.values
		h.Value = f.generalize(samplesOf(s.sites(), func(at site) *model.Expr { return h.source.values[at.in] }),
			place{scope: s, path: []string{h.Name}, longest: f.length(h.source), isPlain: true})
		exprs = []*model.Expr{h.Value}
	}
	slices.SortStableFunc(locals, func(a, b *hole) int { return f.length(a.source) - f.length(b.source) })
	return locals
}

// complete gives a setting its values. An argument that Terraform passes to every instance is given to every one, if that is harmless.
func (f *folder) complete(h *hole, s *scope) {
	if h.Kind == model.StackSetting {
		h.Values = map[string]*model.Expr{}
	}
	for _, instance := range s.instances {
		if _, isUsed := h.values[instance]; !isUsed && h.source != nil {
			if value := h.source.values[instance]; value != nil && value.Plain("") != nil {
				h.values[instance] = value
			}
		}
		if value := h.values[instance]; value != nil && h.Kind == model.StackSetting {
			h.Values[f.stackOf[instance]] = value.Evaluate(f.stackOf[instance])
		}
	}
	if h.Kind == model.StackSetting {
		h.Type = &model.Type{Optional: len(h.Values) < len(s.instances)}
		for _, instance := range s.instances {
			if value := h.Values[f.stackOf[instance]]; value != nil {
				h.Type = model.Union(h.Type, model.TypeOf(value))
			}
		}
		h.Type = h.Type.With(h.Secret, h.Type.Optional)
	}
}
