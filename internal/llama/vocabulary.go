package llama

// #include "shim.h"
import "C"

import (
	"errors"
	"unicode/utf8"
	"unsafe"
)

// Piece describes one token.
type Piece struct {
	Text string
	// Control tokens structure a chat. Added ones were put in the vocabulary by hand, and
	// Tokenize finds them in plain text.
	Control, Added, EndsTurn bool
}

func (m *Model) size() int {
	if C.llama_vocab_type(m.vocab) == C.LLAMA_VOCAB_TYPE_NONE {
		return 0
	}
	return int(C.llama_vocab_n_tokens(m.vocab))
}

// Pieces lists the vocabulary by token id. It is empty for a file with no tokenizer.
func (m *Model) Pieces() []Piece {
	pieces := make([]Piece, m.size())
	text := make([]byte, 1024)
	for id := range pieces {
		token := C.llama_token(id)
		length := max(0, C.shim_piece(m.vocab, token, (*C.char)(unsafe.Pointer(&text[0])), C.int32_t(len(text))))
		attributes := C.llama_vocab_get_attr(m.vocab, token)
		pieces[id] = Piece{
			Text:     string(text[:length]),
			Control:  attributes&(C.LLAMA_TOKEN_ATTR_CONTROL|C.LLAMA_TOKEN_ATTR_UNKNOWN|C.LLAMA_TOKEN_ATTR_UNUSED) != 0,
			Added:    attributes&C.LLAMA_TOKEN_ATTR_USER_DEFINED != 0,
			EndsTurn: bool(C.llama_vocab_is_eog(m.vocab, token)),
		}
	}
	return pieces
}

// Edges returns the tokens that begin and end a text, -1 for one that is missing, and whether the model expects the first.
func (m *Model) Edges() (begin, end int32, needsBegin bool) {
	return int32(C.llama_vocab_bos(m.vocab)), int32(C.llama_vocab_eos(m.vocab)), bool(C.llama_vocab_get_add_bos(m.vocab))
}

// Tokenize reads text with control tokens off. It is safe for concurrent use.
func (m *Model) Tokenize(text string) ([]int32, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	m.open.RLock()
	defer m.open.RUnlock()
	if m.vocab == nil {
		return nil, errors.New("the model is closed")
	}
	for room := len(text)/2 + 8; ; {
		tokens := make([]int32, room)
		count := C.shim_tokenize(m.vocab, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.int32_t(len(text)),
			(*C.llama_token)(&tokens[0]), C.int32_t(room))
		switch {
		case count == C.SHIM_THREW:
			return nil, errors.New("the model's tokenizer cannot read the text")
		case count >= 0:
			return tokens[:count], nil
		}
		room = int(-count)
	}
}
