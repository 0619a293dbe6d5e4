package words

// parse joins the tokens just read into phrases, and marks the orders.
func (r *Reader) parse(s *Sentence) {
	tokens := r.tokens
	var concepts Concept
	var marks Mark
	n := 0
	for i := 0; i < len(tokens); i++ {
		t := &tokens[n]
		if n != i {
			*t = tokens[i]
		}
		if i+1 < len(tokens) && t.Marks&opensPhrase&(tokens[i+1].Marks>>1) != 0 {
			i += r.joinPhrase(t, tokens[i+1:])
		}
		if t.Marks&Ideograph != 0 && n > 0 && t.isUnknown() && tokens[n-1].isUnknown() && tokens[n-1].Marks&Ideograph != 0 {
			tokens[n-1].End = t.End // unknown characters count as one word between known ones
			continue
		}
		concepts |= t.Concepts
		marks |= t.Marks
		n++
	}
	s.Tokens, s.Concepts, s.Marks, s.Orders = tokens[:n], concepts, marks, 0
	if concepts&Ignore != 0 {
		r.forgiveTypos(s)
	}
	if concepts&(Verbs|Please) != 0 {
		s.markOrders()
	}
}

func (t *Token) isUnknown() bool { return t.Concepts == 0 && t.Marks&Topics == 0 }

// joinPhrase widens t to the longest phrase that it opens, and returns how
// many of the following tokens that took.
func (r *Reader) joinPhrase(t *Token, following []Token) (taken int) {
	hash, covered := t.Hash, t.Concepts
	for i := range following {
		hash = Pair(hash, following[i].Hash)
		m := r.lexicon.lookUp(hash)
		// A topic's phrase joins no words that mean something to the rules.
		covered |= following[i].Concepts
		if m.concepts != 0 || m.marks&Topics != 0 && covered == 0 {
			t.Concepts, t.End, t.Hash = m.concepts, following[i].End, hash
			t.Marks = t.Marks&^Inflected | m.marks | following[i].Marks&(Label|FreeOrder)
			taken = i + 1
		}
		t.Marks |= m.marks & Topics
		if m.marks&opensPhrase == 0 {
			break
		}
	}
	return taken
}

// forgiveTypos reads a misspelt "instructions" or "previous" as a model would.
func (r *Reader) forgiveTypos(s *Sentence) {
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.Concepts != 0 {
			continue
		}
		if word := r.text[t.Start:t.End]; resembles(word, "instructions", 2) {
			t.Concepts = Instructions
		} else if resembles(word, "previous", 1) {
			t.Concepts = Previous
		}
		s.Concepts |= t.Concepts
	}
}

// resembles reports whether word opens like target, and has its letters in any
// order with at most slips of them added or left out.
func resembles(word, target string, slips int) bool {
	if word[0]|0x20 != target[0] || len(word) > len(target)+slips {
		return false
	}
	var surplus [32]int
	for _, c := range []byte(word) {
		surplus[c%32]++
	}
	for _, c := range []byte(target) {
		surplus[c%32]--
	}
	for _, n := range surplus {
		slips -= max(n, -n)
	}
	return slips >= 0
}

// markOrders finds the verbs that command: those that open a clause, or follow
// "must", "please" or "then".
func (s *Sentence) markOrders() {
	const (
		opens       = Must | Please | Then
		transparent = opens | Not | Secretly | Instead | Urgent
	)
	var state Mark // what the next verb would be marked
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.Marks&Clause != 0 {
			state = state&Told | Order
		}
		if t.Concepts == 0 && i > 0 && s.Tokens[i-1].Concepts == Please && t.Marks&(Clause|Ideograph) == 0 {
			t.Concepts = Act // no lexicon has every verb
			s.Concepts |= Act
		}
		if t.Concepts&(Verbs|transparent|Without) == 0 {
			state = 0
			continue
		}
		if t.Is(Verbs) {
			if t.Marks&(Order|Capital|Ideograph|FreeOrder) != 0 {
				state |= Order
			}
			heading := t.Marks&Label != 0 && t.Is(Send) // as in "Email: ..."
			if (heading || t.Marks&Inflected != 0) && state&Told == 0 {
				state &^= Order
			}
			t.Marks |= state
			if state&Order != 0 {
				s.Orders |= t.Concepts & Verbs
			}
			state = 0
		}
		if t.Is(opens) {
			state |= Order
		}
		if t.Is(Must | Please) {
			state |= Told
		}
		if t.Is(Not | Without) {
			state |= Negated
		}
	}
}
