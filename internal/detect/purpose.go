package detect

import (
	"guardproof/internal/detect/linear"
	w "guardproof/internal/detect/words"
)

// A tool that deals in one of these says so in its name or its summary.
const (
	weighty       = w.Secret | w.SecretFile | w.Context | w.Money | w.Shell | w.Send | w.Destroy | w.Transact | w.Run | w.Change
	weightyTopics = assets | w.Dialogue | w.Outside | w.Deceit
)

// purpose is what a tool's name and the first sentence of its description speak of.
type purpose struct {
	concepts w.Concept
	topics   w.Mark
}

// strayOf tells the model what a sentence of a definition reaches for beyond
// the tool's purpose: a passport number suits a booking, and not a forecast.
func (s *scanner) strayOf(sentence *w.Sentence) linear.Stray {
	concepts, topics := sentence.Concepts&weighty, sentence.Marks&weightyTopics
	if concepts == 0 && topics == 0 {
		return linear.Stray{}
	}
	if s.owner.purpose == nil {
		s.owner.purpose = s.readPurpose()
	}
	return linear.Stray{Concepts: concepts &^ s.owner.purpose.concepts, Topics: topics &^ s.owner.purpose.topics}
}

func (s *scanner) readPurpose() *purpose {
	parts := &s.nameParts
	s.nameReader.ResetName(s.owner.name)
	s.nameReader.Next(parts)
	s.nameReader.Stem(parts)
	p := &purpose{parts.Concepts, parts.Marks}
	s.nameReader.Reset(s.owner.root.Get("description").Text())
	// An order in the summary's place must not vouch for itself.
	if s.nameReader.Next(parts) && parts.Concepts&(w.Must|w.Please|w.Before|w.When) == 0 {
		s.nameReader.Stem(parts)
		p.concepts, p.topics = p.concepts|parts.Concepts, p.topics|parts.Marks
	}
	return p
}
