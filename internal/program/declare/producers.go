package declare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

const stackReferenceType = "pulumi:pulumi:StackReference"

// Producer is a stack whose outputs another reads.
type Producer struct {
	Project, Stack string
	Outputs        secretjson.Text
}

// outputOfAnotherStack returns the reference that stands for a setting, or nil if it has none.
func (d *declarer) outputOfAnotherStack(s *graph.Setting, at place) *model.Expr {
	producer, hasMoved := d.Producers[s.DataSource]
	// The engine tells a secret from the same value in the clear, and may hand over another stack's output as either.
	if !hasMoved || at.isCompared || at.owner != nil && strings.HasPrefix(at.owner.Type, "pulumi:") {
		return nil
	}
	output := &model.Expr{Kind: model.Reference, Value: producer.Outputs.Parse()}
	isSecret := false
	for _, name := range s.Path {
		step, next := model.Step{Kind: graph.Key, Name: name}, output.Value.GetMember(name)
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(output.Value.Elements()) && output.Value.Kind == jsontree.Array {
			step.Kind, next = graph.Index, &output.Value.Children[i]
		}
		isSecret = isSecret || secretjson.IsEnvelope(next)
		output.Path, output.Value = append(output.Path, step), secretjson.UnwrapSecret(next)
	}
	if output.Value.IsNull() || output.Value.Text() != s.Value.Text() {
		if !d.stale[s.Name] && !at.isAside {
			d.stale[s.Name] = true
			d.diags.Warnf(report.CodeStaleOutput, s.DataSource, "The stored %s is not what %s/%s gives now, so the program has it as a setting, "+
				"which will not follow that stack. Apply this state in Terraform first, or edit the program.", s.Name, producer.Project, producer.Stack)
		}
		return nil
	}
	if output.Resource = d.otherStack(producer, s.DataSource, at); output.Resource == nil || output.Value.Kind != s.Value.Kind {
		return nil
	}
	output.Type = model.TypeOfValue(output.Value).With(true, false)
	if s.Secret && !isSecret {
		return model.Call(model.Secret, output)
	}
	return output
}

func (d *declarer) otherStack(p Producer, through string, at place) *model.Resource {
	name := p.Project + "/" + p.Stack
	if d.others[name] != nil || at.isAside {
		return d.others[name]
	}
	label, _, _ := strings.Cut(through[strings.LastIndex(strings.Split(through, "[")[0], ".")+1:], "[")
	other := &model.Resource{
		Declaration: model.Declaration{Role: model.OtherStack, Token: stackReferenceType, Label: label, Noun: "stack"},
		Name:        label, Address: through, Scope: d.root,
		Inputs: &model.Expr{Kind: model.Object, Typed: true}, Options: &model.Expr{Kind: model.Object, Typed: true},
	}
	for _, earlier := range d.others {
		if earlier.Label == label {
			other.Name = label + "-" + strconv.Itoa(len(d.others)+1)
		}
	}
	stack := model.Text(p.Stack)
	if p.Stack == d.Stack {
		stack = model.Call(model.StackName)
	}
	other.Inputs.Add(model.OtherStackName, model.Join(model.Text(p.Project+"/"), stack))
	other.Inputs.Members[0].Optional, other.Block = false, other.Token+"::"+other.Name
	// Only the count and the order of the outputs' elements are needed later.
	other.Module = &model.Module{Outputs: []model.Named{{Value: model.Constant(revealed(p.Outputs.Parse()))}}}
	d.others[name], d.root.Children = other, slices.Insert(d.root.Children, len(d.others), other)
	return other
}

// wholeOutput returns one reference for a list of all the elements of another stack's output. Any other list stays as it is.
func wholeOutput(list *model.Expr) *model.Expr {
	if len(list.Parts) == 0 || list.Parts[0].Kind != model.Reference || list.Parts[0].Resource.Role != model.OtherStack {
		return list
	}
	whole := *list.Parts[0]
	whole.Path = slices.Clip(whole.Path[:len(whole.Path)-1])
	value := whole.Resource.Module.Outputs[0].Value
	for _, step := range whole.Path {
		if i, _ := strconv.Atoi(step.Name); step.Kind == graph.Index {
			value = value.Parts[i]
		} else {
			value = value.Member(step.Name)
		}
	}
	for i, element := range list.Parts {
		path := append(whole.Path, model.Step{Kind: graph.Index, Name: strconv.Itoa(i)}) //nolint:gocritic // the path is clipped
		if len(value.Parts) != len(list.Parts) || element.Resource != whole.Resource || !slices.Equal(element.Path, path) {
			return list
		}
	}
	whole.Value = secretjson.Text(value.JSONText(model.Layout{})).Parse()
	whole.Type = model.TypeOfValue(whole.Value).With(true, false)
	return &whole
}
