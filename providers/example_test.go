package providers_test

import (
	"fmt"
	"log"

	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

func ExampleBuiltin() {
	for _, mapping := range providers.Builtin() {
		if pet, err := mapping.Describe("random_pet", false); err == nil {
			fmt.Println(pet.Token)
		}
	}
	// Output: random:index/randomPet:RandomPet
}

func ExampleParse() {
	// The output of `tofu providers schema -json`.
	mappings, err := providers.Parse([]byte(`{"provider_schemas": {"example.com/acme/acme": {"resource_schemas": {
		"acme_server": {"block": {"attributes": {"dns_name": {"type": ["list", "string"], "required": true}}}}
	}}}}`))
	if err != nil {
		log.Fatal(err)
	}
	server, err := mappings[0].Describe("acme_server", true)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Token, server.Fields[0].Property)
	// Output: acme:index/server:Server dnsNames
}
