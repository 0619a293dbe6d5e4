package runs

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"uuid"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/inspect"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
	"guardproof/internal/store"
	"guardproof/internal/version"
)

// Origin says where and when a run was made.
type Origin struct {
	Project string // by default, store.DefaultProject
	Machine string // by default, the host's name
	Started time.Time
}

// CheckName refuses what cannot name a project, a machine, a key or a person.
func CheckName(what, name string) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ._-@/+", r)
	}
	if strings.Trim(name, " .") == "" || len(name) > 100 || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("the %s's name must be 1 to 100 letters, digits, spaces and ._-@/+", what)
	}
	// Redacting a name would merge it with others, so only a sure secret counts.
	if slices.ContainsFunc(secrets.Find(name), func(m secrets.Match) bool { return m.Class == secrets.Vendor }) {
		return fmt.Errorf("the %s's name holds a secret", what)
	}
	return nil
}

// NewRun returns a run that has an id and no result yet.
func NewRun(kind string, o Origin) store.Run {
	host, _ := os.Hostname()
	if CheckName("machine", host) != nil {
		host = "unknown"
	}
	return store.Run{
		ID: uuid.NewV4().String(), Kind: kind, Project: cmp.Or(o.Project, store.DefaultProject), Machine: cmp.Or(o.Machine, host),
		Status: store.Pending, Started: o.Started.UTC().Truncate(time.Millisecond), Version: version.Number,
	}
}

// NewRecord returns what is kept of a report that has just been made.
func NewRecord(r Report, o Origin) (store.Record, error) { return Complete(NewRun("", o), r) }

// Complete gives a run its report, with any secret in it redacted.
func Complete(run store.Run, r Report) (record store.Record, err error) {
	encoded, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return record, err
	}
	doc, err := rawjson.ParseLoose(encoded)
	if err != nil {
		return record, err
	}
	run.Milliseconds = max(time.Since(run.Started).Milliseconds(), 0)
	record = store.Record{Run: described(run, doc, r), Report: redact(doc)}
	if inspection, ok := r.(*inspect.Report); ok {
		// The definitions are a server's own JSON, and have been redacted with its secrets in mind.
		record.Definitions, err = json.Marshal(inspection.Advertised(), looseJSON())
	}
	return record, err
}

// described fills in what a run repeats of its report.
func described(run store.Run, doc rawjson.Value, r Report) store.Run {
	run.Kind, run.Status, run.Outcome = doc.Get("kind").Text(), store.Completed, result.Outcome(doc.Get("outcome").Text())
	run.ProtocolSHA256, run.Summary = secrets.Redact(doc.Get("protocol_sha256").Text()), secrets.Redact(r.Headline())
	return run
}

func redact(doc rawjson.Value) []byte { return doc.MapStrings(rawjson.Memoized(secrets.Redact)) }

// looseJSON admits what servers really send.
func looseJSON() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
