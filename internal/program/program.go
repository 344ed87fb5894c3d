// Package program writes a Pulumi project that declares converted stacks.
//
// Package declare lists each stack's declarations, package fold merges them into one program, and a printer renders it in the target language.
package program

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/fold"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/python"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/typescript"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/yamlcode"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// ErrNotShared reports stacks that one program cannot declare.
var ErrNotShared = errors.New("the stacks cannot share a program")

// Language is a target language of generated programs.
type Language struct {
	// IsFlat is set if the language has no components, loops or conditions.
	IsFlat bool
	write  func(*project.Project, *model.Program)
}

// Languages is keyed by the runtime name in Pulumi.yaml.
var Languages = map[string]Language{
	"yaml":   {IsFlat: true, write: yamlcode.Write},
	"nodejs": {write: typescript.Write},
	"python": {write: python.Write},
}

// StackInput is one converted stack for Generate to declare.
type StackInput struct {
	declare.Input
	File project.StackConfig
	// Targets are the providers' packages. Types lists the stack's Terraform types by package name, with "" for an unknown type.
	Targets []*target.Target
	Types   map[string][]string
}

// Generate returns the project that declares stacks, and the diagnostics of each stack.
func Generate(name string, language Language, stacks []StackInput) (*project.Project, []diag.List, error) {
	var packages []project.Package
	declared, files, diags := make([]*model.Stack, len(stacks)), make([]*project.StackConfig, len(stacks)), make([]diag.List, len(stacks))
	for i, stack := range stacks {
		declared[i], diags[i] = declare.Stack(stack.Input, language.IsFlat)
		files[i] = &stack.File
		for _, t := range stack.Targets {
			p := buildPackage(*t, stacks)
			switch known := slices.IndexFunc(packages, func(other project.Package) bool { return other.Name == p.Name }); {
			case known < 0:
				packages = append(packages, p)
			case i > 0 && !reflect.DeepEqual(packages[known], p):
				return nil, nil, fmt.Errorf("%w: they have different versions of the package %s", ErrNotShared, p.Name)
			}
		}
	}
	program, err := fold.Program(declared, language.IsFlat)
	switch {
	case err != nil && len(stacks) > 1:
		return nil, nil, fmt.Errorf("%w: %w", ErrNotShared, err)
	case err != nil:
		return nil, nil, fmt.Errorf("%w. Please report this, and use --language yaml meanwhile", err)
	}
	p := project.New(name, packages, files)
	language.write(p, program)
	return p, diags, p.Err
}

// buildPackage limits a dynamic bridge package to the types in use, since generating a full provider schema can take minutes at every preview.
func buildPackage(t target.Target, stacks []StackInput) project.Package {
	p := project.Package{Name: t.Name, Version: t.Version, DownloadURL: t.DownloadURL}
	if !t.IsDynamic() {
		return p
	}
	var types []string
	for _, stack := range stacks {
		types = append(types, stack.Types[t.Name]...)
	}
	if slices.Sort(types); t.Include == "" && t.Exclude == "" && !slices.Contains(types, "") {
		t.Include = strings.Join(slices.Compact(types), ",")
	}
	p.Plugin, p.PluginVersion, p.Parameter, p.Arguments = graph.DynamicBridgePlugin, t.BridgeVersion, t.EncodeParameter(), t.BuildPackageArguments()
	return p
}
