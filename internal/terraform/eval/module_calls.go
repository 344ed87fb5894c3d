package eval

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// moduleCall is a node of the module tree: a module block, or the root module.
type moduleCall struct {
	parent *moduleCall
	block  *module.Block
	// address has no instance keys.
	address         *addr.Module
	source, version string
	// module is nil if its files cannot be read.
	module *module.Module
	// path is the value of path.module.
	path     string
	children map[string]*moduleCall
	// templateScope has no instance keys, and represents all instances of the call.
	templateScope *scope
}

// loadModuleCalls recursively loads the modules that c calls.
func (e *Evaluation) loadModuleCalls(c *moduleCall) {
	e.allCalls = append(e.allCalls, c)
	if c.module == nil {
		return
	}
	c.children = map[string]*moduleCall{}
	for _, b := range c.module.ListBlocks("module") {
		if len(e.allCalls) > maxCalls {
			e.warnf(report.CodeModuleUnread, "", nil,
				"The configuration has more than %d module calls, so the remaining calls were not read. "+
					"Convert without the configuration.", maxCalls)
			return
		}
		name := b.Labels[0]
		child := &moduleCall{parent: c, block: b, address: c.address.NewChild(name, addr.Key{})}
		if err := e.resolveModuleSource(child); err != nil {
			e.warnf(report.CodeModuleUnread, child.address.Call(), nil, "The module was not read, because %v. Until it is read, resource inputs come "+
				"from the state, ignore_changes and provider settings are missing, and component types may be wrong.", err)
		}
		c.children[name] = child
		child.templateScope = c.templateScope.getChildScope(name, addr.Key{})
		e.loadModuleCalls(child)
	}
}

// resolveModuleSource locates and loads the module of c. Errors omit the source address, which may contain a token.
func (e *Evaluation) resolveModuleSource(c *moduleCall) error {
	caller := c.parent.templateScope
	source := caller.evalMetaArgument(c.block.Attributes["source"], nil, cty.String)
	if source == nil {
		return errors.New("the source argument cannot be evaluated: pass the variables that it references with --var-file")
	}
	c.source = source.toString()
	constraint := ""
	if given := caller.evalMetaArgument(c.block.Attributes["version"], nil, cty.String); given != nil {
		constraint = given.toString()
	}
	installed, isInstalled := e.tree.installed[formatManifestKey(c.address)]
	var dir string
	switch local := strings.ReplaceAll(c.source, `\`, "/"); {
	case strings.HasPrefix(local, "./") || strings.HasPrefix(local, "../"):
		dir, c.path = module.JoinPath(c.parent.module.Dir, local), path.Join(c.parent.path, local)
	case !isInstalled || !installed.MatchesSource(c.source, constraint):
		if pinned, err := version.NewSemver(strings.Trim(constraint, "= ")); err == nil {
			c.version = pinned.String()
		}
		return fmt.Errorf("the required module version is not installed: run `%s`", e.getInstallCommand())
	default:
		dir, c.path, c.version = module.JoinPath(e.files.Dir, installed.Dir), path.Clean(installed.Dir), installed.Version
	}
	return e.loadModule(c, dir, installed)
}

func (e *Evaluation) loadModule(c *moduleCall, dir string, installed module.InstalledModule) error {
	resolved, err := module.ResolveSymlinks(e.files.FS, dir)
	if err != nil {
		return fmt.Errorf("the module directory cannot be found (%w): check the source argument, and run `%s`", err, e.getInstallCommand())
	}
	switch {
	case installed.Dir != "" && (module.JoinPath(e.files.Dir, installed.Dir) == resolved || module.JoinPath(e.files.Dir, installed.Dir) == dir):
		c.path = path.Clean(installed.Dir)
	case resolved != dir:
		// `init` resolves the symbolic links in a local module's path.
		c.path = module.GetRelativePath(e.files.Dir, resolved)
	}
	for caller := c.parent; caller != nil; caller = caller.parent {
		if caller.module.Dir == resolved {
			return errors.New("the module calls itself: correct the source argument")
		}
	}
	if c.module, err = e.tree.reader.ReadModule(resolved); err != nil {
		return fmt.Errorf("the module directory cannot be loaded (%w): check the source argument, and run `%s`", err, e.getInstallCommand())
	}
	e.reportFileErrors(c.module)
	return nil
}

// getInstallCommand returns the command that installs the configuration's modules.
func (e *Evaluation) getInstallCommand() string {
	if e.tree.source.Terragrunt {
		return "terragrunt init"
	}
	return "tofu get"
}

func formatManifestKey(address *addr.Module) string {
	if address.Parent == nil {
		return address.Name
	}
	return formatManifestKey(address.Parent) + "." + address.Name
}

func (c *moduleCall) qualifyAddress(local string) string {
	if c.address == nil {
		return local
	}
	return c.address.Call() + "." + local
}
