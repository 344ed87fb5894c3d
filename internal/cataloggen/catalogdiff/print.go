package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// writeListing writes one line for each path, so that a line-based diff identifies the changed paths.
func writeListing(out *strings.Builder, o outline) {
	for _, path := range mergeSortedKeys(o, nil) {
		out.WriteString(path)
		for _, name := range mergeSortedKeys(o[path], nil) {
			fmt.Fprintf(out, " %s=%s", name, o[path][name])
		}
		out.WriteByte('\n')
	}
}

func writeDifference(out *strings.Builder, before, after outline) {
	for _, path := range mergeSortedKeys(before, after) {
		// Omit the descendants of an added or removed path.
		if dot := strings.LastIndex(path, "."); dot >= 0 && (before[path[:dot]] == nil || after[path[:dot]] == nil) {
			continue
		}
		changes := listChangedFields(before[path], after[path])
		switch {
		case before[path] == nil:
			fmt.Fprintf(out, "+ %s\n", path)
		case after[path] == nil:
			fmt.Fprintf(out, "- %s\n", path)
		case len(changes) > 0:
			fmt.Fprintf(out, "~ %s: %s\n", path, strings.Join(changes, "; "))
		}
	}
}

func listChangedFields(before, after fields) []string {
	var changes []string
	for _, name := range mergeSortedKeys(before, after) {
		was, is := cmp.Or(string(before[name]), "none"), cmp.Or(string(after[name]), "none")
		if was != is {
			changes = append(changes, name+" "+was+" -> "+is)
		}
	}
	return changes
}

// mergeSortedKeys returns the keys that are in either map.
func mergeSortedKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
