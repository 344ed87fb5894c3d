package fold_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/fold"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/programtest"
)

func declared(stacks []program.StackInput, flat bool) (all []*model.Stack) {
	for _, stack := range stacks {
		one, _ := declare.Stack(stack.Input, flat)
		all = append(all, one)
	}
	return all
}

func decoded(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// Folding replays its program against the declared stacks, so it remains to compare those with the checkpoints.
func TestFoldedProgramGivesEachCheckpointsInputs(t *testing.T) {
	forms := map[model.Kind]int{}
	for seed := range uint64(200) {
		stacks := programtest.GenerateStacks(seed)
		all := declared(stacks, false)
		folded, err := fold.Program(all, false)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		for _, s := range folded.Scopes() {
			s.Walk(func(e *model.Expr) { forms[e.Kind]++ })
		}
		for i, stack := range stacks {
			got, want := map[string]any{}, map[string]any{}
			all[i].Root.Walk(func(r *model.Resource) {
				if r.Role == model.Custom {
					got[r.Address] = decoded(t, []byte(r.Inputs.Evaluate(stack.Stack).JSONText(model.Layout{})))
				}
			})
			for _, r := range stack.Resources {
				want[r.Address] = decoded(t, r.Inputs.RemoveMarkers())
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("seed %d, stack %s (-checkpoint +program):\n%s", seed, stack.Stack, diff)
			}
		}
	}
	for _, kind := range []model.Kind{model.Parameter, model.Access, model.Key, model.Each, model.Choice, model.Fallback, model.Absent, model.StackName} {
		if forms[kind] == 0 {
			t.Errorf("no program has an expression of the kind %d", kind)
		}
	}
}

func TestReplayFindsEachKindOfFault(t *testing.T) {
	for name, spoil := range map[string]func(p *model.Program, b *model.Block){
		"an input":    func(_ *model.Program, b *model.Block) { b.Inputs.Add("extra", model.Text("")) },
		"an option":   func(_ *model.Program, b *model.Block) { b.Options.Add(model.OptionRetainOnDelete, model.Flag(true)) },
		"a name":      func(_ *model.Program, b *model.Block) { b.ResourceName = model.Text("other") },
		"a condition": func(_ *model.Program, b *model.Block) { b.Loop, b.Condition = nil, model.Flag(false) },
		"an output":   func(p *model.Program, _ *model.Block) { p.Outputs.Add("extra", model.Text("")) },
		"a reference that is frozen": func(_ *model.Program, b *model.Block) {
			b.Inputs.Walk(func(e *model.Expr) {
				if e.Kind == model.Access {
					*e = model.Expr{Value: e.Value}
				}
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			folded, stack, block := withReference(t)
			spoil(folded, block)
			if err := fold.Replay(folded, stack); !errors.Is(err, fold.ErrDiffers) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// withReference returns the program of one stack, and a single resource in it that refers to another.
func withReference(t *testing.T) (*model.Program, *model.Stack, *model.Block) {
	t.Helper()
	for seed := uint64(0); ; seed += 3 {
		all := declared(programtest.GenerateStacks(seed), false)
		folded, err := fold.Program(all, false)
		if err != nil {
			t.Fatal(err)
		}
		for _, b := range folded.Root.Blocks {
			if b.Role == model.Custom && b.Loop == nil && b.Inputs.Has(model.Access) && !b.Inputs.Has(model.Each) {
				return folded, all[0], b
			}
		}
	}
}

func TestEveryLanguageWritesEveryProgram(t *testing.T) {
	for seed := range uint64(40) {
		for _, runtime := range []string{"nodejs", "python"} {
			first, _, err := program.Generate("p", program.Languages[runtime], programtest.GenerateStacks(seed))
			if err != nil {
				t.Fatalf("seed %d in %s: %v", seed, runtime, err)
			}
			again, _, _ := program.Generate("p", program.Languages[runtime], programtest.GenerateStacks(seed))
			if fmt.Sprint(first.Files) != fmt.Sprint(again.Files) {
				t.Errorf("seed %d in %s: a second run gives other files", seed, runtime)
			}
		}
	}
}
