package pipeline

import (
	"context"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
)

// MissingPlugin is a plugin that is not installed, and the stacks that are to be converted with its mapping.
type MissingPlugin struct {
	report.Plugin
	Stacks []string
}

func listMissingPlugins(stacks []*StackPlan, imported map[batch.Name]bool) (missing []MissingPlugin) {
	for _, s := range stacks {
		if imported[s.Name] {
			continue
		}
		for _, plugin := range s.Converted.MissingPlugins {
			index := slices.IndexFunc(missing, func(m MissingPlugin) bool { return m.Plugin == plugin })
			if index < 0 {
				index, missing = len(missing), append(missing, MissingPlugin{Plugin: plugin})
			}
			missing[index].Stacks = append(missing[index].Stacks, s.String())
		}
	}
	return missing
}

// InstallPlugins installs the plan's plugins, and returns the plan of a new conversion, which uses their mappings.
// It passes each failed download to reportFailure and continues: a stack that needs the plugin fails a later step.
func (m *Migration) InstallPlugins(ctx context.Context, manifest *batch.Manifest, plan *Plan, reportFailure func(error)) (*Plan, error) {
	if len(plan.Plugins) == 0 {
		return plan, nil
	}
	for _, missing := range plan.Plugins {
		if err := m.Tools.InstallPlugin(ctx, missing.Plugin); err != nil && ctx.Err() == nil {
			reportFailure(err)
		}
	}
	return m.PreparePlan(ctx, manifest)
}
