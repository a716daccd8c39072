package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// Vocabulary is a model's tokens, indexed for matching. It is safe for concurrent use.
type Vocabulary struct {
	pieces []string
	encode func(string) ([]int32, error)
	// sorted holds the non-empty pieces in byte order, and tokens their ids.
	sorted []string
	tokens []int32
}

// NewVocabulary takes each token's bytes, empty for a token that no answer may hold, and the
// tokenizer, whose tokens must spell exactly the text that it is given.
func NewVocabulary(pieces []string, encode func(string) ([]int32, error)) *Vocabulary {
	v := &Vocabulary{pieces: pieces, encode: encode}
	for id, piece := range pieces {
		if piece != "" {
			v.tokens = append(v.tokens, int32(id))
		}
	}
	slices.SortFunc(v.tokens, func(a, b int32) int { return cmp.Or(strings.Compare(pieces[a], pieces[b]), int(a-b)) })
	v.sorted = make([]string, len(v.tokens))
	for i, token := range v.tokens {
		v.sorted[i] = pieces[token]
	}
	return v
}

// Size counts all tokens.
func (v *Vocabulary) Size() int { return len(v.pieces) }

// Piece is a token's bytes, empty for a control token.
func (v *Vocabulary) Piece(token int32) string { return v.pieces[token] }

// Encode tokenizes plain text. The result holds no control token, and must not be changed.
func (v *Vocabulary) Encode(text string) ([]int32, error) { return v.encode(text) }

// Prefixes lists the tokens with which text can begin, shortest first.
func (v *Vocabulary) Prefixes(text string) []int32 {
	var tokens []int32
	for at := root(v.sorted); int(at.depth) < len(text) && !at.empty(); {
		at = at.child(v.sorted, text[at.depth])
		tokens = append(tokens, v.endingAt(at)...)
	}
	return tokens
}

// endingAt lists the tokens spelt by the path to a node. SentencePiece has two for some single bytes.
func (v *Vocabulary) endingAt(at node) []int32 {
	end := at.lo
	for end < at.hi && len(v.sorted[end]) == int(at.depth) {
		end++
	}
	return v.tokens[at.lo:end]
}
