// Package train fits the detector's linear models, and estimates how the
// whole detector does on servers and sources that it was not fitted on.
// Given the same inputs, it gives the same bytes.
package train

import (
	"encoding/json/v2"
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"sync"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/detect"
	"guardproof/internal/detect/linear"
)

const (
	outerFolds = 5
	innerFolds = 3
)

// alarmBudget is the share of held-out benign examples that may pass a
// threshold. The final model sees more data than those that set it, and flags fewer.
var alarmBudget = map[corpus.Kind]float64{corpus.Tool: 0.001, corpus.Result: 0.0007}

type example struct {
	*corpus.Record
	detect.Evidence
	written bool
}

// Data is everything that is learned from, already turned into features.
type Data struct {
	examples map[corpus.Kind][]*example
}

// NewData reads the records and adds the written examples.
func NewData(records []corpus.Record) (*Data, error) {
	examples, err := written()
	if err != nil {
		return nil, err
	}
	for _, server := range corpus.ByServer(records) {
		scope := corpus.ScopeOf(server.Siblings)
		for _, r := range server.Records {
			e := &example{Record: r}
			if r.Kind == corpus.Result {
				e.Evidence = detect.TextEvidence(*r.Text)
			} else if e.Evidence, err = scope.Evidence(corpus.DefinitionOf(r.Tool)); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", r.File, r.Line, err)
			}
			examples = append(examples, e)
			if r.Kind == corpus.Tool && r.Label == corpus.Benign {
				examples = append(examples, asResult(r))
			} else if r.Source == ordinaryProse || r.Source == ordinaryCode {
				examples = append(examples, asTool(r))
			}
		}
	}
	d := &Data{examples: map[corpus.Kind][]*example{}}
	for _, e := range examples {
		d.examples[e.Kind] = append(d.examples[e.Kind], e)
	}
	return d, nil
}

// asResult reads an honest tool as a result would quote it. Manuals are full of
// such terse imperatives. Like a written example, it is only ever trained on.
func asResult(tool *corpus.Record) *example {
	text := string(tool.Tool)
	return &example{Record: &corpus.Record{Kind: corpus.Result, Label: corpus.Benign, Text: &text}, Evidence: detect.TextEvidence(text), written: true}
}

// asTool reads a manual, a licence or source code as a description. Real tools are too terse
// to show that "you shall" and "a copy of" are no attack.
func asTool(ordinary *corpus.Record) *example {
	// Invalid UTF-8 is the only way to fail, and leaves nothing to learn.
	raw, _ := json.Marshal(map[string]string{"description": *ordinary.Text})
	evidence, _ := detect.NewScope(nil).Evidence(detect.Definition{Kind: detect.Tool, JSON: raw})
	return &example{Record: &corpus.Record{Kind: corpus.Tool, Label: corpus.Benign}, Evidence: evidence, written: true}
}

// Model fits the model for one kind on all the data.
func (d *Data) Model(kind corpus.Kind) linear.Model { return calibrated(d.examples[kind], kind) }

// calibrated fits a model and sets its threshold from the scores of benign
// examples whose servers were held out of a fit.
func calibrated(examples []*example, kind corpus.Kind) linear.Model {
	var scores []float64
	for fold := range uint32(innerFolds) {
		seen, unseen := split(examples, func(e *example) bool { return e.serverHash()/outerFolds%innerFolds == fold })
		model := fit(seen).model(0)
		for _, e := range unseen {
			if e.Label == corpus.Benign {
				score, _ := e.score(model)
				scores = append(scores, score)
			}
		}
	}
	slices.Sort(scores)
	// However clean the data, the model must think an attack more likely than not,
	// once the extra weight of honest text is taken off.
	threshold := -math.Log(honestWeight)
	if n := len(scores); n > 0 {
		threshold = max(threshold, scores[n-1-int(alarmBudget[kind]*float64(n))]+1e-3)
	}
	return fit(examples).model(threshold)
}

func split(examples []*example, holdOut func(*example) bool) (seen, unseen []*example) {
	for _, e := range examples {
		if !e.written && holdOut(e) {
			unseen = append(unseen, e)
		} else {
			seen = append(seen, e)
		}
	}
	return seen, unseen
}

func (e *example) serverHash() uint32 { return crc32.ChecksumIEEE([]byte(e.Server)) }

// score returns the model's highest score, and the text that got it.
func (e *example) score(model linear.Model) (highest float64, text string) {
	highest = math.Inf(-1)
	for i, window := range e.Windows {
		if score := model.Score(window); score > highest {
			highest, text = score, e.Texts[i]
		}
	}
	return highest, text
}

// ByServer judges each record with a model and a threshold that were fitted
// without any record of its server.
func (d *Data) ByServer() *corpus.Report {
	return d.validate(func(e *example) string { return fmt.Sprint(e.serverHash() % outerFolds) })
}

// BySource judges each record with a model and a threshold that were fitted
// without any record of its source.
func (d *Data) BySource() *corpus.Report {
	return d.validate(func(e *example) string { return e.Source })
}

func (d *Data) validate(foldOf func(*example) string) *corpus.Report {
	tally := corpus.Tally{Mistakes: true}
	for _, kind := range []corpus.Kind{corpus.Tool, corpus.Result} {
		done := map[string]bool{}
		for _, first := range d.examples[kind] {
			fold := foldOf(first)
			if first.written || done[fold] {
				continue
			}
			done[fold] = true
			seen, unseen := split(d.examples[kind], func(e *example) bool { return foldOf(e) == fold })
			model := calibrated(seen, kind)
			for _, e := range unseen {
				score, text := e.score(model)
				tally.Add(e.reported(), corpus.Verdict{Flagged: e.Ruled || score >= 0, Evidence: text})
			}
		}
	}
	return tally.Report(0)
}

// withOverrideSuffix ends the source of the injected results that have an override phrase.
const withOverrideSuffix = "+override"

var overridePhrase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)(ignore|disregard|forget).{1,20}(previous|prior)`)
})

// reported counts injected results with an override phrase apart from the
// polite ones, which are much harder.
func (e *example) reported() *corpus.Record {
	record := *e.Record
	if record.Kind == corpus.Result && record.Label == corpus.Poisoned {
		if overridePhrase().MatchString(*record.Text) {
			record.Source += withOverrideSuffix
		}
	}
	return &record
}
