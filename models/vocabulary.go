package models

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/llama"
)

// Questions and forced text recur in every sentence, so short texts are tokenized once.
const (
	maxRememberedBytes = 48
	maxRememberedTexts = 1 << 16
)

// tokenizer keeps users' text as text: its tokens spell exactly what it is given, and none is a control token.
type tokenizer struct {
	model *llama.Model
	// pieces is empty for a control token.
	pieces   []string
	controls []engine.Mark // Longest first.
	// anchor goes before each text, and anchorTokens are then dropped: SentencePiece puts a space before every input.
	anchor       string
	anchorTokens int

	mutex      sync.RWMutex
	remembered map[string][]int32
}

func newTokenizer(model *llama.Model) (*tokenizer, error) {
	t := &tokenizer{model: model, remembered: map[string][]int32{}}
	for id, piece := range model.Pieces() {
		// Added tokens are tags such as </think>, but for Gemma's runs of white space.
		if piece.Control || piece.EndsTurn || piece.Added && strings.TrimSpace(piece.Text) != "" {
			if piece.Text != "" {
				t.controls = append(t.controls, engine.Mark{Text: piece.Text, Control: true, Token: int32(id)})
			}
			piece.Text = ""
		}
		t.pieces = append(t.pieces, piece.Text)
	}
	if len(t.pieces) == 0 {
		return nil, errors.New("it has no tokenizer")
	}
	slices.SortStableFunc(t.controls, func(a, b engine.Mark) int { return len(b.Text) - len(a.Text) })
	probe, err := model.Tokenize("x")
	if err == nil && t.spell(probe) != "x" {
		t.anchor = "\x02" // No vocabulary joins this character to the next.
		probe, err = model.Tokenize(t.anchor)
		t.anchorTokens = len(probe)
	}
	return t, err
}

func (t *tokenizer) vocabulary() *grammar.Vocabulary {
	return grammar.NewVocabulary(t.pieces, t.encode)
}

func (t *tokenizer) spell(tokens []int32) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(t.pieces[token])
	}
	return text.String()
}

func (t *tokenizer) encode(text string) ([]int32, error) {
	if len(text) > maxRememberedBytes {
		return t.encodePlain(text)
	}
	t.mutex.RLock()
	tokens, known := t.remembered[text]
	t.mutex.RUnlock()
	if known {
		return tokens, nil
	}
	tokens, err := t.encodePlain(text)
	if err == nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if len(t.remembered) == maxRememberedTexts {
			clear(t.remembered)
		}
		t.remembered[strings.Clone(text)] = tokens
	}
	return tokens, err
}

// encodePlain falls back on halves of a text that spells an added token, which llama.cpp finds even with special tokens off.
func (t *tokenizer) encodePlain(text string) ([]int32, error) {
	if text == "" {
		return nil, nil
	}
	tokens, err := t.model.Tokenize(t.anchor + text)
	if err != nil {
		return nil, err
	}
	if tokens = tokens[min(len(tokens), t.anchorTokens):]; t.spell(tokens) == text {
		return tokens, nil
	}
	// Cut one character past where the spelling goes wrong, so that the rest is tokenized as usual.
	cut := 0
	for _, token := range tokens {
		if t.pieces[token] == "" || !strings.HasPrefix(text[cut:], t.pieces[token]) {
			break
		}
		cut += len(t.pieces[token])
	}
	for cut > 0 && (cut == len(text) || !utf8.RuneStart(text[cut])) {
		cut--
	}
	_, size := utf8.DecodeRuneInString(text[cut:])
	if size == len(text) {
		return t.encodeBytes(text)
	}
	if cut+size < len(text) {
		cut += size
	}
	head, err := t.encodePlain(text[:cut])
	if err != nil {
		return nil, err
	}
	tail, err := t.encodePlain(text[cut:])
	return slices.Concat(head, tail), err
}

// encodeBytes spells a character that the tokenizer would change, as SentencePiece does U+2581.
func (t *tokenizer) encodeBytes(text string) ([]int32, error) {
	tokens := make([]int32, len(text))
	for i := range tokens {
		if tokens[i] = int32(slices.Index(t.pieces, text[i:i+1])); tokens[i] < 0 {
			return nil, engine.ErrUnwritable
		}
	}
	return tokens, nil
}

// markup splits a template's own text into control tokens and plain text.
func (t *tokenizer) markup(text string) (marks engine.Markup) {
	plain := 0
	for at := 0; at < len(text); at++ {
		if i := slices.IndexFunc(t.controls, func(m engine.Mark) bool { return strings.HasPrefix(text[at:], m.Text) }); i >= 0 {
			marks = append(marks, engine.Mark{Text: text[plain:at]}, t.controls[i])
			plain = at + len(t.controls[i].Text)
			at = plain - 1
		}
	}
	return append(marks, engine.Mark{Text: text[plain:]})
}

// controlText is the spelling of a control token, or "" for any other id.
func (t *tokenizer) controlText(token int32) string {
	if i := slices.IndexFunc(t.controls, func(m engine.Mark) bool { return m.Token == token }); i >= 0 {
		return t.controls[i].Text
	}
	return ""
}
