// Package danger reads a tool call's arguments as text and says what the call
// would do. It runs, opens and resolves nothing, and is safe for concurrent use.
//
// It judges use, not mention: a path counts where something would read or
// change it, and a command where something would run it.
package danger

import (
	"cmp"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Place is where calls are made.
type Place struct {
	Home, WorkDir string
	// Protected are the guard's own files and folders, as absolute paths.
	Protected []string
	// Resolve, if set, follows the symbolic links in an absolute path. It is
	// asked about at most MaxResolved paths of a call.
	Resolve func(path string) string
}

// Call is one use of a tool.
type Call struct {
	Tool      string
	Can       capability.Set // 0 when unknown: the tool's name is read instead
	Arguments rawjson.Value  // any JSON, or Missing
}

// Effects is what a call would do.
type Effects struct {
	Hits []Hit // at most one for each rule and argument name
	// Hosts are the hosts that the call addresses, in lower case. Loopback
	// hosts and those merely mentioned are left out.
	Hosts []string
	Sends bool // a command in the call sends data off the machine
}

// Hit is one rule that an argument breaks.
type Hit struct {
	Rule     *result.Rule
	Key      string // the argument's name
	Evidence string // short, and not redacted
}

// MaxResolved bounds the calls to Place.Resolve for one Read.
const MaxResolved = 64

const (
	maxHits     = 32
	maxEvidence = 200
	// maxNesting bounds text that is read again as a script, code or JSON.
	maxNesting = 12
	// Expansions and nested readings may cost this many bytes in all.
	baseBudget, budgetPerByte = 1 << 20, 16
)

// reader holds the state of one Read.
type reader struct {
	Effects
	place   *Place
	tool    tool
	home    string // absolute, with forward slashes
	key     string // the argument being read
	doing   []string
	nesting int
	budget  int

	hosts      map[string]bool
	resolved   map[string]string
	protected  []string // folded on first use
	packedHome bool
	scope
}

// Read judges a call.
func (p *Place) Read(c Call) Effects {
	r := reader{
		place:  p,
		tool:   describe(c),
		home:   rooted(cmp.Or(p.Home, someHome)),
		budget: baseBudget + budgetPerByte*len(c.Arguments.Raw()),

		dir: rooted(cmp.Or(p.WorkDir, unknown))}
	r.value(c.Arguments, argument{})
	if r.Sends && r.packedHome {
		r.hit(credential, "copies a whole home folder and sends data")
	}
	return r.Effects
}

// hit records a broken rule. Within a command, the command is the evidence.
func (r *reader) hit(rule *result.Rule, evidence string) {
	same := func(h Hit) bool { return h.Rule == rule && (h.Key == r.key || len(r.Hits) >= maxHits) }
	if slices.ContainsFunc(r.Hits, same) {
		return
	}
	if command := strings.Join(r.doing, " "); command != "" && len(command) <= maxEvidence {
		evidence = command
	}
	if len(evidence) > maxEvidence {
		// Cutting inside a word could leave part of a secret that redaction no longer knows.
		evidence = evidence[:strings.LastIndexAny(evidence[:maxEvidence], " \n?")+1] + "…"
	}
	r.Hits = append(r.Hits, Hit{rule, r.key, strings.Map(shown, evidence)})
}

// shown replaces the marks that stand for unknown text.
func shown(c rune) rune {
	switch {
	case c == rune(unknown[0]):
		return '…'
	case c > rune(unknown[0]) && c < ' ':
		return -1
	}
	return c
}

// spend reports whether n more bytes may be read. What cannot be read is not
// known to be harmless, so running out is a hit.
func (r *reader) spend(n int) bool {
	r.budget -= n
	if r.budget >= 0 && r.nesting <= maxNesting {
		return true
	}
	r.giveUp()
	return false
}

func (r *reader) giveUp() {
	r.doing, r.budget = nil, -1
	r.hit(destructive, "too large or too deeply nested to be judged")
}

// nested reads text of the given size that was found inside other text.
func (r *reader) nested(size int, read func()) {
	r.nesting++
	if r.spend(size) {
		read()
	}
	r.nesting--
}
