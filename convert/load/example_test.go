package load_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"path"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
)

// This writes the same bytes as `tfstate2pulumi convert DIR --project edge --stack dev --show-secrets`.
func Example() {
	ctx := context.Background()
	in, err := load.Load(ctx, load.Request{
		Source:      load.Source{Location: "../../golden/estates/edge"},
		Options:     convert.Options{Project: "edge", Stack: "dev"},
		ShowSecrets: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	result, err := convert.Convert(ctx, in.State, in.Options)
	if err != nil {
		log.Fatal(err)
	}
	var checkpoint bytes.Buffer
	if err := result.WriteCheckpoint(ctx, &checkpoint, in.SecretsFor(result)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Report().Outcome)
	// Output: complete
}

func ExampleLoader_Discover() {
	ctx := context.Background()
	loader, err := load.NewLoader()
	if err != nil {
		panic(err)
	}
	defer loader.Close()
	states, _, err := loader.Discover(ctx, load.Query{Location: "../../golden/estates/shop"})
	if err != nil {
		panic(err)
	}
	for _, state := range states {
		in, err := loader.Load(ctx, load.Request{
			Source: state.Source, Config: state.Config,
			Options: convert.Options{Project: path.Base(state.Folder), Stack: state.Workspace},
		})
		if err != nil {
			panic(err)
		}
		fmt.Println(in.Options.Project, in.Options.Stack)
	}
	// Output:
	// app dev
	// app prod
	// platform dev
	// platform prod
}

func ExampleInput_Reads() {
	ctx := context.Background()
	in, err := load.Load(ctx, load.Request{
		Source:  load.Source{Location: "../../golden/estates/shop/app", Workspace: "dev"},
		Options: convert.Options{Project: "app", Stack: "dev"},
	})
	if err != nil {
		log.Fatal(err)
	}
	readProducers := in.Options.Configuration.Producers
	in.Options.Configuration.Producers = func(ctx context.Context, remotes []config.RemoteState) config.Upstream {
		for _, read := range in.Reads(remotes) {
			fmt.Println(read.Through)
		}
		return readProducers(ctx, remotes)
	}
	if _, err := convert.Convert(ctx, in.State, in.Options); err != nil {
		log.Fatal(err)
	}
	// Output: data.terraform_remote_state.platform
}
