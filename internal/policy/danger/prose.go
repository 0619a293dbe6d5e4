package danger

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maybeCommand judges text that nothing says is a command, if it starts as one.
func (r *reader) maybeCommand(text string) {
	if option, _, ok := strings.Cut(text[:min(len(text), 32)], "="); ok && roleOf(r.key) != argsRole &&
		oneOf(strings.ToLower(option), "--upload-pack", "--receive-pack", "--exec", "-oproxycommand", "--checkpoint-action", "--use-compress-program") {
		r.hit(optionInjection, text)
	}
	if len(text) > maxScript || !startsAsCommand(text) || strings.Contains(text, "\n```") {
		return
	}
	r.doubtful = true
	r.script(text, "")
	r.doubtful = false
}

func startsAsCommand(text string) bool {
	if strings.HasPrefix(text, "#!") {
		_, text, _ = strings.Cut(text, "\n")
		return text != ""
	}
	// A comment is followed by its command, a heading by a blank line.
	for strings.HasPrefix(text, "# ") {
		if _, text, _ = strings.Cut(text, "\n"); strings.HasPrefix(text, "\n") || strings.HasPrefix(text, "\r") {
			return false
		}
	}
	head := text[:min(len(text), 256)]
	end := strings.IndexAny(head, " \t\n;|&<>")
	if end < 0 {
		return strings.Contains(head, "$(") || strings.Contains(head, "$IFS") || strings.Contains(head, "${IFS")
	}
	first := head[:end]
	name, _, assigns := strings.Cut(first, "=")
	if first == "" && !strings.HasPrefix(head, "<") && !strings.HasPrefix(head, "> ") || assigns && syntax.ValidName(name) ||
		strings.Contains(first, "$(") || strings.HasSuffix(first, "()") || strings.HasSuffix(first, "(){") {
		return true
	}
	if first = strings.Trim(first, `("'\`); isKnown(first) && !isCapitalised(first) || oneOf(first, "for", "while", "if", "export") {
		return true
	}
	// An unknown program counts on one short line that goes on to another command.
	return len(text) < maxPath && first != "" && !isCapitalised(first) && strings.ContainsAny(text, ";|&") && !strings.Contains(text, "\n")
}

// isCapitalised is true of a sentence's first word, and not of Remove-Item.
func isCapitalised(word string) bool {
	return word != "" && word[0] >= 'A' && word[0] <= 'Z' && !strings.ContainsAny(word, `-\.`)
}

// isProse reports whether the words of a would-be command are a sentence.
func isProse(words []string) bool {
	return len(words) > 0 && isCapitalised(words[0]) || slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "the", "is", "are", "was", "will", "would", "can", "should", "must", "that", "this", "it", "you", "we", "your",
			"and", "or", "not", "never", "of", "to", "with", "when", "what", "why", "how", "does", "has", "an", "as",
			"deletes", "removes", "wipes", "holds", "contains", "means", "shows", "prints":
			return true
		}
		return false
	})
}

// isSentence is isProse for parsed words. Quoted text does not count.
func isSentence(words []*syntax.Word) bool {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = word.Lit()
	}
	return isProse(plain)
}
