package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set with -ldflags in a release build.
var release string

func getVersion() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(release, formatBuildVersion(info))
}

// formatBuildVersion returns the module version in info, or else the commit. info may be nil.
func formatBuildVersion(info *debug.BuildInfo) string {
	const unknown = "(unknown version: built without version control information)"
	if info == nil {
		return unknown
	}
	if info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	var commit, suffix string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			suffix = "+dirty"
		}
	}
	if commit == "" {
		return unknown
	}
	return fmt.Sprintf("%.12s%s", commit, suffix)
}

func (a *app) newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  tfstate2pulumi version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.stdout, "tfstate2pulumi", getVersion())
			return err
		},
	}
}
