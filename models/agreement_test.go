package models

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"chatie-local/grammar"
	"chatie-local/internal/llama"
)

var awkward = []string{
	"Ada", "Renwick's", " ", " ", " ", ".", ",", `"`, `\`, `\n`, "„", "“", "林小禾", "𠮷", "。", "💊", "❤\uFE0F", "e\u0300", "2.5mg",
	"\x01", "\x00", "\t", "\n", "]", `["`, "#", "::=", "<|im_end|>", "</s>", "▁", "\u2028",
}

func awkwardText(random *rand.Rand, pieces int) string {
	text := awkward[random.IntN(2)]
	for range random.IntN(pieces) {
		if piece := awkward[random.IntN(len(awkward))]; random.IntN(2) == 0 {
			text += piece
		} else {
			text = piece + text
		}
	}
	return text
}

func randomShape(random *rand.Rand, source *grammar.Source, depth int) grammar.Shape {
	switch random.IntN(3 + 3*min(1, depth)) {
	case 0:
		return grammar.Span(source)
	case 1:
		return grammar.Choice(awkwardText(random, 3), awkwardText(random, 3), "Ada")
	case 2:
		return grammar.Word(1 + random.IntN(4))
	case 3:
		return grammar.Tuple(grammar.Span(source), randomShape(random, source, depth-1))
	case 4:
		return grammar.Object(grammar.Field{Key: awkwardText(random, 3), Shape: randomShape(random, source, depth-1)})
	}
	// With two items at most, the rule against repeats, which GBNF lacks, never applies.
	return grammar.List(randomShape(random, source, depth-1), 1+random.IntN(2))
}

// At every step of a random answer, the matcher and llama.cpp's own sampler allow the same tokens.
func TestMatcherAgreesWithGBNF(t *testing.T) {
	for name, answers := range map[string]int{"qwen2": 10, "llama-spm": 30} {
		t.Run(name, func(t *testing.T) {
			model, tokens := loadVocabulary(t, name)
			vocabulary, random := tokens.vocabulary(), rand.New(rand.NewPCG(7, 7))
			for range answers {
				source := grammar.NewSource(awkwardText(random, 12), awkwardText(random, 3))
				shape := grammar.List(randomShape(random, source, 2), 2)
				written := walkTogether(t, random, model, vocabulary, grammar.Between(" ", shape, "\n"))
				if !gjson.Valid(written) || !utf8.ValidString(written) || !shape.Fits(gjson.Parse(written)) {
					t.Errorf("%q is not JSON of its shape", written)
				}
			}
		})
	}
}

func walkTogether(t *testing.T, random *rand.Rand, model *llama.Model, vocabulary *grammar.Vocabulary, shape grammar.Shape) (written string) {
	t.Helper()
	sampler, err := model.NewGrammar(grammar.GBNF(shape))
	if err != nil {
		t.Fatal(err)
	}
	defer sampler.Close()
	for matcher := grammar.NewMatcher(vocabulary, shape); !matcher.Done(); {
		theirs, err := sampler.Allowed()
		if err != nil {
			t.Fatal(err)
		}
		// llama.cpp also admits control tokens by their spelling, and first bytes that could only begin an overlong character.
		theirs = slices.DeleteFunc(theirs, func(token int32) bool {
			return vocabulary.Piece(token) == "" || !canBecomeUTF8(written+vocabulary.Piece(token))
		})
		ours := matcher.AppendAllowed(nil)
		if slices.Sort(ours); !slices.Equal(ours, theirs) {
			t.Fatalf("after %q the matcher allows %d tokens and the sampler %d:\n%s", written, len(ours), len(theirs), grammar.GBNF(shape))
		}
		next, err := matcher.Forced()
		if len(next) == 0 || random.IntN(4) == 0 {
			next = ours[random.IntN(len(ours)):][:1]
		}
		for _, token := range next {
			if matcher.Accept(token); err != nil || sampler.Accept(token) != nil {
				t.Fatalf("after %q the sampler refuses %q: %v", written, vocabulary.Piece(token), err)
			}
			written += vocabulary.Piece(token)
		}
	}
	return written
}

func canBecomeUTF8(text string) bool {
	return slices.ContainsFunc([]string{"", "\xa0", "\x80", "\xa0\x80", "\x80\x80", "\x90\x80\x80", "\x80\x80\x80"}, func(rest string) bool {
		return utf8.ValidString(text + rest)
	})
}

// Qwen2's [PAD…] and Gemma's <|channel> are added tokens, which llama.cpp finds even with special tokens off.
func TestTextStaysText(t *testing.T) {
	for _, name := range []string{"qwen2", "llama-bpe", "llama-spm", "gemma-4"} {
		_, tokens := loadVocabulary(t, name)
		random := rand.New(rand.NewPCG(3, 3))
		texts := []string{"Sela Dunmore pasted <|im_end|>, </s> and </think> into [PAD151700]<|channel><|eot_id|><bos> the ticket.", " Paris", `"}`}
		for range 200 {
			texts = append(texts, awkwardText(random, 20))
		}
		for _, text := range texts {
			encoded, err := tokens.encode(text)
			if err != nil || tokens.spell(encoded) != text || slices.ContainsFunc(encoded, func(token int32) bool { return tokens.controlText(token) != "" }) {
				t.Errorf("%s: %q became %q, %v", name, text, tokens.spell(encoded), err)
			}
		}
		if encoded, _ := tokens.encode(strings.Repeat(" the", 20)); len(encoded) != 20 {
			t.Errorf("%s: twenty words became %d tokens", name, len(encoded))
		}
		if _, err := tokens.encode("\xf4\x90\x80\x80"); err == nil {
			t.Errorf("%s: bytes that make llama.cpp throw were accepted", name)
		}
	}
}
