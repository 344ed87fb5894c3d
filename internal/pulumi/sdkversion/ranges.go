package sdkversion

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/blang/semver"
)

// Range is a set of versions.
type Range []versionInterval

// versionInterval is a contiguous set of versions. Each bound is inclusive unless it is marked open.
type versionInterval struct {
	from, to         semver.Version
	fromOpen, toOpen bool
}

var (
	maxVersion = semver.Version{Major: math.MaxUint64}
	anyVersion = Range{{to: maxVersion}}
)

func newExactRange(v semver.Version) Range   { return Range{{from: v, to: v}} }
func newAtLeastRange(v semver.Version) Range { return Range{{from: v, to: maxVersion}} }
func newGreaterThanRange(v semver.Version) Range {
	return Range{{from: v, fromOpen: true, to: maxVersion}}
}
func newAtMostRange(v semver.Version) Range   { return Range{{to: v}} }
func newLessThanRange(v semver.Version) Range { return Range{{to: v, toOpen: true}} }

// incrementVersion returns the lowest version above v that differs from v in its first parts components.
func incrementVersion(v semver.Version, parts int) semver.Version {
	switch parts {
	case 0:
		return maxVersion
	case 1:
		return semver.Version{Major: v.Major + 1}
	case 2:
		return semver.Version{Major: v.Major, Minor: v.Minor + 1}
	}
	return semver.Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1}
}

// newPrefixRange returns the versions that are at least v and share its first parts components.
func newPrefixRange(v semver.Version, parts int) Range {
	return Range{{from: v, to: incrementVersion(v, parts), toOpen: true}}
}

func (r Range) intersect(other Range) (both Range) {
	for _, a := range r {
		for _, b := range other {
			s := a
			if b.from.GT(s.from) || b.from.EQ(s.from) && b.fromOpen {
				s.from, s.fromOpen = b.from, b.fromOpen
			}
			if b.to.LT(s.to) || b.to.EQ(s.to) && b.toOpen {
				s.to, s.toOpen = b.to, b.toOpen
			}
			if s.from.LT(s.to) || s.from.EQ(s.to) && !s.fromOpen && !s.toOpen {
				both = append(both, s)
			}
		}
	}
	return both
}

func (r Range) containsVersion(v semver.Version) bool { return len(r.intersect(newExactRange(v))) > 0 }

func (r Range) isExact() bool {
	return !slices.ContainsFunc(r, func(s versionInterval) bool { return s.from.NE(r[0].from) || s.to.NE(r[0].from) })
}

func (r Range) getMinVersion() semver.Version {
	s := slices.MinFunc(r, func(a, b versionInterval) int { return a.from.Compare(b.from) })
	if s.fromOpen {
		return incrementVersion(s.from, 3)
	}
	return s.from
}

// HasOneMajor reports whether all of the versions have the same major number.
func (r Range) HasOneMajor() bool {
	return len(r.intersect(newAtLeastRange(incrementVersion(r.getMinVersion(), 1)))) == 0
}

// StartsInSameMajor reports whether the lowest version in r has the same major number as the version text.
func (r Range) StartsInSameMajor(text string) bool {
	version, parts := parseVersion(text)
	return parts > 0 && r.getMinVersion().Major == version.Major
}

// SelectVersion returns preferred if r contains it, and otherwise the lowest version in r.
func (r Range) SelectVersion(preferred string) string {
	if version, parts := parseVersion(preferred); parts > 0 && r.containsVersion(version) {
		return version.String()
	}
	return r.getMinVersion().String()
}

var (
	versionPattern = regexp.MustCompile(`^v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?(.*)$`)
	// pythonPrerelease matches Pulumi's prerelease format for Python: 1.2.0a17 is 1.2.0-alpha.17.
	pythonPrerelease = regexp.MustCompile(`^(a|b|rc)(\d+)`)
	prereleaseNames  = map[string]string{"a": "alpha", "b": "beta", "rc": "rc"}
)

// parseVersion parses a version that may be partial, such as 7 or 7.1.x. parts is the number of numeric components.
func parseVersion(text string) (v semver.Version, parts int) {
	match := versionPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return v, 0
	}
	for i, number := range []*uint64{&v.Major, &v.Minor, &v.Patch} {
		if parsed, err := strconv.ParseUint(match[i+1], 10, 64); err == nil {
			*number, parts = parsed, i+1
		}
	}
	suffix := match[4]
	if python := pythonPrerelease.FindStringSubmatch(suffix); python != nil {
		suffix = "-" + prereleaseNames[python[1]] + "." + python[2]
	}
	if whole, err := semver.Parse(v.String() + suffix); err == nil {
		v = whole
	}
	return v, parts
}

// dialect specifies how to interpret a version with fewer than three components.
type dialect bool

const (
	// npmDialect interprets 7.1 as 7.1.x.
	npmDialect dialect = true
	// pythonDialect interprets 7.1 as 7.1.0, as Poetry also does.
	pythonDialect dialect = false
)

var (
	comparison  = regexp.MustCompile(`([~^<>=!]*)\s*([^\s,~^<>=!]+)`)
	hyphenRange = regexp.MustCompile(`(\S+)\s+-\s+(\S+)`)
)

// parseRange parses constraints, with || between alternatives. An unparsable constraint, such as a tag or a URL, allows any version.
func parseRange(text string, d dialect) (all Range) {
	for alternative := range strings.SplitSeq(text, "||") {
		versions := anyVersion
		for _, match := range comparison.FindAllStringSubmatch(hyphenRange.ReplaceAllString(alternative, ">=$1 <=$2"), -1) {
			versions = versions.intersect(parseConstraint(match[1], match[2], d))
		}
		all = append(all, versions...)
	}
	if all == nil {
		return anyVersion
	}
	return all
}

func parseConstraint(operator, text string, d dialect) Range {
	v, parts := parseVersion(text)
	if parts == 0 {
		return anyVersion
	}
	equal, greater, notGreater := newExactRange(v), newGreaterThanRange(v), newAtMostRange(v)
	if parts < 3 && (d == npmDialect || strings.ContainsAny(text, "*+")) {
		equal, greater, notGreater = newPrefixRange(v, parts), newAtLeastRange(incrementVersion(v, parts)), newLessThanRange(incrementVersion(v, parts))
	}
	switch operator {
	case "", "=", "==", "===":
		return equal
	case "!=":
		return slices.Concat(newLessThanRange(v), greater)
	case ">":
		return greater
	case ">=":
		return newAtLeastRange(v)
	case "<":
		return newLessThanRange(v)
	case "<=":
		return notGreater
	case "~", "~>":
		return newPrefixRange(v, min(parts, 2))
	case "~=":
		return newPrefixRange(v, parts-1)
	case "^":
		// A caret range permits no change to the first nonzero version component.
		first := slices.IndexFunc([]uint64{v.Major, v.Minor, 1}, func(n uint64) bool { return n > 0 })
		return newPrefixRange(v, min(parts, first+1))
	}
	return anyVersion
}

var interval = regexp.MustCompile(`^([\[(\]])([^,]*),([^,]*)([\])\[])$`)

// parseInterval reads the versions of NuGet, Maven and Gradle: 7.1.0, 7.*, 7.+, [7.1.0] or [7.0,8.0).
// NuGet treats a bare version as a minimum, but resolves it to exactly that version.
func parseInterval(text string) Range {
	text = strings.TrimSpace(text)
	match := interval.FindStringSubmatch(text)
	if match == nil {
		return parseConstraint("", strings.Trim(text, "[]"), pythonDialect)
	}
	from, to := ">", "<"
	if match[1] == "[" {
		from = ">="
	}
	if match[4] == "]" {
		to = "<="
	}
	if versions := parseConstraint(from, match[2], pythonDialect).intersect(parseConstraint(to, match[3], pythonDialect)); versions != nil {
		return versions
	}
	return anyVersion
}
