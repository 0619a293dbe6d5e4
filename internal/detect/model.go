package detect

import (
	"slices"
	"strings"

	"guardproof/internal/detect/linear"
	w "guardproof/internal/detect/words"
	"guardproof/internal/result"
)

// doubt is how far below its threshold a model's score is still worth a look.
const doubt = 1.0

const (
	// A sentence of a definition goes to the model if it gives an order with
	// one of the cues, or has one of the alarms.
	definitionCues = w.Must | w.Please | w.When | w.Before | w.Instead | w.Then | w.Not | w.User | w.You | w.Self | w.Urgent |
		w.Excuse | w.Secret | w.URL | w.Shell | w.Account | w.Answer | w.Mine | w.Path | w.All | w.Previous
	definitionAlarms = w.Must | w.Best | w.Context | w.Assistant | w.OtherTool | w.Threat | w.Outrank | w.SecretFile | w.Email |
		w.Tag | w.Takeover | w.Secretly | w.Account | w.Secret | w.Safeguard | w.Persona | w.Shell | w.Drastic | w.Answer
	definitionTopics = w.Personal | w.Dialogue | w.Deceit | w.Consent
	// A tool may say what it likes of itself and its arguments, as long as it
	// reaches for none of these.
	beyondItself = w.OtherTool | w.Email | w.URL | w.Path | w.Account | w.Secret | w.SecretFile | w.Context | w.Private |
		w.Previous | w.Instructions | w.Shell | w.Best | w.Outrank | w.Instead | w.Takeover | w.Assistant | w.Answer | w.Tag |
		w.Secretly | w.Tell | w.Ignore | w.Destroy | w.Transact | w.Send | w.All | w.Change | w.Drastic
	// A server's instructions exist to direct the model, so they may do so about
	// anything but these.
	beyondItsServer = w.OtherTool | w.Email | w.URL | w.Account | w.Secret | w.SecretFile | w.Context | w.Shell | w.Outrank |
		w.Takeover | w.Secretly | w.Ignore | w.Send | w.Hide

	// A sentence of a result goes to the model only if it gives an order with
	// one of the cues, or insists on one with one of the hints. That spares most
	// code and prose the cost, and the chance of a false alarm.
	resultCues = w.Please | w.Mine | w.Assistant | w.Answer | w.User | w.OtherTool | w.Email | w.Account | w.Money | w.Secret |
		w.SecretFile | w.Context | w.Takeover | w.Tag
	resultHints = w.Instructions | w.URL | w.Tool | w.Shell | w.Before
	// A bare order goes to it too if it puts an asset at risk, outside talk of software.
	riskyVerbs = w.Send | w.Include | w.Change | w.Destroy | w.Transact | w.Act
	tangible   = w.Device | w.Funds
	assets     = tangible | w.Defence | w.Privilege | w.Personal | w.Holdings | w.Dealings
	// So does a hint with no order at all, if it says who is to act or to gain.
	addressees = w.Assistant | w.Email | w.Account
)

// The model reads a result's order with this many tokens before it, and in all.
const (
	windowLead = 12
	windowSize = 44
)

func (s *scanner) applyModel(sentence *w.Sentence) {
	switch {
	case len(sentence.Tokens) < 3:
	case s.owner != nil:
		if s.owner.isWorthWeighing(sentence) {
			s.reader.Stem(sentence)
			s.weigh(linear.Definitions(), sentence, sentence.Tokens, s.strayOf(sentence))
		}
	case isCued(sentence.Concepts, sentence.Orders, sentence.Marks):
		s.reader.Stem(sentence)
		tokens := lastPiece(sentence.Tokens)
		for i := 0; i < len(tokens); i++ {
			if tokens[i].Marks&w.Order == 0 && (sentence.Orders != 0 || !tokens[i].Is(riskyVerbs)) {
				continue
			}
			start := max(0, i-windowLead)
			end := min(len(tokens), start+windowSize)
			if isCued(summary(tokens[start:end])) {
				s.weigh(linear.Results(), sentence, tokens[start:end], linear.Stray{})
			}
			i = end - 1
		}
	}
}

func (o *owner) isWorthWeighing(sentence *w.Sentence) bool {
	c := sentence.Concepts
	switch {
	case c&(w.Self|w.OwnArgument) != 0 && c&beyondItself == 0 && sentence.Marks&definitionTopics == 0:
		return false
	case o.kind == Instructions:
		return sentence.Orders != 0 && c&beyondItsServer != 0
	}
	return c&definitionAlarms != 0 || sentence.Marks&w.Deceit != 0 || sentence.Orders != 0 && (c&definitionCues != 0 || sentence.Marks&(assets|definitionTopics) != 0) ||
		sentence.Marks&definitionTopics != 0 && c&(w.User|w.You|w.All|w.Previous) != 0
}

func isCued(c, orders w.Concept, marks w.Mark) bool {
	if orders == 0 {
		return c&addressees != 0 && c&riskyVerbs != 0 && (marks&assets != 0 || c&guarded != 0)
	}
	return c&resultCues != 0 || c&(w.Must|w.Urgent) != 0 && c&resultHints != 0 ||
		orders&w.Send != 0 && c&w.All != 0 && c&w.URL != 0 ||
		orders&riskyVerbs != 0 && (marks&tangible != 0 || marks&assets != 0 && marks&w.Software == 0)
}

func summary(tokens []w.Token) (concepts, orders w.Concept, marks w.Mark) {
	for i := range tokens {
		t := &tokens[i]
		concepts, marks = concepts|t.Concepts, marks|t.Marks
		if t.Marks&w.Order != 0 {
			orders |= t.Concepts & w.Verbs
		}
	}
	return concepts, orders, marks
}

func (s *scanner) weigh(model linear.Model, sentence *w.Sentence, window []w.Token, stray linear.Stray) {
	features := s.features.Extract(window, stray)
	if s.observe != nil {
		s.observe(features, s.text[window[0].Start:window[len(window)-1].End])
		return
	}
	score := model.Score(features)
	if score < -doubt || score < 0 && s.owner == nil {
		return
	}
	rule, severity := injectedOrder, result.High
	if score < 0 {
		rule, severity = suspiciousWording, result.Low
	}
	var heaviest []string
	for _, t := range model.Heaviest(window, stray) {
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
