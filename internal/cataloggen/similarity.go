package main

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// fingerprint is the set of a type's stemmed property names, two levels deep.
type fingerprint map[string]bool

func (f fingerprint) add(name string, members []string) {
	// SDKs omit these two from most classes.
	if name == "id" || name == "timeouts" {
		return
	}
	f[stemName(name)] = true
	for _, member := range members {
		f[stemName(name)+"."+stemName(member)] = true
	}
}

func computeTerraformFingerprint(t *schema.Type) fingerprint {
	f := fingerprint{}
	for _, a := range t.Attributes {
		var members []string
		for _, member := range a.UnwrapCollections().Attributes {
			members = append(members, member.Name)
		}
		f.add(a.Name, members)
	}
	return f
}

func computeClassFingerprint(class *Class) fingerprint {
	f := fingerprint{}
	for name, property := range class.Properties {
		var members []string
		if object := property.GetInnermost().Object; object != nil {
			for member := range object.Properties {
				members = append(members, member)
			}
		}
		f.add(name, members)
	}
	return f
}

// stemName maps most names and their plurals, in snake case or camel case, to the same stem.
func stemName(name string) string {
	return strings.TrimRight(normalizeName(name), "siey")
}

func normalizeName(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

// fingerprintIndex compares one fingerprint with those of all classes at once.
type fingerprintIndex struct {
	sizes         []int
	classesByName map[string][]int
}

func newFingerprintIndex(classes []*Class) fingerprintIndex {
	index := fingerprintIndex{classesByName: map[string][]int{}}
	for i, class := range classes {
		f := computeClassFingerprint(class)
		index.sizes = append(index.sizes, len(f))
		for name := range f {
			index.classesByName[name] = append(index.classesByName[name], i)
		}
	}
	return index
}

// computeOverlaps returns the Jaccard index of f with each class.
func (index fingerprintIndex) computeOverlaps(f fingerprint) []float64 {
	shared := make([]int, len(index.sizes))
	for name := range f {
		for _, i := range index.classesByName[name] {
			shared[i]++
		}
	}
	overlaps := make([]float64, len(shared))
	for i, count := range shared {
		overlaps[i] = 1 // two types without properties are identical
		if union := len(f) + index.sizes[i] - count; union > 0 {
			overlaps[i] = float64(count) / float64(union)
		}
	}
	return overlaps
}

// computeNameSimilarity compares a Terraform type with a token's class name, with and without its module.
func computeNameSimilarity(tfType, token string) float64 {
	short := listBigrams(trimProviderPrefix(tfType))
	module, name := splitToken(token)
	return max(computeDiceCoefficient(short, listBigrams(module+name)), computeDiceCoefficient(short, listBigrams(name)))
}

func listBigrams(name string) []string {
	padded := "^" + normalizeName(name) + "$"
	pairs := make([]string, len(padded)-1)
	for i := range pairs {
		pairs[i] = padded[i : i+2]
	}
	slices.Sort(pairs)
	return pairs
}

// computeDiceCoefficient returns the Sørensen–Dice coefficient of two sorted lists.
func computeDiceCoefficient(a, b []string) float64 {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return float64(2*shared) / float64(total)
}
