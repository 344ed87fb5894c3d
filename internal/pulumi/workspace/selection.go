package workspace

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // Pulumi names a file by this hash
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

// PlaceholderOrg owns every stack of a backend that has no organizations.
const PlaceholderOrg = "organization"

// Name is a stack name. Org and Project are empty if they were omitted.
type Name struct{ Org, Project, Stack string }

// ParseStackName parses STACK, ORG/STACK or ORG/PROJECT/STACK. Any other text is returned in Stack, where it fails later validation.
func ParseStackName(text string) Name {
	parts := strings.Split(text, "/")
	if len(parts) == 1 || len(parts) > 3 || slices.Contains(parts, "") {
		return Name{Stack: text}
	}
	name := Name{Stack: parts[len(parts)-1]}
	if parts[0] != PlaceholderOrg {
		name.Org = parts[0]
	}
	if len(parts) == 3 {
		name.Project = parts[1]
	}
	return name
}

// String returns the parts that are known, with slashes between them.
func (n Name) String() string { return path.Join(n.Org, n.Project, n.Stack) }

// ResolveStackName parses text as a stack name, or returns the default stack if text is empty.
func (p *Project) ResolveStackName(text string) (Name, error) {
	if text == "" {
		return p.GetDefaultStack()
	}
	return ParseStackName(text), nil
}

// GetDefaultStack returns the stack in PULUMI_STACK, else the selected one, else the only one that has a file.
func (p *Project) GetDefaultStack() (Name, error) {
	if chosen := p.listSelectedStacks(p.ResolveBackend()); len(chosen) > 0 {
		return chosen[0], nil
	}
	// A selection on another backend still identifies the stack name, but not the organization.
	var stacks []string
	for selected := range maps.Values(p.readSelections()) {
		stacks = append(stacks, ParseStackName(selected).Stack)
	}
	stacks = slices.Compact(slices.Sorted(slices.Values(stacks)))
	if len(stacks) != 1 {
		stacks = p.listStacksWithFiles()
	}
	if len(stacks) != 1 {
		return Name{}, fmt.Errorf("the project in %s has no selected stack, and %d stack files. Specify the stack with --stack",
			p.Dir, len(stacks))
	}
	return Name{Stack: stacks[0]}, nil
}

func (p *Project) listStacksWithFiles() []string {
	// An unreadable directory is treated as empty.
	entries, _ := os.ReadDir(filepath.Dir(p.getStackFilePath("")))
	var stacks []string
	for _, entry := range entries {
		rest, isPulumi := strings.CutPrefix(entry.Name(), "Pulumi.")
		if stack, found := strings.CutSuffix(rest, filepath.Ext(p.file)); isPulumi && found && !strings.HasSuffix(stack, ".deploy") {
			stacks = append(stacks, stack)
		}
	}
	return stacks
}

// GetSelectedOrg returns the organization of stack if it is the selected stack, and otherwise "".
func (p *Project) GetSelectedOrg(stack string) string {
	if org, isFromOtherStack := p.FindSelectedOrg(p.ResolveBackend(), stack); !isFromOtherStack {
		return org
	}
	return ""
}

// FindSelectedOrg returns the organization of the stack that is selected on backend, and whether that stack differs from stack.
func (p *Project) FindSelectedOrg(backend Backend, stack string) (org string, isFromOtherStack bool) {
	for _, chosen := range p.listSelectedStacks(backend) {
		if chosen.Org != "" && chosen.Stack == stack && cmp.Or(chosen.Project, p.Name) == p.Name {
			return chosen.Org, false
		}
		org = cmp.Or(org, chosen.Org)
	}
	return org, org != ""
}

// listSelectedStacks returns the stack in PULUMI_STACK and the one that is selected on a backend, in Pulumi's order.
func (p *Project) listSelectedStacks(backend Backend) []Name {
	var chosen []Name
	if text := os.Getenv("PULUMI_STACK"); text != "" {
		chosen = append(chosen, ParseStackName(text))
	}
	backend = cmp.Or(backend, PulumiCloud)
	selections := p.readSelections()
	for url, selected := range selections {
		if backend.equalsURL(url) && selected != "" {
			return append(chosen, ParseStackName(selected))
		}
	}
	if selected := ParseStackName(selections[""]); selected.Stack != "" && (backend.IsService() || selected.Org == "") {
		chosen = append(chosen, selected)
	}
	return chosen
}

// readSelections returns the result of `pulumi stack select` by backend URL. Older releases store one selection, which has the key "".
func (p *Project) readSelections() map[string]string {
	file, _ := filepath.Abs(p.file)
	resolved, _ := filepath.EvalSymlinks(file)
	selections := map[string]string{}
	for _, name := range []string{resolved, file} {
		hash := sha1.Sum([]byte(name)) //nolint:gosec // Pulumi names the file by this hash
		settingsFile, _ := sdk.GetPulumiPath(sdk.WorkspaceDir, fmt.Sprintf("%s-%x-%s", p.Name, hash, sdk.WorkspaceFile))
		var settings struct {
			Stack  string            `json:"stack"`
			Stacks map[string]string `json:"stacks"`
		}
		if data, err := os.ReadFile(settingsFile); err != nil || json.Unmarshal(data, &settings) != nil {
			continue
		}
		maps.Copy(selections, settings.Stacks)
		if settings.Stack != "" {
			selections[""] = settings.Stack
		}
	}
	return selections
}
