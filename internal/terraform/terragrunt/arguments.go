package terragrunt

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// getEnvVariable returns the value that extra_arguments sets for the variable name, for the first of commands that has one.
// A render does not preserve the order of the blocks, so conflicting values are an error.
func (r *renderedConfig) getEnvVariable(name string, commands ...string) (string, error) {
	for _, command := range commands {
		var value string
		for _, block := range r.Terraform.ExtraArguments {
			set := block.EnvVars.GetString(name)
			if set == "" || !slices.Contains(block.Commands, command) {
				continue
			}
			if value != "" && value != set {
				return "", fmt.Errorf("two extra_arguments blocks set %s to different values", name)
			}
			value = set
		}
		if value != "" {
			return value, nil
		}
	}
	return "", nil
}

var (
	shellWord   = regexp.MustCompile(`(?:[^\s"']+|"[^"]*"|'[^']*')+`)
	shellQuotes = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// getEnvArguments returns the arguments that TF_CLI_ARGS_<command> and TF_CLI_ARGS add to command, in OpenTofu's order.
func (r *renderedConfig) getEnvArguments(command string) ([]string, error) {
	var arguments []string
	for _, name := range []string{"TF_CLI_ARGS_" + command, "TF_CLI_ARGS"} {
		// The init that an apply starts inherits the apply's environment.
		text, err := r.getEnvVariable(name, command, "apply")
		if err != nil {
			return nil, err
		}
		for _, word := range shellWord.FindAllString(cmp.Or(text, os.Getenv(name)), -1) {
			arguments = append(arguments, shellQuotes.ReplaceAllString(word, "$1$2"))
		}
	}
	return arguments, nil
}

// listFlagValues returns the values of flag, which may have one or two dashes. A value follows "=" or is the next argument.
func listFlagValues(arguments []string, flag string) (values []string) {
	for i, argument := range arguments {
		name, value, hasValue := strings.Cut(argument, "=")
		switch {
		case name != "-"+flag && name != "--"+flag:
		case hasValue:
			values = append(values, value)
		case i+1 < len(arguments):
			values = append(values, arguments[i+1])
		}
	}
	return values
}

// parseBackendArguments returns the settings of the -backend-config flags in arguments.
func (r *renderedConfig) parseBackendArguments(dir string, arguments []string) (location.Settings, error) {
	all := location.Settings{}
	for _, argument := range listFlagValues(arguments, "backend-config") {
		name, value, isPair := strings.Cut(argument, "=")
		name = strings.TrimSpace(name)
		var settings location.Settings
		var err error
		switch {
		case argument == "":
		case !isPair:
			settings, err = r.readBackendFile(dir, argument)
		case strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") && name != "credentials":
			// OpenTofu parses only the values of non-string settings, and credentials is a string that contains JSON.
			settings, err = parseSettings("the -backend-config argument "+name, []byte(name+" = "+value))
		default:
			settings = location.Settings{name: value}
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(all, settings)
	}
	return all, nil
}

// readBackendFile reads the -backend-config file name. As in Terragrunt's working directory,
// a generated file takes precedence over the unit's file, and that over the module's.
func (r *renderedConfig) readBackendFile(dir, name string) (location.Settings, error) {
	text, isGenerated := r.listGeneratedFiles()[strings.TrimPrefix(name, "./")]
	if isGenerated {
		return parseSettings(name, []byte(text))
	}
	path := location.ResolvePath(dir, name)
	if !fileio.IsFile(path) {
		path = location.ResolvePath(cmp.Or(r.findLocalModuleDir(dir), dir), name)
	}
	data, err := fileio.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the -backend-config file is required, but %w", err)
	}
	return parseSettings(path, data)
}

func parseSettings(name string, text []byte) (location.Settings, error) {
	file, diags := module.Parse(name, text)
	literals, complete := extractLiterals(file.Body)
	if diags.HasErrors() || !complete {
		// The parser's own message could quote a credential.
		return nil, fmt.Errorf("%s must contain only constant NAME = VALUE settings", name)
	}
	return literals, nil
}

// collectExtraBackendSettings merges the -backend-config settings of all extra_arguments blocks.
func (r *renderedConfig) collectExtraBackendSettings(dir string) (location.Settings, error) {
	all := location.Settings{}
	for _, label := range slices.Sorted(maps.Keys(r.Terraform.ExtraArguments)) {
		block := r.Terraform.ExtraArguments[label]
		if !slices.Contains(block.Commands, "init") {
			continue
		}
		settings, err := r.parseBackendArguments(dir, block.Arguments)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			earlier, isSet := all[name]
			if isSet && fmt.Sprint(earlier) != fmt.Sprint(settings[name]) {
				return nil, fmt.Errorf("two extra_arguments blocks set the backend's %s to different values", name)
			}
		}
		maps.Copy(all, settings)
	}
	return all, nil
}

// configureBackend merges into b.Config the settings that Terragrunt passes to init, in ascending precedence.
func (r *renderedConfig) configureBackend(b backend.Backend) error {
	arguments, err := r.getEnvArguments("init")
	if err != nil {
		return err
	}
	fromEnvironment, err := r.parseBackendArguments(b.Dir, arguments)
	if err != nil {
		return err
	}
	extra, err := r.collectExtraBackendSettings(b.Dir)
	if err != nil {
		return err
	}
	layers := []location.Settings{fromEnvironment, extra}
	switch {
	case r.RemoteState == nil:
	case r.RemoteState.Generate != nil:
		layers = []location.Settings{r.RemoteState.Config, fromEnvironment, extra}
	default:
		// Without generate, Terragrunt passes remote_state as -backend-config arguments too.
		layers = []location.Settings{fromEnvironment, r.RemoteState.Config, extra}
	}
	for _, layer := range layers {
		maps.Copy(b.Config, layer)
	}
	return r.applyFallbackVariables(b)
}

func (r *renderedConfig) applyFallbackVariables(b backend.Backend) error {
	for _, setting := range slices.Sorted(maps.Keys(b.GetFallbackVariables())) {
		for _, name := range b.GetFallbackVariables()[setting] {
			if b.Config.GetString(setting) != "" {
				break
			}
			value, err := r.getEnvVariable(name, "apply", "init")
			if err != nil {
				return err
			}
			if value != "" {
				b.Config[setting] = value
			}
		}
	}
	return nil
}

// hasStateFlag reports whether an apply receives -state or -state-out, which override a local backend.
func (r *renderedConfig) hasStateFlag() bool {
	// configureBackend has already reported conflicting variables.
	arguments, _ := r.getEnvArguments("apply")
	for _, block := range r.Terraform.ExtraArguments {
		if slices.Contains(block.Commands, "apply") {
			arguments = append(arguments, block.Arguments...)
		}
	}
	return listFlagValues(arguments, "state") != nil || listFlagValues(arguments, "state-out") != nil
}
