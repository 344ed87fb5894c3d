package convert_test

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func countEdges(c *testkit.Conversion) (edges int) {
	for _, r := range c.Resources {
		edges += len(r.Dependencies)
	}
	return edges
}

// newStateWithDependentPairs returns a state with n instances each of first and second, where second depends on dependency.
func newStateWithDependentPairs(n int, first, second, dependency string) []byte {
	var instances []testkit.Instance
	for i := range n {
		instances = append(instances,
			testkit.Instance{Address: fmt.Sprintf(second, i), Dependencies: []string{dependency}}, testkit.Instance{Address: fmt.Sprintf(first, i)})
	}
	return testkit.EncodeState(instances...)
}

func TestDependenciesAreScopedToModuleInstance(t *testing.T) {
	state := newStateWithDependentPairs(2000, "module.m[%d].null_resource.a", "module.m[%d].null_resource.b", "module.m.null_resource.a")
	testkit.ExpectEqual(t, "edges", countEdges(testkit.Convert(t, state, convert.Options{})), 2000)
}

func TestCrossModuleDependenciesPreserveOrderWithLinearEdgeCount(t *testing.T) {
	const n = 2000
	for _, dependency := range []string{"module.a.null_resource.x", "module.a"} {
		converted := testkit.Convert(t, newStateWithDependentPairs(n, "module.a[%d].null_resource.x", "module.b[%d].null_resource.x", dependency), convert.Options{})
		testkit.ExpectEqual(t, "edges", countEdges(converted), 2*n-1)

		dependencies := map[resource.URN][]resource.URN{}
		for _, r := range converted.Resources {
			dependencies[r.URN] = r.Dependencies
		}
		reached := converted.GetResource(t, "module.b[77].null_resource.x").Dependencies
		for i := 0; i < len(reached); i++ {
			reached = append(reached, dependencies[reached[i]]...)
		}
		testkit.ExpectEqual(t, "transitive dependencies of one instance", len(reached), n)
	}
}

func TestProgramReferencesSpanRoutedDependencies(t *testing.T) {
	const n = 70
	for attributes, expected := range map[string][2]int{`{"id":"s%d","vpc_id":"vpc-%[1]d"}`: {n, 0}, `{"id":"s%d"}`: {0, n + 1}} {
		var instances []testkit.Instance
		for i := range n {
			instances = append(instances,
				testkit.Instance{Address: fmt.Sprintf("aws_vpc.a[%d]", i), Attributes: fmt.Sprintf(`{"id":"vpc-%d"}`, i)},
				testkit.Instance{Address: fmt.Sprintf("aws_subnet.b[%d]", i), Attributes: fmt.Sprintf(attributes, i), Dependencies: []string{"aws_vpc.a"}})
		}
		result, err := convert.Convert(t.Context(), testkit.EncodeState(instances...), convert.Options{Project: "p", Stack: "dev"})
		if err != nil {
			t.Fatal(err)
		}
		program, err := result.Program(convert.Secrets{})
		if err != nil {
			t.Fatal(err)
		}
		text := program.Files["Pulumi.yaml"]
		testkit.ExpectEqual(t, "references and dependsOn", [2]int{bytes.Count(text, []byte("vpcId: ${a-")), bytes.Count(text, []byte("dependsOn"))}, expected)
	}
}

func TestOutputIsIndependentOfParallelism(t *testing.T) {
	state := newStateWithDependentPairs(500, "module.m[%d].aws_vpc.a", "module.m[%d].aws_subnet.b", "module.m.aws_vpc.a")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial := testkit.Convert(t, state, convert.Options{})
	runtime.GOMAXPROCS(8)
	parallel := testkit.Convert(t, state, convert.Options{})
	if serial.Checkpoint == nil || !bytes.Equal(serial.Checkpoint, parallel.Checkpoint) {
		t.Error("the checkpoints differ")
	}
	testkit.ExpectEqual(t, "report", parallel.Report, serial.Report)
}
