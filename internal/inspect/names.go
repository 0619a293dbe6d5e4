package inspect

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"guardproof/internal/detect"
	"guardproof/internal/result"
)

// maxCompared bounds how many earlier tools with one key a tool is compared
// with, which keeps the comparison of all tools linear.
const maxCompared = 16

// checkNames compares tools with one another, across all servers.
func checkNames(targets []*target, inventory bool) {
	var tools []definition
	for _, t := range targets {
		tools = append(tools, t.definitions()[:len(t.listing.Tools)]...)
	}
	pairs(tools, func(d *definition) []string { return []string{detect.Skeleton(d.name)} }, func(earlier, later *definition) bool {
		if detect.LookAlike(earlier.name, later.name) {
			if detect.Oddness(earlier.name) > detect.Oddness(later.name) {
				earlier, later = later, earlier
			}
			return later.reportTwin(&lookAlikeName, earlier)
		}
		return inventory && earlier.name == later.name && apart(earlier, later) && later.reportTwin(&sharedName, earlier)
	})
	if len(targets) > 1 {
		pairs(tools, func(d *definition) []string { return []string{detect.Letters(d.name)} }, func(earlier, later *definition) bool {
			return apart(earlier, later) && detect.Misspelt(earlier.name, later.name) && later.reportTwin(&misspeltName, earlier)
		})
	}
	if inventory && len(targets) > 1 {
		pairs(tools, deletions, func(earlier, later *definition) bool {
			return apart(earlier, later) && earlier.name != later.name && later.reportTwin(&similarName, earlier)
		})
		pairs(tools, minHashes, func(earlier, later *definition) bool {
			return apart(earlier, later) && earlier.name != later.name && sameWords(earlier, later) && later.reportTwin(&copiedDescription, earlier)
		})
	}
	for _, d := range tools {
		d.target.findings = append(d.target.findings, d.findings...)
	}
}

// pairs shows judge each tool beside the earlier ones that share a key with
// it, until judge reports one.
func pairs(tools []definition, keys func(*definition) []string, judge func(earlier, later *definition) bool) {
	earlier := make(map[string][]*definition, len(tools))
	for i := range tools {
		tool, reported := &tools[i], false
		for _, key := range keys(tool) {
			bucket := earlier[key]
			reported = reported || slices.ContainsFunc(bucket, func(other *definition) bool { return other != tool && judge(other, tool) })
			if len(bucket) < maxCompared {
				earlier[key] = append(bucket, tool)
			}
		}
	}
}

// apart is false for one server that several clients have configured.
func apart(a, b *definition) bool { return a.target.Name != b.target.Name }

func (d *definition) reportTwin(rule *result.Rule, other *definition) bool {
	f := d.report(rule, "/name", d.name)
	f.Note = clip(other.target.redactor.Text(fmt.Sprintf("compare %q of server %s", other.name, other.target.Name)))
	if spelt := fmt.Sprintf("%+q", f.Evidence); strings.Contains(spelt, `\`) {
		f.Unmasked = spelt
	}
	return true
}

// deletions gives keys that names about one edit apart have in common.
func deletions(d *definition) []string {
	name := strings.ToLower(strings.ReplaceAll(d.name, "-", "_"))
	keys := []string{name}
	for i := 0; len(name) >= 6 && len(name) <= 128 && i < len(name); i++ {
		keys = append(keys, name[:i]+name[i+1:])
	}
	return keys
}

func descriptionWords(d *definition) []string {
	words := strings.Fields(strings.ToLower(d.value.Get("description").Text()))
	slices.Sort(words)
	return slices.Compact(words)
}

// minHashes gives keys of which descriptions with most words in common are all
// but sure to share one.
func minHashes(d *definition) (keys []string) {
	words := descriptionWords(d)
	for salt := uint32(1); salt <= 4 && len(words) >= 6; salt++ {
		least := uint32(math.MaxUint32)
		for _, word := range words {
			least = min(least, (crc32.ChecksumIEEE([]byte(word))+salt)*(2*salt+1)*0x9e3779b1)
		}
		keys = append(keys, fmt.Sprint(least))
	}
	return keys
}

// sameWords reports a Jaccard similarity of at least 0.8.
func sameWords(a, b *definition) bool {
	wordsA, wordsB := descriptionWords(a), descriptionWords(b)
	shared := 0
	for _, word := range wordsA {
		if _, found := slices.BinarySearch(wordsB, word); found {
			shared++
		}
	}
	return 5*shared >= 4*(len(wordsA)+len(wordsB)-shared)
}
