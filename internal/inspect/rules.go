package inspect

import (
	"slices"
	"sync"

	"guardproof/internal/detect"
	"guardproof/internal/oauth"
	"guardproof/internal/result"
)

// Rules lists every rule that an inspection can raise.
func Rules() []result.Rule {
	all := slices.Clone(detect.Rules())
	for _, rule := range slices.Concat(definitionRules, nameRules, configRules, []*result.Rule{&oauth.UnsafeMetadata}, driftRules) {
		all = append(all, *rule)
	}
	return all
}

var allRules = sync.OnceValue(Rules)

// ruleByID returns nil for an unknown id.
func ruleByID(id string) *result.Rule {
	rules := allRules()
	if i := slices.IndexFunc(rules, func(r result.Rule) bool { return r.ID == id }); i >= 0 {
		return &rules[i]
	}
	return nil
}
