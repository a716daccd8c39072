package grammar

import (
	"bytes"
	"unicode/utf8"
)

// Matcher follows one answer through its shape, token by token.
type Matcher struct {
	vocabulary *Vocabulary
	state      state
	// scratch is a stack of the bytes left to try at each depth of a walk.
	scratch []byte
}

// NewMatcher starts at the beginning of the shape.
func NewMatcher(vocabulary *Vocabulary, shape Shape) *Matcher {
	return &Matcher{vocabulary: vocabulary, state: state{}.enter(shape.compile(nil))}
}

// Done reports whether the answer is complete.
func (m *Matcher) Done() bool { return m.state.op == nil }

// CutShort reports whether a list has reached its limit.
func (m *Matcher) CutShort() bool { return m.state.cutShort }

// AppendAllowed adds every token that may come next, in the order of their bytes.
func (m *Matcher) AppendAllowed(tokens []int32) []int32 {
	m.walk(m.state, root(m.vocabulary.sorted), func(token int32) bool {
		tokens = append(tokens, token)
		return true
	})
	return tokens
}

// walk visits the tokens below a node of the vocabulary that the state accepts, until visit returns false.
func (m *Matcher) walk(from state, at node, visit func(int32) bool) bool {
	start := len(m.scratch)
	m.scratch = from.appendBytes(m.scratch)
	defer func() { m.scratch = m.scratch[:start] }()
	for i, end := start, len(m.scratch); i < end; i++ {
		child := at.child(m.vocabulary.sorted, m.scratch[i])
		if child.empty() {
			continue
		}
		after := from.step(m.scratch[i])
		for _, token := range m.vocabulary.endingAt(child) {
			if !visit(token) {
				return false
			}
		}
		if !m.walk(after, child, visit) {
			return false
		}
	}
	return true
}

// Allows reports whether a token may come next, and changes nothing.
func (m *Matcher) Allows(token int32) bool {
	_, ok := m.after(m.vocabulary.pieces[token])
	return ok && m.vocabulary.pieces[token] != ""
}

// Accept moves past a token, which must be allowed.
func (m *Matcher) Accept(token int32) {
	for _, b := range []byte(m.vocabulary.pieces[token]) {
		m.state = m.state.step(b)
	}
}

// ListMayEndAfter reports whether, once text is written, the choice is between another item and "]".
func (m *Matcher) ListMayEndAfter(text string) bool {
	at, ok := m.after(text)
	return ok && at.op != nil && (at.op.kind == opListStart || at.op.kind == opListNext)
}

func (m *Matcher) after(text string) (state, bool) {
	at := m.state
	for i := range len(text) {
		if m.scratch = at.appendBytes(m.scratch[:0]); bytes.IndexByte(m.scratch, text[i]) < 0 {
			return at, false
		}
		at = at.step(text[i])
	}
	return at, true
}

// Draft guesses up to limit more tokens of the string being written, from the text that it is copied from.
func (m *Matcher) Draft(limit int) []int32 {
	const bytesPerToken = 8
	at := m.state
	if at.op == nil || at.op.kind != opString || at.at.depth == 0 {
		return nil
	}
	rest := at.op.sorted[at.at.lo][at.at.depth:]
	tokens, _ := m.vocabulary.encode(wholeCharacters([]byte(rest[:min(len(rest), limit*bytesPerToken)]))) // A guess may be empty.
	return tokens[:min(len(tokens), limit)]
}

// Forced lists the tokens that come next whatever the model thinks, and changes nothing. It leaves out
// any that a longer legal token could replace: forcing "[" where the model would write `["` steers it to "[]".
func (m *Matcher) Forced() ([]int32, error) {
	var text []byte
	end := m.state
	for m.scratch = end.appendBytes(m.scratch[:0]); len(m.scratch) == 1; m.scratch = end.appendBytes(m.scratch[:0]) {
		text, end = append(text, m.scratch[0]), end.step(m.scratch[0])
	}
	whole := wholeCharacters(text)
	if whole == "" {
		return nil, nil
	}
	tokens, err := m.vocabulary.encode(whole)
	for i, token := range tokens {
		if m.canCross(text, end) {
			return tokens[:i], nil
		}
		text = text[len(m.vocabulary.pieces[token]):]
	}
	return tokens, err
}

// canCross reports whether one legal token spells all of text and more.
func (m *Matcher) canCross(text []byte, end state) bool {
	at := root(m.vocabulary.sorted)
	for _, b := range text {
		if at = at.child(m.vocabulary.sorted, b); at.empty() {
			return false
		}
	}
	return !m.walk(end, at, func(int32) bool { return false })
}

// wholeCharacters is the part of text that a tokenizer can read. A byte-level token may stop inside a character.
func wholeCharacters(text []byte) string {
	for length := len(text); length > max(0, len(text)-utf8.UTFMax); length-- {
		if utf8.Valid(text[:length]) {
			return string(text[:length])
		}
	}
	return ""
}
