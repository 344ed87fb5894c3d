package importer

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// providerSetting is a key of the stack's configuration, such as "aws:profile", and the name of the provider input that it sets.
type providerSetting struct {
	key, name string
	isSecret  bool
}

// StoreProviderSettings runs only the last step of Import, for a stack that is already imported.
func (im *Importer) StoreProviderSettings(ctx context.Context, dir string, name workspace.Name) (err error) {
	t := &task{Importer: im, Result: Result{Project: name.Project, Stack: name.Stack}}
	if t.destination, err = im.openDestination(ctx, dir, name); err != nil {
		return err
	}
	defer t.close()
	unlock, err := t.lockStack(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return t.storeProviderSettings(ctx)
}

// storeProviderSettings copies settings from the stack's configuration file to the default providers in its state, as the first update would.
// A refresh without --run-program, including that of `refresh: always`, configures providers from the state alone.
func (t *task) storeProviderSettings(ctx context.Context) error {
	file, err := t.project.LoadStack(t.Stack)
	if err != nil {
		return err
	}
	candidates := t.listCandidateSettings(file)
	if candidates == nil {
		return nil
	}
	stored, _, err := t.exportStack(ctx)
	if err != nil {
		return err
	}
	// The values are read first, to minimize the interval between the export and the import.
	values := map[string]string{}
	for _, r := range stored.Resources {
		for _, setting := range filterSettings(candidates, r) {
			if values[setting.key] = file.Config[setting.key]; !setting.isSecret {
				continue
			}
			if values[setting.key], err = t.stack.GetConfigValue(ctx, setting.key); err != nil {
				return err
			}
		}
	}
	if len(values) == 0 {
		return nil
	}
	if err := t.writeProviderSettings(ctx, file, candidates, values); err != nil {
		return fmt.Errorf("the provider settings of the stack's configuration cannot be stored in its state: %w", err)
	}
	return nil
}

// listCandidateSettings returns the secret keys, and for a project that always refreshes the plaintext keys too, outside the project's namespace.
func (t *task) listCandidateSettings(file workspace.StackFile) (settings []providerSetting) {
	keys := slices.Clone(file.SecretKeys)
	if t.project.AlwaysRefreshes {
		keys = append(keys, slices.Sorted(maps.Keys(file.Config))...)
	}
	for i, key := range keys {
		if namespace, name, _ := strings.Cut(key, ":"); namespace != t.Project && namespace != "pulumi" && name != "" && !finding.IsEngineInput(name) {
			settings = append(settings, providerSetting{key, name, i < len(file.SecretKeys)})
		}
	}
	return settings
}

// filterSettings returns the settings of the default provider r that it is missing, or stores as secrets.
// A stored plaintext value is never replaced: verify must see a difference in an account or a region.
func filterSettings(candidates []providerSetting, r *graph.Resource) []providerSetting {
	if !r.IsDefaultProvider() || r.Delete {
		return nil
	}
	inputs, prefix := r.Inputs.Parse(), strings.TrimPrefix(r.Type, graph.ProviderTypePrefix)+":"
	return slices.DeleteFunc(slices.Clone(candidates), func(setting providerSetting) bool {
		stored := inputs.GetMember(setting.name)
		return !strings.HasPrefix(setting.key, prefix) || stored != nil && (!setting.isSecret || !secretjson.IsEnvelope(stored))
	})
}

func (t *task) writeProviderSettings(ctx context.Context, file workspace.StackFile, candidates []providerSetting, values map[string]string) error {
	export, err := t.stack.ExportWithSecrets(ctx)
	if err != nil {
		return err
	}
	stored, err := checkpoint.Read(export, nil)
	if err != nil {
		return err
	}
	isChanged := false
	for _, r := range stored.Resources {
		for _, setting := range filterSettings(candidates, r) {
			if value := values[setting.key]; value != "" && value != secretjson.UnwrapSecret(r.Inputs.Parse().GetMember(setting.name)).Text() {
				r.Inputs, r.Outputs, isChanged = setMember(r.Inputs, setting, value), setMember(r.Outputs, setting, value), true
			}
		}
	}
	if !isChanged {
		return nil
	}
	// A stack on Pulumi Cloud names no secrets manager, in its state or its file, until its first update.
	if stored.Manager = cmp.Or(stored.Manager, file.Manager); stored.Manager == nil && t.stackLocation.Backend.IsService() {
		stored.Manager = t.stackLocation.NewServiceManager()
	}
	if err := t.requireServiceSecrets(stored, stored.Manager != nil && stored.Manager.Type == checkpoint.ServiceManagerType); err != nil {
		return err
	}
	var text bytes.Buffer
	if err := stored.Write(ctx, &text, nil); err != nil {
		return err
	}
	return t.stack.Import(ctx, text.Bytes())
}

// setMember returns a copy of object in which setting has the given value.
func setMember(object secretjson.Text, setting providerSetting, value string) secretjson.Text {
	var result secretjson.Object
	for _, member := range object.Parse().Elements() {
		if string(member.Name()) != setting.name {
			result.Add(string(member.Name()), secretjson.MarkEnvelopes(&member))
		}
	}
	encoded := secretjson.Text(jsontree.AppendString(nil, value))
	if setting.isSecret {
		encoded = secretjson.MarkSecret(encoded)
	}
	result.Add(setting.name, encoded)
	return result.Text()
}
