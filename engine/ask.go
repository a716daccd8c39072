package engine

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/grammar"
)

const (
	// maxDraft is about the length of a name's tail. Longer guesses are seldom right.
	maxDraft = 3
	// maxFreeTokens ends an answer that no grammar bounds.
	maxFreeTokens = 768
	// SketchSize is how many logits a sketch holds, when the vocabulary has that many.
	SketchSize = 1024
)

var errNotFinite = errors.New("the model gave numbers that are not finite; its file may be damaged, so copy it again")

// Ask implements Conversation.
func (b *branch) Ask(question Question) (*Answer, error) {
	if err := b.Pose(question); err != nil {
		return nil, err
	}
	w := writer{branch: b, question: question, vocabulary: b.chat.Vocabulary, answer: &Answer{}}
	write := w.writeConstrained
	if question.Constraint == None {
		write = w.writeFreely
	}
	if err := write(); err != nil {
		return nil, err
	}
	w.answer.parse(string(w.text), question.Shape)
	return w.answer, nil
}

// writer takes one answer from the model, token by token.
type writer struct {
	branch     *branch
	question   Question
	vocabulary *grammar.Vocabulary
	matcher    *grammar.Matcher
	sampler    Sampler // Nil unless the question asks for GBNF.
	answer     *Answer
	text       []byte
	allowed    []int32
}

func (w *writer) writeConstrained() (err error) {
	shape := w.question.Grammar()
	w.matcher = grammar.NewMatcher(w.vocabulary, shape)
	if w.question.Constraint == GBNF {
		if w.sampler, err = w.branch.engine.backend.NewSampler(grammar.GBNF(shape)); err != nil {
			return err
		}
		defer w.sampler.Close()
	}
	for !w.matcher.Done() {
		tokens, err := w.matcher.Forced()
		if err == nil && len(tokens) == 0 {
			tokens, err = w.decide()
		}
		if err != nil {
			return err
		}
		for _, token := range tokens {
			w.matcher.Accept(token)
			w.append(token)
			if w.sampler != nil {
				if err := w.sampler.Accept(token); err != nil {
					return err
				}
			}
		}
	}
	w.answer.CutShort = w.matcher.CutShort()
	return nil
}

// decide lets the model pick the next token.
func (w *writer) decide() ([]int32, error) {
	if err := w.mask(); err != nil {
		return nil, err
	}
	row, total, err := w.read(func() []int32 { return w.matcher.Draft(maxDraft) })
	if err != nil {
		return nil, err
	}
	return []int32{w.choose(row, total)}, nil
}

// mask sets allowed, in the order of the tokens' bytes.
func (w *writer) mask() error {
	if w.sampler == nil {
		w.allowed = w.matcher.AppendAllowed(w.allowed[:0])
	} else {
		allowed, err := w.sampler.Allowed()
		if err != nil {
			return err
		}
		// GBNF cannot end a list at a repeat, and takes a control token for its spelling.
		w.allowed = slices.DeleteFunc(allowed, func(token int32) bool { return !w.matcher.Allows(token) })
		slices.SortFunc(w.allowed, func(a, b int32) int {
			return cmp.Or(strings.Compare(w.vocabulary.Piece(a), w.vocabulary.Piece(b)), int(a-b))
		})
	}
	if len(w.allowed) == 0 {
		return ErrUnwritable
	}
	return nil
}

// read returns the next row of logits and its log-sum-exp.
func (w *writer) read(guess func() []int32) ([]float32, float32, error) {
	row, err := w.branch.logits(guess)
	if err != nil {
		return nil, 0, err
	}
	total := w.branch.engine.backend.LogSumExp(row)
	if math.IsNaN(float64(total)) || math.IsInf(float64(total), 0) {
		return nil, 0, errNotFinite
	}
	if w.question.WantsSketch && w.answer.Sketch == nil {
		w.answer.Sketch = make([]float32, min(SketchSize, len(row)))
		for i := range w.answer.Sketch {
			w.answer.Sketch[i] = row[i*(len(row)/len(w.answer.Sketch))] - total
		}
	}
	return row, total, nil
}

func (w *writer) append(token int32) {
	w.branch.Append(token)
	w.text = append(w.text, w.vocabulary.Piece(token)...)
}

// writeFreely takes the likeliest token until the JSON is whole or the model stops.
func (w *writer) writeFreely() error {
	defer w.branch.Say("\n")
	for range maxFreeTokens {
		row, total, err := w.read(func() []int32 { return nil })
		if err != nil {
			return err
		}
		token := int32(slices.Index(row, slices.Max(row)))
		if w.vocabulary.Piece(token) == "" {
			return nil
		}
		w.answer.decisions = append(w.answer.decisions, decision{at: len(w.text) + len(w.vocabulary.Piece(token)) - 1, logProbability: float64(row[token] - total)})
		w.append(token)
		if start, end := unfence(string(w.text)); gjson.ValidBytes(w.text[start:end]) {
			return nil
		}
	}
	w.answer.CutShort = true
	return nil
}
