package convert_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
)

func Example() {
	state := []byte(`{"version": 4, "resources": [{
		"module": "module.db", "mode": "managed", "type": "random_password", "name": "admin",
		"provider": "provider[\"registry.terraform.io/hashicorp/random\"]",
		"instances": [{"schema_version": 3, "attributes": {"id": "none", "length": 7, "result": "hunter2"}}]
	}]}`)

	ctx := context.Background()
	result, err := convert.Convert(ctx, state, convert.Options{Project: "shop", Stack: "prod", Naming: convert.NamingFlat})
	if err != nil {
		log.Fatal(err, result.Report().Diagnostics)
	}
	var checkpoint bytes.Buffer
	secrets := convert.Secrets{Passphrase: convert.NewPassphrase("correct horse")}
	if err := result.WriteCheckpoint(ctx, &checkpoint, secrets); err != nil {
		log.Fatal(err)
	}

	fmt.Println(result.Report().Resources[0].URN)
	fmt.Println("password in plaintext:", bytes.Contains(checkpoint.Bytes(), []byte("hunter2")))
	// Output:
	// urn:pulumi:prod::shop::random:index/randomPassword:RandomPassword::db-admin
	// password in plaintext: false
}

const petState = `{"version": 4, "resources": [{
	"mode": "managed", "type": "random_pet", "name": "server", "provider": "provider[\"registry.terraform.io/hashicorp/random\"]",
	"instances": [{"schema_version": 0, "attributes": {"id": "calm-yak", "length": 2, "separator": "-"}}]
}]}`

// The Terraform files can be in memory. Here they show that Terraform has a change pending.
func Example_configuration() {
	files := fstest.MapFS{"root/main.tf": {Data: []byte(`resource "random_pet" "server" { length = 3 }`)}}
	result, err := convert.Convert(context.Background(), []byte(petState), convert.Options{
		Project: "shop", Stack: "dev",
		Configuration: &config.Configuration{Source: &config.Source{Files: files, Dir: "root", Workspace: "default"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range result.Summary().Diagnostics {
		fmt.Println(d.Range, d.Code, d.Arguments)
	}
	// Output: main.tf:1 pending-changes [length]
}

// A failed conversion has a report too.
func Example_failure() {
	result, err := convert.Convert(context.Background(), []byte(`{"version": 4}`), convert.Options{Project: "shop", Stack: "dev"})
	fmt.Println(errors.Is(err, convert.ErrFailed), result.Report().Diagnostics[0].Code)
	// Output: true empty-state
}

func ExampleResult_Program() {
	result, err := convert.Convert(context.Background(), []byte(petState), convert.Options{
		Project: "shop", Stack: "dev", Language: convert.LanguageYAML, Naming: convert.NamingFlat, ProgramDir: "/src/shop",
	})
	if err != nil {
		log.Fatal(err)
	}
	storage, err := result.Storage(convert.Secrets{})
	if err != nil {
		log.Fatal(err)
	}
	program, err := result.Program(convert.Secrets{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(storage, bytes.Contains(program.Files["Pulumi.yaml"], []byte("RandomPet")))
	// Output: none true
}

func ExampleProgramOf() {
	var members []convert.Member
	for _, stack := range []string{"dev", "prod"} {
		result, err := convert.Convert(context.Background(), []byte(petState), convert.Options{
			Project: "shop", Stack: stack, Language: convert.LanguageTypeScript, ProgramDir: "/src/shop", SharesProgram: true,
		})
		if err != nil {
			log.Fatal(err)
		}
		members = append(members, convert.Member{Result: result})
	}
	programs, err := convert.ProgramOf(members...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(programs), bytes.Contains(programs[0].Files["index.ts"], []byte("new random.RandomPet")))
	// Output: 2 true
}
