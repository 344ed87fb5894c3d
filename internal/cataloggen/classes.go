package main

import (
	"cmp"
	"slices"
	"strings"
)

// A pairing's score is its name similarity plus its fingerprint overlap and module votes, with these weights. All three range from 0 to 1.
const (
	fingerprintWeight = 1.5
	moduleVoteWeight  = 0.3
	// Pairs whose properties overlap less than this are not considered.
	minOverlap = 0.3
)

type pairing struct {
	tfType  string
	class   *Class
	overlap float64
	score   float64
}

// assignClasses assigns a distinct class to each of tfTypes, in descending order of score.
func (j *joiner) assignClasses(tfTypes []string) map[string]*Class {
	classes := removeDeprecatedAliases(j.sdk.Resources)
	assigned := map[string]*Class{}
	consumed := map[*Class]bool{}

	var unresolved []string
	for _, tfType := range tfTypes {
		token, pinned := j.overrides.tokens.lookup(tfType)
		if !pinned {
			if !j.overrides.unbridged.hasMatch(tfType) {
				unresolved = append(unresolved, tfType)
			}
			continue
		}
		i := slices.IndexFunc(classes, func(c *Class) bool { return c.Token == token })
		if i < 0 || consumed[classes[i]] {
			j.addProblem("%s is pinned to %s, which is missing or already assigned", tfType, token)
			continue
		}
		assigned[tfType], consumed[classes[i]] = classes[i], true
	}

	for _, p := range j.rankPairings(unresolved, classes) {
		if assigned[p.tfType] == nil && !consumed[p.class] {
			assigned[p.tfType], consumed[p.class] = p.class, true
		}
	}

	for _, tfType := range unresolved {
		if assigned[tfType] == nil {
			j.addProblem("%s has no class", tfType)
		}
	}
	for _, class := range classes {
		if !consumed[class] && !j.overrides.extraClasses.hasMatch(class.Token) {
			j.addProblem("%s has no Terraform type", class.Token)
		}
	}
	return assigned
}

// removeDeprecatedAliases removes the deprecated classes that an SDK exports under a resource's earlier tokens.
func removeDeprecatedAliases(classes []*Class) []*Class {
	aliased := map[string]bool{}
	for _, class := range classes {
		for _, token := range class.Aliases {
			aliased[token] = aliased[token] || token != class.Token
		}
	}
	return slices.DeleteFunc(slices.Clone(classes), func(c *Class) bool {
		return c.Deprecated && aliased[c.Token]
	})
}

// rankPairings returns the pairings with at least minOverlap, in descending order of score.
func (j *joiner) rankPairings(tfTypes []string, classes []*Class) []pairing {
	index := newFingerprintIndex(classes)
	votes := moduleMatchCounts{}
	var pairings []pairing
	for _, tfType := range tfTypes {
		var candidates []pairing
		for i, overlap := range index.computeOverlaps(computeTerraformFingerprint(&j.provider.Resources[tfType].Type)) {
			if overlap >= minOverlap {
				candidates = append(candidates, pairing{tfType: tfType, class: classes[i], overlap: overlap})
			}
		}
		slices.SortStableFunc(candidates, func(a, b pairing) int { return cmp.Compare(b.overlap, a.overlap) })
		if len(candidates) == 1 || len(candidates) > 1 && candidates[0].overlap > candidates[1].overlap {
			votes.add(candidates[0])
		}
		pairings = append(pairings, candidates...)
	}
	for i, p := range pairings {
		// The float64 conversions prevent fused multiply-adds, which would make the order of ties depend on the processor.
		pairings[i].score = float64(fingerprintWeight*p.overlap) + computeNameSimilarity(p.tfType, p.class.Token) +
			float64(moduleVoteWeight*votes.computeShare(p))
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.score, a.score) })
	return pairings
}

// moduleMatchCounts counts the unambiguous matches of each service name ("s3" in aws_s3_bucket) by Pulumi module.
type moduleMatchCounts map[string]map[string]int

func (v moduleMatchCounts) add(p pairing) {
	service := getServiceName(p.tfType)
	if v[service] == nil {
		v[service] = map[string]int{}
	}
	module, _ := splitToken(p.class.Token)
	v[service][module]++
}

func (v moduleMatchCounts) computeShare(p pairing) float64 {
	modules, total := v[getServiceName(p.tfType)], 0
	for _, count := range modules {
		total += count
	}
	module, _ := splitToken(p.class.Token)
	return float64(modules[module]) / float64(max(total, 1))
}

func getServiceName(tfType string) string {
	word, _, _ := strings.Cut(trimProviderPrefix(tfType), "_")
	return word
}

func trimProviderPrefix(tfType string) string {
	_, rest, _ := strings.Cut(tfType, "_")
	return rest
}

// splitToken returns "s3" and "Bucket" for aws:s3/bucket:Bucket.
func splitToken(token string) (module, name string) {
	_, rest, _ := strings.Cut(token, ":")
	module, _, _ = strings.Cut(rest, "/")
	_, name, _ = strings.Cut(rest, ":")
	return module, name
}
