package convert_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// These are for profiling. `make bench` times whole processes.
func BenchmarkConvert(b *testing.B) {
	for name, state := range map[string][]byte{
		"vpn":           testkit.ReadFile(b, "../golden/estates/vpn/terraform.tfstate"),
		"secrets-1900":  newStateWithSecretCopies(1_900),
		"secrets-19000": newStateWithSecretCopies(19_000),
		"edges":         newStateWithDependentPairs(10_000, "module.m[%d].aws_vpc.a", "module.m[%d].aws_subnet.b", "module.m.aws_vpc.a"),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := convert.Convert(b.Context(), state, convert.Options{Project: "p", Stack: "dev"})
				if err == nil {
					err = result.WriteCheckpoint(b.Context(), io.Discard, convert.Secrets{Plaintext: true})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// newStateWithSecretCopies returns a state of count instances that alternate between a unique password and an encoded copy of it.
func newStateWithSecretCopies(count int) []byte {
	r := rand.New(rand.NewPCG(7, 8))
	var instances []testkit.Instance
	for i := range count / 2 {
		secret := generatePassword(r)
		script := base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nconnect " + encodeJSON(secret)))
		instances = append(instances, newPasswordInstance(fmt.Sprint("p", i), secret), newPetWithKeeper(fmt.Sprint("k", i), script))
	}
	return testkit.EncodeState(instances...)
}
