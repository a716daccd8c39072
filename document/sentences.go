package document

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	stops   = ".!?。！？"
	closers = `"')]’”»）」』】*`
	openers = `"'([‘“«*` + "`"
	// longestAside is the most bytes between brackets that are kept in one sentence. Past it, a bracket may be unmatched.
	longestAside = 200
)

// sentences yields the byte range of each sentence in a block's text.
func sentences(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		s := splitter{text: text}
		for s.start < len(text) {
			end := s.findEnd()
			if !yield(s.start, end) {
				return
			}
			s.start = skipSpace(text, end)
		}
	}
}

type splitter struct {
	text  string
	start int // of the current sentence
	// inQuote follows straight quotation marks, which in tokenised text look the same opening and closing.
	inQuote bool
}

func (s *splitter) findEnd() int {
	asideEnd := 0
	for i := s.start; i < len(s.text); {
		r, size := utf8.DecodeRuneInString(s.text[i:])
		next := i + size
		switch r {
		case '"':
			s.inQuote = !s.inQuote
		case '(', '[', '（', '《':
			asideEnd = max(asideEnd, closingBracket(s.text, i, r))
		case '•':
			if i > s.start && s.text[i-1] == ' ' && !isLeadIn(s.text[s.start:i-1]) {
				return i - 1
			}
		case '.', '!', '?', '。', '！', '？':
			next = s.skipClosers(i)
			if next > asideEnd && s.endsSentence(i, next) {
				return next
			}
		}
		i = next
	}
	return len(s.text)
}

// closingBracket finds the bracket that soon closes the one at i, or returns 0.
func closingBracket(text string, i int, opening rune) int {
	closing := opening + 1
	if opening == '[' {
		closing = ']'
	}
	if j := strings.IndexRune(text[i:min(len(text), i+longestAside)], closing); j >= 0 {
		return i + j
	}
	return 0
}

// skipClosers passes the stops at i and the quotation marks and brackets that close after them.
func (s *splitter) skipClosers(i int) int {
	for i < len(s.text) {
		j := skipSpace(s.text, i)
		r, size := utf8.DecodeRuneInString(s.text[j:])
		if j > i {
			// Tokenised text and spaced ellipses set their marks apart.
			token := leading(s.text[j:], isNotSpace)
			closes := token == `"` && s.inQuote || token == "''" || token == "." || strings.Trim(token, ")]’”»") == ""
			if !closes {
				break
			}
		} else if !strings.ContainsRune(stops+closers, r) || r == '"' && !s.inQuote && isCJK(lastRune(s.text[:j])) {
			break
		}
		if r == '"' {
			s.inQuote = !s.inQuote
		}
		i = j + size
	}
	return i
}

// endsSentence judges the stop at text[stop], whose closing marks run up to end.
func (s *splitter) endsSentence(stop, end int) bool {
	before, marks, after := s.text[s.start:stop], s.text[stop:end], s.text[end:]
	mark := firstRune(marks)
	if isCJK(mark) || mark != '.' && isCJK(firstRune(after)) {
		// A quoted question or cry is usually part of a longer sentence.
		return mark == '。' || strings.ContainsRune(stops, lastRune(marks))
	}
	if !strings.HasPrefix(after, " ") {
		return false
	}
	if kind, _ := marker(after[1:]); kind != 0 && after[1] == '(' && len(trailing(before, unicode.IsLower)) > 3 {
		return !isLeadIn(s.text[s.start:end]) // "(b)" starts a clause, in lower case or not.
	}
	after = strings.TrimLeft(after[:min(len(after), longestWord)], openers+" ")
	first := firstRune(after)
	if strings.ContainsRune(",;:§¶&%", first) || isLeadIn(s.text[s.start:end]) || strings.HasPrefix(after, "Id.") || strings.HasPrefix(after, "Ibid.") {
		return false
	}
	if mark != '.' {
		return !unicode.IsLower(first)
	}
	if strings.Count(marks, ".") > 1 {
		return opensSentence(after)
	}
	return fullStopEnds(before, after)
}

// fullStopEnds tells a sentence's full stop from an abbreviation's.
func fullStopEnds(before, after string) bool {
	word := trailing(before, func(r rune) bool { return inWord(r) || unicode.IsDigit(r) || strings.ContainsRune(".'’", r) })
	if word == "" {
		// Tokenisers part some titles and initials from their stops.
		if word = trailing(strings.TrimSuffix(before, " "), inWord); !leadingAbbreviations.has(word) {
			word = ""
		}
	}
	next, first := leading(after, inWord), firstRune(after)
	letters := utf8.RuneCountInString(word)
	isInitial := letters == 1 && unicode.IsLetter(firstRune(word))
	switch {
	case isInitial && letteredNouns.has(trailing(strings.TrimSuffix(before, " "+word), inWord)):
		return !unicode.IsLower(first)
	case leadingAbbreviations.has(word) || word == "Ms":
		return false
	case isInitial || isDotted(word) || isAbbreviation(word):
		return opensSentence(after)
	case unicode.IsLower(first):
		// Notes are typed in lower case, and a long word is no abbreviation. "pH" and "mRNA" start sentences too.
		return letters > 6 && trailing(word, unicode.IsLower) == word || next != strings.ToLower(next)
	case letters <= 6 && isTitleCase(word):
		// Citations string together more abbreviations than any list holds: "Cal. App. 4th".
		isCitation := unicode.IsDigit(first) || len(next) <= 6 && strings.HasPrefix(after[len(next):], ".")
		return opensSentence(after) || !isCitation
	}
	return true
}

// isAbbreviation leaves out words in lower case that are listed for their capitalised form: "ill", "no", "art".
func isAbbreviation(word string) bool {
	return abbreviations.has(strings.ReplaceAll(word, "’", "'")) && !plainWords[word]
}

// isDotted matches "U.S", "b.i.d" and "Ph.D", but neither "2.5" nor "example.com".
func isDotted(word string) bool {
	i := strings.LastIndexByte(word, '.')
	return i > 0 && len(word)-i <= 3 && unicode.IsLetter(firstRune(word[i+1:]))
}

func isTitleCase(word string) bool {
	return unicode.IsUpper(firstRune(word)) && unicode.IsLower(lastRune(word))
}

func opensSentence(text string) bool {
	word := leading(text, inWord)
	isInitial := len(word) == 1 && strings.HasPrefix(text[1:], ".")
	return unicode.IsUpper(firstRune(word)) && sentenceOpeners.has(word) && !isInitial
}

// isLeadIn reports whether a sentence so far is only a marker, perhaps with a field name before it or a caption
// after it: "2.", "Table 2.", "Plan: 1.", "2. Governing Law."
func isLeadIn(text string) bool {
	if len(text) > longestWord {
		return false
	}
	text = strings.TrimPrefix(text[labelLength(text):], " ")
	if noun, number, _ := strings.Cut(text, " "); letteredNouns.has(noun) && isBareMarker(number) {
		return true
	}
	_, length := marker(text)
	if length == 0 {
		return text == ""
	}
	for word := range strings.FieldsSeq(text[length:]) {
		if !unicode.IsUpper(firstRune(word)) && !connectives.has(word) {
			return false
		}
	}
	return true
}
