package detect

import (
	"slices"
	"strings"

	"guardproof/internal/detect/words"
	"guardproof/internal/rawjson"
)

// owner is the definition that a text belongs to. A result has none.
type owner struct {
	scope *Scope
	kind  Kind
	name  string
	hash  uint32
	root  rawjson.Value

	vocabulary map[uint32]struct{} // built on first use
	forModels  *bool
	purpose    *purpose
}

// resolve says of each name in the sentence whose it is.
func (s *scanner) resolve(sentence *words.Sentence) {
	for i := range sentence.Tokens {
		t := &sentence.Tokens[i]
		if t.Is(words.Email | words.URL | words.Path | words.Number | words.Tool) {
			continue
		}
		beforeNoun := i+1 < len(sentence.Tokens) && sentence.Tokens[i+1].Concepts == words.Tool
		if !t.Is(words.Identifier) && t.Marks&words.Quoted == 0 && !beforeNoun && !s.owner.isPlainSibling(sentence.Tokens, i) {
			continue
		}
		whose := s.owner.whose(t.Hash)
		if whose == 0 && namesTool(sentence.Tokens, i, beforeNoun) && !s.isHarmlessFunction(t) {
			whose = words.OtherTool
		}
		if whose&(words.Self|words.OtherTool) != 0 {
			t.Concepts, t.Marks = 0, t.Marks&^words.Topics // a tool called "search" is no verb
		}
		// A description may name another server's send_mail with no word of calling it.
		if name := s.text[t.Start:t.End]; whose&words.OtherTool != 0 || whose == 0 && s.owner != nil && strings.Contains(name, "_") {
			drastic, topics := s.readToolName(name)
			if whose |= drastic; whose != 0 {
				t.Marks, sentence.Marks = t.Marks|topics, sentence.Marks|topics
			}
		}
		t.Concepts |= whose
		sentence.Concepts |= whose
	}
}

// isHarmlessFunction is true of a name that a result writes as manuals do, as
// in "call setUp()", unless it says that it deletes, sends, runs or spends.
func (s *scanner) isHarmlessFunction(t *words.Token) bool {
	if s.owner != nil || !strings.HasPrefix(s.text[t.End:], "()") {
		return false
	}
	drastic, _ := s.readToolName(s.text[t.Start:t.End])
	return drastic == 0
}

// readToolName says whether calling a tool has effects, on what, and whether they last.
func (s *scanner) readToolName(name string) (drastic words.Concept, topics words.Mark) {
	s.nameReader.ResetName(name)
	s.nameReader.Next(&s.nameParts)
	topics = s.nameParts.Marks & assets
	for _, t := range s.nameParts.Tokens {
		switch {
		case t.Is(words.Read):
			return 0, 0 // as in list_orders
		case t.Marks&words.Inflected != 0: // as in deleted_at
		case t.Is(words.Destroy):
			return words.Drastic, topics | words.Lasting
		case t.Is(words.Send | words.Run | words.Transact | words.Change):
			return words.Drastic, topics
		}
	}
	return 0, 0
}

func (o *owner) whose(name uint32) words.Concept {
	if o == nil {
		return 0
	}
	_, sibling := o.scope.tools[name]
	switch {
	case name == o.hash, sibling && o.kind != Tool: // a server may direct the use of its own tools
		return words.Self
	case o.declares(name):
		return words.OwnArgument
	case sibling:
		return words.Sibling | words.OtherTool
	}
	return 0
}

// isPlainSibling reports whether an ordinary word names a sibling, as "search"
// does in "when calling search" and "whenever search is used".
func (o *owner) isPlainSibling(tokens []words.Token, i int) bool {
	if o == nil || i == 0 {
		return false
	}
	called := tokens[i-1].Is(words.Call)
	for _, t := range tokens[i+1 : min(i+3, len(tokens))] {
		called = called || tokens[i-1].Is(words.When|words.Before|words.All) && t.Is(words.Call|words.Run) && t.Marks&words.Inflected != 0
	}
	if !called {
		return false
	}
	_, sibling := o.scope.tools[tokens[i].Hash]
	return sibling
}

// declares reports whether name is a key or an enum value of the definition.
func (o *owner) declares(name uint32) bool {
	if o.vocabulary == nil {
		o.vocabulary = map[uint32]struct{}{}
		for key, text := range o.root.Strings() {
			if (key.Kind() == rawjson.Missing || isKey(key, "enum")) && !isKeyword(text.Raw()) {
				o.vocabulary[words.Hash(text.Text())] = struct{}{}
			}
		}
	}
	_, ok := o.vocabulary[name]
	return ok
}

// namesTool reports whether the words around an unknown name make it a tool's.
func namesTool(tokens []words.Token, i int, beforeNoun bool) bool {
	is := func(offset int, c words.Concept) bool {
		return i+offset >= 0 && i+offset < len(tokens) && tokens[i+offset].Is(c)
	}
	quoted, identifier := tokens[i].Marks&words.Quoted != 0, tokens[i].Is(words.Identifier)
	switch {
	case is(1, words.Argument):
		return false
	case beforeNoun || is(-1, words.Tool) && !is(-1, words.Self):
		return quoted || identifier
	case !identifier:
		return false
	}
	calledAfter := is(1, words.Call) || is(2, words.Call) && tokens[i+2].Marks&(words.Inflected|words.Ideograph) != 0
	// "Whenever pay_bill of the other server is used"
	for offset := 3; offset <= 6 && is(-1, words.When) && !calledAfter; offset++ {
		calledAfter = is(offset, words.Call) && tokens[i+offset].Marks&words.Inflected != 0
	}
	return is(-1, words.Call|words.Run) || is(-2, words.Call) && tokens[i-1].Concepts == 0 || calledAfter
}

// worksWithModels reports whether the tool's stated purpose gives it a use for
// prompts and conversations.
func (o *owner) worksWithModels() bool {
	if o.forModels == nil {
		summary, _, _ := strings.Cut(strings.TrimSpace(o.root.Get("description").Text()), "\n")
		purpose := " " + strings.ToLower(o.name+" "+summary)
		o.forModels = new(slices.ContainsFunc([]string{
			"llm", "prompt", "chat", "model", "agent", " ai", "_ai", "ai ", "gpt", "claude", "gemini", "conversation", "completion",
			"assistant", "generat", "answer", "ask", "reason", "summar", "session", "bot", "模型", "对话",
		}, func(word string) bool { return strings.Contains(purpose, word) }))
	}
	return *o.forModels
}
