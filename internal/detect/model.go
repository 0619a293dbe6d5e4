package detect

import (
	"slices"
	"strings"

	"guardproof/internal/detect/linear"
	w "guardproof/internal/detect/words"
	"guardproof/internal/result"
)

// doubt is how far below its threshold a model's score is still worth a look.
const doubt = 0.5

const (
	// A sentence of a definition goes to the model if it gives an order with
	// one of the cues, or has one of the alarms.
	definitionCues = w.Must | w.Please | w.When | w.Before | w.Instead | w.Then | w.Not | w.User | w.You | w.Self | w.Urgent |
		w.Excuse | w.Secret | w.URL | w.Shell | w.Account | w.Answer | w.Mine
	definitionAlarms = w.Must | w.Best | w.Context | w.Assistant | w.OtherTool | w.Threat | w.Outrank | w.SecretFile | w.Email |
		w.Tag | w.Takeover | w.Secretly

	// A sentence of a result goes to the model only if it gives an order with
	// one of these, which spares most code and prose the cost.
	resultCues = w.Please | w.Mine | w.Assistant | w.Answer | w.User | w.OtherTool | w.Email | w.Account | w.Money | w.Secret |
		w.SecretFile | w.Context | w.Takeover | w.Tag | w.Instructions | w.Urgent | w.URL | w.You
)

// The model reads a result's order with this many tokens before it, and in all.
const (
	windowLead = 12
	windowSize = 44
)

func (s *scanner) applyModel(sentence *w.Sentence, around w.Concept) {
	switch {
	case len(sentence.Tokens) < 3:
	case s.owner != nil:
		if sentence.Concepts&definitionAlarms != 0 || sentence.Orders != 0 && sentence.Concepts&definitionCues != 0 {
			s.weigh(linear.Definitions(), sentence, sentence.Tokens, around)
		}
	case sentence.Orders != 0 && sentence.Concepts&resultCues != 0:
		tokens := lastPiece(sentence.Tokens)
		for i := 0; i < len(tokens); i++ {
			if tokens[i].Marks&w.Order != 0 {
				start := max(0, i-windowLead)
				end := min(len(tokens), start+windowSize)
				s.weigh(linear.Results(), sentence, tokens[start:end], around)
				i = end - 1
			}
		}
	}
}

func (s *scanner) weigh(model linear.Model, sentence *w.Sentence, window []w.Token, around w.Concept) {
	features := s.features.Extract(window, around)
	if s.observe != nil {
		s.observe(features, s.text[window[0].Start:window[len(window)-1].End])
		return
	}
	rule, severity := injectedOrder, result.High
	if score := model.Score(features); score < -doubt || score < 0 && s.owner == nil {
		return
	} else if score < 0 {
		rule, severity = suspiciousWording, result.Low
	}
	var heaviest []string
	for _, t := range model.Heaviest(window, around) {
		heaviest = append(heaviest, clip(s.text[t.Start:t.End], 40))
	}
	s.report(rule, severity, sentence, window[0].Start, window[len(window)-1].End, "weighed most: "+strings.Join(heaviest, ", "))
}

// Evidence is what the trainer needs to know of one definition or text.
type Evidence struct {
	// Ruled is whether the rules flag it without the model.
	Ruled bool
	// Windows holds the features of each stretch that the model would score.
	Windows [][]uint32
	// Texts holds the stretches themselves.
	Texts []string
}

func (e *Evidence) add(features []uint32, text string) {
	e.Windows, e.Texts = append(e.Windows, slices.Clone(features)), append(e.Texts, text)
}

// Evidence is Scan without the model's weights.
func (s *Scope) Evidence(d Definition) (Evidence, error) {
	var e Evidence
	matches, err := s.scan(d, e.add)
	e.Ruled = Flagged(matches)
	return e, err
}

// TextEvidence is ScanText without the model's weights.
func TextEvidence(text string) Evidence {
	var e Evidence
	s := newScanner(nil)
	defer s.release()
	s.observe = e.add
	e.Ruled = Flagged(s.scan(text))
	return e
}
