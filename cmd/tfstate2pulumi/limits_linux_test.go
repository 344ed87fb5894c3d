// The race detector's memory overhead exceeds the limits that these tests set.
//go:build !race

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestOversizedInputsAreRejectedWithinResourceLimits(t *testing.T) {
	var member bytes.Buffer
	zipper := gzip.NewWriter(&member)
	_, _ = zipper.Write(make([]byte, 16<<20))
	zipper.Close()

	const head = `{"version":4,"resources":[{"mode":"managed","type":"null_resource","name":"r","provider":"provider.null","instances":[`
	dense := make([]testkit.Instance, 0, 10_000)
	for i := range cap(dense) / 2 {
		dense = append(dense,
			testkit.Instance{Address: fmt.Sprintf("module.m.null_resource.r%d", i)},
			testkit.Instance{Address: fmt.Sprintf("null_resource.r%d", i), Dependencies: []string{"module.m"}})
	}
	for expected, data := range map[string][]byte{
		"larger than the limit of 1024 MiB": bytes.Repeat(member.Bytes(), 65),
		"levels":                            []byte(head + `{"attributes":{"triggers":` + strings.Repeat("[", 1_000_000)),
		"more than 512 levels":              []byte(head + `{"attributes":{"x":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + `}}]}]}`),
		"limit of 1000000 instances":        []byte(head + strings.Repeat("{},", 3_000_000) + `{}]}]}`),
		"dependencies between instances":    testkit.EncodeState(dense...),
	} {
		path := filepath.Join(t.TempDir(), "state")
		writeFile(t, path, data)
		// Above 1.5 GiB of data or 60 seconds of CPU time, the kernel terminates the process with a different exit code.
		stderr := expectExit(t, 1, newLimitedCommand("ulimit -d 1572864 && ulimit -t 60", "convert", path, "--project", "p", "--stack", "s"))
		if !strings.Contains(stderr, expected) {
			t.Errorf("expected %q, got:\n%.500s", expected, stderr)
		}
	}
}

func TestInfiniteInputIsRejectedWithinMemoryLimit(t *testing.T) {
	for limit, expected := range map[string]string{
		"ulimit -d 1572864": "larger than the limit",
		// The C library would reserve address space for each core.
		"ulimit -v 2097152 && export MALLOC_ARENA_MAX=1": "that `ulimit -v` allows",
	} {
		stderr := expectExit(t, 1, newLimitedCommand(limit+" && exec </dev/zero", "convert", "-", "--project", "p", "--stack", "s"))
		if !strings.Contains(stderr, expected) {
			t.Errorf("under %s, got:\n%.500s", limit, stderr)
		}
	}
}
