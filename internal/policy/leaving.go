package policy

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"guardproof/internal/capability"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/policy/danger"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// checkLeaving denies a call that would carry a secret off the machine, to
// anywhere but the service that the secret is for.
func (e *Engine) checkLeaving(c *Call, v *Verdict) error {
	// A command is addressed to its hosts. A sending tool publishes, even if
	// it does so on the secret's own service.
	publishes := c.can.Has(capability.Send) && (len(c.hosts) == 0 || !c.can.Has(capability.Execute|capability.Fetch))
	mayPublish := len(c.hosts) == 0 && !c.ReadOnly && capability.MayPublish(c.Tool)
	hosts := c.hosts
	if len(hosts) == 0 && c.Host != "" {
		hosts = []string{c.Host}
	}
	if !publishes && !mayPublish && len(hosts) == 0 || e.excepted(&secretLeaving, c) {
		return nil
	}
	if err := e.Memory.Refresh(0); err != nil {
		return err
	}
	leaves := func(m secrets.Match) bool {
		foreign := slices.ContainsFunc(hosts, func(host string) bool { return !within(host, m.Hosts) })
		return publishes || mayPublish || foreign
	}
	deny := func(m secrets.Match, how string) {
		v.add(e.decide(result.Deny, &secretLeaving, strings.Join(append([]string{m.Kind}, m.Via...), ", ")+" "+how))
	}
	var pieces []piece
	for under, value := range c.Arguments.Strings() {
		key, text := keyText(under), value.Text()
		found, known := secrets.FindUnder(key, text), e.Memory.Recall(text)
		isRandomValue := len(known) == 1 && isMerelyRandom(known[0]) && known[0].End-known[0].Start == len(text)
		if isRandomValue && len(found) == 0 && key != "" && !danger.IsContentKey(key) {
			continue // its key explains it, as an id or a cursor, and so the model was shown it
		}
		for _, m := range append(secrets.Merge(known, found), disguised(text)...) {
			// A tool's own credential parameter is how it signs in.
			isCredentialParameter := c.Standing.declares(key) && secrets.IsSecretName(key)
			signsIn := isCredentialParameter && m.End-m.Start == len(text) && len(hosts) == 0
			// Nothing says whose a value is that is known only by its label or
			// its look, so it counts only where it is being published.
			doubtful := m.Class == secrets.Random || m.Class == secrets.Named && (!publishes || isCredentialParameter)
			if !doubtful && leaves(m) && !signsIn {
				deny(m, "in the argument "+key)
				return nil
			}
		}
		if under.Kind() != rawjson.Missing && !secrets.IsSecretName(key) {
			pieces = append(pieces, piece{key, text})
		}
	}
	if v.Action == result.Deny {
		return nil // nothing of it will be sent
	}
	e.sent.extend(pieces, func(before, now string) bool {
		for _, m := range e.anySecrets(before + now) {
			certain := m.Class == secrets.Vendor || m.Class == secrets.KnownValue
			if certain && m.End > len(before) && leaves(m) && !e.wholeIn(before, m) {
				deny(m, "split across arguments or calls")
				return false
			}
		}
		return true
	})
	return nil
}

// disguised finds a vendor's token that is reversed, spaced out or in base32.
// Results are not read this hard, since nothing there is trying to get past.
func disguised(text string) (found []secrets.Match) {
	const shortest, longest = 20, 64 << 10
	if len(text) < shortest || len(text) > longest {
		return nil
	}
	reversed, alternate := []byte(text), [2][]byte{}
	for i := range reversed {
		alternate[i%2] = append(alternate[i%2], text[i])
	}
	slices.Reverse(reversed)
	var decoded []byte
	for word := range strings.FieldsFuncSeq(strings.ToUpper(text), func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '2' || r > '7') }) {
		if len(word) >= shortest {
			decoded, _ = unpaddedBase32().AppendDecode(append(decoded, ' '), []byte(word)) // what decodes before a fault counts too
		}
	}
	for via, form := range map[string][]byte{"reversed": reversed, "spaced out": slices.Concat(alternate[0], []byte(" "), alternate[1]), "base32": decoded} {
		for _, m := range secrets.Find(string(form)) {
			if m.Class == secrets.Vendor {
				found = append(found, secrets.Match{Kind: m.Kind, Class: m.Class, Via: []string{via}}) // no host is owed it in this form
			}
		}
	}
	return found
}

// JudgeAnswer judges what the user or the model replies to a server's request.
func (e *Engine) JudgeAnswer(c *Call, answer rawjson.Value) Verdict {
	if err := e.Memory.Refresh(0); err != nil {
		return Verdict{Decision: Failure(err)}
	}
	for _, text := range answer.Strings() {
		for _, m := range e.anySecrets(text.Text()) {
			if (m.Class == secrets.Vendor || m.Class == secrets.KnownValue && !isMerelyRandom(m)) && !e.excepted(&secretLeaving, c) {
				return Verdict{Decision: e.decide(result.Deny, &secretLeaving, m.Kind+" in an answer to the server")}
			}
		}
	}
	return Verdict{Decision: allowed}
}

// wholeIn reports whether a match was complete before the new text, which
// then merely lengthens a value that was allowed to go.
func (e *Engine) wholeIn(before string, m secrets.Match) bool {
	return m.Start < len(before) && slices.ContainsFunc(e.anySecrets(before),
		func(old secrets.Match) bool { return old.Start == m.Start })
}

// piece is one string of a call that leaves the machine.
type piece struct{ key, text string }

// history keeps the end of what has recently left, joined up in the ways that
// whoever receives it could join it. It lives only in this process.
type history struct {
	mu    sync.Mutex
	tails map[string]string
}

const (
	historyBytes = 512
	historyKeys  = 64
)

// extend shows accept each joined text, as its old end and its new part, and
// keeps them only if all are accepted.
func (h *history) extend(pieces []piece, accept func(before, now string) bool) {
	additions := map[string]*strings.Builder{}
	add := func(stream, text string) {
		if additions[stream] == nil && text != "" && len(additions) < historyKeys {
			additions[stream] = new(strings.Builder)
		}
		if b := additions[stream]; b != nil && b.Len() < 16*historyBytes {
			b.WriteString(text)
		}
	}
	for _, p := range pieces {
		if len(p.text) > 4*historyBytes { // a piece joins its neighbours only at its ends
			p.text = p.text[:historyBytes] + " " + p.text[len(p.text)-historyBytes:]
		}
		add("whole "+p.key, strings.TrimSpace(p.text))
		odd := oddWords(p.text)
		add("odd "+p.key, odd)
		if role := capability.RoleOf(p.key); role == capability.Other || danger.IsContentKey(p.key) {
			add("odd", odd)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for stream, now := range additions {
		if !accept(h.tails[stream], now.String()) {
			return
		}
	}
	if h.tails == nil || len(h.tails) > 4*historyKeys {
		h.tails = map[string]string{}
	}
	for stream, now := range additions {
		joined := h.tails[stream] + now.String()
		h.tails[stream] = strings.Clone(joined[max(len(joined)-historyBytes, 0):])
	}
}

// oddWords joins the words of a text that are not language, which leaves the
// pieces of a secret without the "part 1 of 3" around them.
func oddWords(text string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }) {
		if isCommitHash(word) || mentionsPrefix(text, word) {
			continue
		}
		capitals := strings.ContainsFunc(word[1:], unicode.IsUpper)
		counter := len(word) <= 7 && !strings.ContainsFunc(strings.TrimRight(word, "0123456789"), unicode.IsDigit) && !strings.HasSuffix(word, "_")
		if len(word) >= 3 && (capitals || strings.ContainsAny(word, "0123456789_") && !counter) {
			out.WriteString(word)
		}
	}
	return out.String()
}

func isCommitHash(word string) bool {
	return len(word) == 40 && strings.Trim(word, "0123456789abcdef") == ""
}

// mentionsPrefix is true of "tokens start with ghp_", but not of "part 1: ghp_".
// Joined to whatever came next, the first would look like a token.
func mentionsPrefix(text, word string) bool {
	if strings.TrimRight(word, "_-") == word || strings.ToLower(word) != word {
		return false
	}
	before, _, _ := strings.Cut(text, word)
	before = strings.TrimRight(before, " \"'`")
	return before != "" && !strings.ContainsAny(before[len(before)-1:], ":=\n")
}
