package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
)

// A diagram of more than maxBoxCount stacks shows projects instead, and of those only the ones with the most edges.
const (
	maxBoxCount                   = 24
	letterWidth, boxHeight        = 8, 30
	columnGap, rowGap             = 60, 10
	headingHeight, maxLabelLength = 26, 27
)

// diagram is the layout of the output dependencies between stacks.
type diagram struct {
	// Steps lists the stacks in migration order. Stacks of one step do not read each other's outputs, except in a cycle.
	Steps                   [][]string
	Width, Height, BoxWidth int
	Headings                []box
	Boxes                   []box
	// Arrows are SVG paths from each consumer to its producer.
	Arrows        []string
	ShowsProjects bool
	OmittedCount  int
}

type box struct {
	Name, Label string
	X, Y        int
}

// graph maps each producer to its consumers. Every consumer is a key too.
type graph map[string][]string

func (g graph) addEdge(producer, consumer string) {
	if producer != consumer && !slices.Contains(g[producer], consumer) {
		g[producer] = append(g[producer], consumer)
		g[consumer] = append([]string(nil), g[consumer]...)
	}
}

func newDiagram(stacks []batch.StackSummary) *diagram {
	stackGraph, projectGraph := graph{}, graph{}
	for _, producer := range stacks {
		for _, consumer := range producer.Consumers {
			project, _, _ := strings.Cut(consumer.Stack, "/")
			stackGraph.addEdge(producer.String(), consumer.Stack)
			projectGraph.addEdge(producer.Project, project)
		}
	}
	if len(stackGraph) == 0 {
		return nil
	}
	r := &diagram{Steps: stackGraph.sortIntoSteps(), ShowsProjects: len(stackGraph) > maxBoxCount && len(projectGraph) > 0}
	drawn := stackGraph
	if r.ShowsProjects {
		drawn = projectGraph
	}
	shown := drawn.selectSubgraph(maxBoxCount)
	r.OmittedCount = len(drawn) - len(shown)
	r.computeLayout(shown)
	return r
}

// sortIntoSteps assigns each node to the step after that of its last consumer.
func (g graph) sortIntoSteps() (steps [][]string) {
	depths := map[string]int{}
	var computeDepth func(name string) int
	computeDepth = func(name string) int {
		depth, isKnown := depths[name]
		if !isKnown {
			// The sentinel terminates a cycle.
			depths[name] = -1
			for _, consumer := range g[name] {
				depth = max(depth, computeDepth(consumer)+1)
			}
			depths[name] = depth
		}
		return depth
	}
	for _, name := range slices.Sorted(maps.Keys(g)) {
		for len(steps) <= computeDepth(name) {
			steps = append(steps, nil)
		}
		steps[depths[name]] = append(steps[depths[name]], name)
	}
	return steps
}

// selectSubgraph returns at most limit nodes: the producers with the most consumers, each with some of those consumers.
func (g graph) selectSubgraph(limit int) graph {
	if len(g) <= limit {
		return g
	}
	part := graph{}
	for _, producer := range slices.SortedFunc(maps.Keys(g), func(a, b string) int { return cmp.Or(len(g[b])-len(g[a]), cmp.Compare(a, b)) }) {
		for i, consumer := range g[producer] {
			_, hasProducer := part[producer]
			if _, hasConsumer := part[consumer]; hasProducer && hasConsumer || i < limit/4 && len(part)+2 <= limit {
				part.addEdge(producer, consumer)
			}
		}
	}
	return part
}

func (r *diagram) computeLayout(g graph) {
	boxesByName := map[string]box{}
	for name := range g {
		r.BoxWidth = max(r.BoxWidth, letterWidth*(min(len(name), maxLabelLength)+2))
	}
	for column, names := range g.sortIntoSteps() {
		x := 1 + column*(r.BoxWidth+columnGap)
		r.Headings = append(r.Headings, box{Label: "Then", X: x})
		for row, name := range names {
			b := box{Name: name, Label: name, X: x, Y: headingHeight + row*(boxHeight+rowGap)}
			if len(name) > maxLabelLength {
				b.Label = "…" + name[len(name)-maxLabelLength+1:]
			}
			boxesByName[name], r.Boxes = b, append(r.Boxes, b)
			r.Width, r.Height = x+r.BoxWidth+1, max(r.Height, b.Y+boxHeight+1)
		}
	}
	r.Headings[0].Label = "Move first"
	for _, to := range r.Boxes {
		for _, consumer := range g[to.Name] {
			x, y, end := boxesByName[consumer].X+r.BoxWidth, boxesByName[consumer].Y+boxHeight/2, to.Y+boxHeight/2
			r.Arrows = append(r.Arrows, fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x, y, x+columnGap/2, y, to.X-columnGap/2, end, to.X-2, end))
		}
	}
}
