package batch

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
)

// StateRead is a reference from a stack's configuration to another state's outputs.
type StateRead struct {
	// Through is a data source's address, or "dependency" for Terragrunt's block.
	Through string `json:"through"`
	// State identifies the state that is read, and Config the Terragrunt unit. Both are empty if the configuration does not determine them.
	State   string   `json:"state,omitempty"`
	Config  string   `json:"config,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
}

// Consumer is a stack that reads a producer's outputs, which become stale once Terraform stops updating the producer's state.
type Consumer struct {
	Stack   string   `json:"stack"`
	Through string   `json:"through"`
	Outputs []string `json:"outputs,omitempty"`
	// StackReference is the name of the pulumi:pulumi:StackReference that replaces the read.
	// On a self-managed backend, the organization is always "organization".
	StackReference string `json:"stackReference"`
}

// linkConsumers sets each producer's Consumers, and lists the producers and consumers in s.Order.
func (s *Summary) linkConsumers() {
	if !slices.ContainsFunc(s.Stacks, func(stack StackSummary) bool { return stack.Reads != nil }) {
		return
	}
	byState, byConfig := map[string][]int{}, map[string][]int{}
	for i, stack := range s.Stacks {
		state := source.GetStateKey(location.Spec{Location: stack.Source.Location})
		byState[state], byConfig[stack.Config] = append(byState[state], i), append(byConfig[stack.Config], i)
	}
	delete(byState, "")
	delete(byConfig, "")
	consumers := map[int][]int{}
	for i, stack := range s.Stacks {
		for _, read := range stack.Reads {
			if read.State == "" && read.Config == "" {
				s.warnf(report.CodeUnknownProducer, stack.Name, "The configuration does not specify which state %s reads. "+
					"Identify that state before you retire any.", read.Through)
			}
			for _, producer := range slices.Concat(byState[read.State], byConfig[read.Config]) {
				if p := &s.Stacks[producer]; producer != i {
					consumers[producer] = append(consumers[producer], i)
					p.Consumers = append(p.Consumers, Consumer{stack.String(), read.Through, read.Outputs, "organization/" + p.String()})
				}
			}
		}
	}
	s.orderConsumersFirst(consumers)
}

func (s *Summary) orderConsumersFirst(consumers map[int][]int) {
	open, done := map[int]bool{}, map[int]bool{}
	var visit func(i int)
	visit = func(i int) {
		if done[i] {
			return
		}
		if open[i] {
			s.warnf(report.CodeConsumerCycle, s.Stacks[i].Name, "The stack is part of a cycle of states that read each other's outputs. Migrate those stacks together.")
			return
		}
		open[i] = true
		for _, consumer := range consumers[i] {
			visit(consumer)
		}
		done[i], s.Order = true, append(s.Order, s.Stacks[i].String())
	}
	for i := range s.Stacks {
		if consumers[i] != nil {
			visit(i)
		}
	}
}
