package symbolic

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// Facts contains the block metadata of a root module and its child modules.
type Facts struct {
	// Modules is keyed by address without instance keys, such as "module.net.module.subnets".
	Modules map[string]ModuleCall
	// Resources is keyed by address without instance keys, such as "module.net.aws_vpc.main". It is nil if no files were read.
	Resources map[string]Lifecycle
	// Forgotten contains the resource and module addresses, without instance keys, that a removed block retains instead of destroying.
	Forgotten    map[string]bool
	Ranges       BlockRanges
	Providers    []ProviderBlock
	RemoteStates []config.RemoteState
	// Diagnostics are the warnings from reading the configuration files.
	Diagnostics diag.List
}

// IsForgotten reports whether f.Forgotten contains the resource of instance or an enclosing module.
func (f *Facts) IsForgotten(instance addr.Instance) bool {
	if len(f.Forgotten) == 0 {
		return false
	}
	for module := instance.Module; module != nil; module = module.Parent {
		if f.Forgotten[module.Call()] {
			return true
		}
	}
	return f.Forgotten[instance.FormatResource()]
}

// ModuleCall is a module block.
type ModuleCall struct {
	// Version is the installed version of a registry module.
	Source, Version string
	// Siblings are the labels of the calling module's variables, locals, data sources and resources.
	// PrecedingCalls are the labels of the module blocks that it declares before this one.
	Siblings, PrecedingCalls []string
}

// Lifecycle is a resource's lifecycle block.
type Lifecycle struct {
	// IgnoreChanges are paths of attribute names, keys and indexes.
	IgnoreChanges                                  [][]string
	IgnoreAll, PreventDestroy, CreateBeforeDestroy bool
	// SkipDestroy is set by destroy = false.
	SkipDestroy bool
}

// ProviderBlock is a provider block.
type ProviderBlock struct {
	// Module is the address of the block's module, without keys. It is empty for the root.
	Module string
	// Name is the block's label, and Source the provider's source address.
	Name, Source, Alias string
	// Key is one for_each key in address syntax, such as ["east"]. If it is empty, the block applies to every key.
	Key string
	// Settings are the successfully evaluated arguments and nested blocks, as JSON. Nested blocks are lists.
	Settings map[string]string
	// Variables are the root variables that each entry of Settings depends on.
	Variables map[string][]string
	// Unevaluated names the other settings.
	Unevaluated []string
	// Origins is an Object of all the settings.
	Origins Value
}

// Outline lists the declarations of one module instance.
type Outline struct {
	// Variables are those that the module block passes, or all of the root's. Only the root has Locals.
	Variables, Locals, Outputs []NamedValue
	// Blocks are the resource and module blocks, in source order.
	Blocks []Block
}

// Block is a resource or a module block.
type Block struct {
	// Address is relative to the block's module, such as "aws_vpc.main" or "module.net".
	Address string
	// ExpansionVariables are the root variables that determine the block's instance keys.
	ExpansionVariables []string
}

// NamedValue is a variable, a local value or an output.
type NamedValue struct {
	Name, Description string
	Value             Value
}
