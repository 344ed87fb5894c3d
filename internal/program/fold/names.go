package fold

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// words cuts a name at what is no letter or digit of ASCII, and before a capital that follows a small letter.
func words(name string) []string {
	var text strings.Builder
	previous := ' '
	for _, r := range name {
		switch {
		case r > unicode.MaxASCII || !isWordRune(r):
			r = ' '
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			text.WriteByte(' ')
		}
		text.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Fields(text.String())
}

func snake(name string) string { return strings.Join(words(name), "_") }

// withPrefix joins two names, without saying a word twice where they meet.
func withPrefix(prefix, name string) string {
	first, second := words(prefix), words(name)
	for shared := min(len(first), len(second)); shared > 0; shared-- {
		if slices.Equal(first[len(first)-shared:], second[:shared]) {
			second = second[shared:]
			break
		}
	}
	return strings.Join(append(first, second...), "_")
}

// nameBlocks names each block for its label. Where that says nothing, or others have it too, the type joins it.
func nameBlocks(s *scope, flat bool) {
	blocks := s.blocks
	groups, blocksOf := map[string]int{}, map[*group]int{}
	for _, b := range blocks {
		if blocksOf[b.group]++; blocksOf[b.group] == 1 {
			groups[snake(b.Label)]++
		}
	}
	for _, b := range blocks {
		// Inside S3Bucket, an s3_bucket_versioning is the versioning.
		label, noun := snake(b.Label), strings.TrimPrefix(b.Noun, s.Name+"_")
		switch {
		case flat:
			b.Name = b.members[0].Name
			continue
		case label == "" || label == "this":
			b.Name = cmp.Or(noun, label, "module")
		case groups[label] > 1 || b.Role == model.Provider, b.Loop != nil && noun != "" && model.Singular(label) == label && !strings.Contains(noun, label):
			b.Name = withPrefix(label, noun)
		default:
			b.Name = label
		}
		if b.Loop != nil {
			b.Name = model.Plural(b.Name)
		} else if blocksOf[b.group] > 1 {
			b.Name = snake(b.Name + "_" + b.members[0].Key.Text())
		}
	}
}

// one returns a name for one of the block's instances.
func (b *block) one() string {
	if b.Loop == nil {
		return b.Name
	}
	return model.Singular(b.Name)
}

// baseName is the end of a path: its last name, with the one before it if that alone says too little.
func baseName(path []string) string {
	name := ""
	for i := len(path) - 1; i >= 0; i-- {
		name = withPrefix(path[i], name)
		isVague := strings.Trim(path[i], "0123456789") == "" || i > 0 && len(words(name)) == 1
		if !isVague {
			break
		}
	}
	return cmp.Or(name, "value")
}

// nameParams gives each hole the shortest name that no other wants.
func nameParams(holes []*hole, taken map[string]bool) {
	proposals := make([][]string, len(holes))
	wanted := map[string]int{}
	for i, h := range holes {
		proposals[i] = h.proposals()
		for _, name := range slices.Compact(slices.Clone(proposals[i])) {
			wanted[squeezed(name)]++
		}
	}
	for _, isNamed := range []bool{true, false} {
		for i, h := range holes {
			if h.isNamed != isNamed {
				continue
			}
			chosen := slices.IndexFunc(proposals[i], func(name string) bool { return wanted[squeezed(name)] == 1 })
			if chosen < 0 {
				chosen = len(proposals[i]) - 1
			}
			h.Name = proposals[i][chosen]
			for n := 2; taken[squeezed(h.Name)]; n++ {
				h.Name = proposals[i][chosen] + "_" + strconv.Itoa(n)
			}
			taken[squeezed(h.Name)] = true
		}
	}
}

// squeezed is the same for names that some language spells alike.
func squeezed(name string) string { return strings.Join(words(name), "") }

func (h *hole) proposals() []string {
	if h.isNamed {
		isVerbatim := h.Kind == model.StackSetting && strings.Trim(strings.ToLower(h.Name), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
		if isVerbatim {
			return []string{h.Name}
		}
		return []string{cmp.Or(snake(h.Name), "value")}
	}
	base, whole := baseName(h.path), cmp.Or(snake(strings.Join(h.path, "_")), "value")
	if !unicode.IsLetter(rune(base[0])) {
		base, whole = "value_"+base, "value_"+whole
	}
	if h.owner == nil || h.Kind == model.Item {
		return []string{base, whole}
	}
	owner := h.owner.one()
	qualified := []string{withPrefix(owner, base), withPrefix(owner, whole)}
	// A setting of the whole stack must say what it is for.
	if h.Kind == model.StackSetting && !h.isShared {
		return qualified
	}
	return append([]string{base}, qualified...)
}

// nameByPlace names each hole that has no name for the resource and the properties in which it stands.
func nameByPlace(holes []*hole) {
	for _, h := range holes {
		owner := "output"
		if h.owner != nil {
			owner = h.owner.Name
		}
		if !h.isNamed {
			h.Name = strings.Join(append([]string{owner}, h.path...), "-")
		}
	}
}
