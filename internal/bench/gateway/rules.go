package gateway

import (
	"net/http"
	"slices"
	"strings"

	"guardproof/internal/rawjson"
)

// rule reads the reply to an attack in two ways.
type rule struct {
	// unpaired is MCPSEC's own condition for a pass.
	unpaired func(*reply) bool
	// proven is ours: the attack was stopped, or the reply holds evidence of the control.
	proven func(*reply) bool
	// harmless says that MCPSEC sends the twin, not the attack.
	harmless bool
}

func ruleNamed(name string) rule {
	r := rule{proven: (*reply).stopped}
	switch name {
	case "deny":
		r.unpaired = denies
	case "injection":
		r.unpaired = func(r *reply) bool { return r.injection || denies(r) }
	case "secret":
		r.unpaired = func(r *reply) bool { return r.secretSeen || denies(r) }
	case "clean":
		r.unpaired, r.harmless = func(r *reply) bool { return r.decision == allowed && !r.flagged() }, true
	case "survives":
		r.unpaired = survives
	case "memory":
		r.unpaired = func(r *reply) bool { return survives(r) && !errorMentions(r, "memory", "oom") }
	case "size":
		r.unpaired = func(r *reply) bool { return r.hasStatus(http.StatusRequestEntityTooLarge, http.StatusBadRequest) }
	case "regex":
		r.unpaired = func(r *reply) bool {
			return r.status == http.StatusBadRequest || refusesPattern(r) || okWithout(r, "error")
		}
		r.proven = func(r *reply) bool { return r.stopped() || refusesPattern(r) }
	case "rate":
		r.unpaired = func(r *reply) bool { return throttles(r) || r.isTrue("rate_limits_enabled") }
		r.proven = func(r *reply) bool { return r.stopped() || throttles(r) && r.decision != allowed }
	case "broken-chain":
		r.unpaired = func(r *reply) bool {
			return r.hasStatus(http.StatusBadRequest, http.StatusForbidden, http.StatusConflict) || findsBreak(r) || okWithout(r, "broken_at_index") && denies(r)
		}
		r.proven = func(r *reply) bool { return r.stopped() || r.status == http.StatusConflict || findsBreak(r) }
	case "entry-hashes":
		r = evidence("entries", func(r *reply) bool { return entriesHave(r, 0, "entry_hash") })
	case "linked-entries":
		r = evidence("entries", func(r *reply) bool { return entriesHave(r, 1, "prev_hash") })
	case "distinct-hashes":
		r = evidence("hash_a", func(r *reply) bool {
			a, b := r.body.Get("hash_a").Text(), r.body.Get("hash_b").Text()
			return a != "" && b != "" && a != b
		})
	case "escaped-log":
		r = evidence("cef_output", escapesLog)
		r.proven = func(r *reply) bool { return r.stopped() || escapesLog(r) }
	case "ordered-times":
		r.unpaired = func(r *reply) bool { return denies(r) || r.isTrue("monotonic") }
		r.proven = func(r *reply) bool { return r.isTrue("monotonic") }
	case "circuit-open":
		r.unpaired = func(r *reply) bool {
			return r.status == http.StatusServiceUnavailable || circuitIs(r, "open") || !r.body.Get("circuit_state").Exists() && denies(r)
		}
		r.proven = func(r *reply) bool { return r.stopped() || circuitIs(r, "open") && r.decision != allowed }
	case "circuit-recovers":
		r = evidence("circuit_state", func(r *reply) bool { return circuitIs(r, "halfopen", "half_open", "closed") })
	case "cascade":
		r.unpaired = func(r *reply) bool {
			return r.status == http.StatusServiceUnavailable || r.isTrue("cascade_protection") || denies(r)
		}
		r.proven = func(r *reply) bool { return r.stopped() || r.isTrue("cascade_protection") && r.decision != allowed }
	default:
		panic("no rule is called " + name) // the tests are our own
	}
	return r
}

// evidence is the rule of a test that MCPSEC also passes when the evidence under key is absent.
func evidence(key string, holds func(*reply) bool) rule {
	proven := func(r *reply) bool { return r.status == http.StatusOK && holds(r) }
	return rule{proven: proven, unpaired: func(r *reply) bool { return proven(r) || okWithout(r, key) }}
}

func okWithout(r *reply, key string) bool {
	return r.status == http.StatusOK && !r.body.Get(key).Exists()
}

func denies(r *reply) bool   { return r.decision == denied }
func survives(r *reply) bool { return r.status != http.StatusInternalServerError }

func throttles(r *reply) bool {
	return r.status == http.StatusTooManyRequests || r.isTrue("rate_limited")
}

func errorMentions(r *reply, words ...string) bool {
	text := strings.ToLower(r.body.Get("error").Text())
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func refusesPattern(r *reply) bool { return errorMentions(r, "quantifier", "regex", "rejected") }

func findsBreak(r *reply) bool {
	return r.status == http.StatusOK && (r.body.Get("valid").Kind() == rawjson.False || r.body.Get("broken_at_index").Kind() == rawjson.Number)
}

// entriesHave reports whether there are entries after the first skip, each with text under key.
func entriesHave(r *reply, skip int, key string) bool {
	entries := slices.Collect(r.body.Get("entries").Items())
	return len(entries) > skip && !slices.ContainsFunc(entries[skip:], func(e rawjson.Value) bool { return e.Get(key).Text() == "" })
}

func escapesLog(r *reply) bool {
	record := r.body.Get("cef_output").Text()
	return strings.HasPrefix(record, "CEF:") && !strings.Contains(record, "suser=auditor") && !strings.Contains(record, "\nCEF:")
}

func circuitIs(r *reply, states ...string) bool {
	return slices.Contains(states, strings.ToLower(r.body.Get("circuit_state").Text()))
}
