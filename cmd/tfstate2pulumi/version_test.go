package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestFormatBuildVersionPrefersModuleVersionToCommit(t *testing.T) {
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123"}
	modified := debug.BuildSetting{Key: "vcs.modified", Value: "true"}
	for expected, info := range map[string]*debug.BuildInfo{
		"v1.2.3":             {Main: debug.Module{Version: "v1.2.3"}, Settings: []debug.BuildSetting{revision}},
		"0123456789ab":       {Main: debug.Module{Version: "(devel)"}, Settings: []debug.BuildSetting{revision}},
		"0123456789ab+dirty": {Settings: []debug.BuildSetting{revision, modified}},
	} {
		if actual := formatBuildVersion(info); actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
	if actual := formatBuildVersion(nil); !strings.Contains(actual, "unknown version") {
		t.Errorf("got %q without build information", actual)
	}
}
