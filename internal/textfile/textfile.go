// Package textfile turns a file's bytes into UTF-8 text.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader reads UTF-8, or UTF-16 with a BOM. It drops the BOM and fails on bytes that do not decode.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(Decode(r, nil), encoding.UTF8Validator)
}

// Decode reads text in the encoding that its BOM names, or else in named; nil means UTF-8. It drops the BOM.
// What does not decode comes out as invalid UTF-8, so that a caller can refuse one line with Valid and read on.
func Decode(r io.Reader, named encoding.Encoding) io.Reader {
	source := bufio.NewReader(r)
	head, _ := source.Peek(3) // A short file has no BOM, and a failing one fails again when it is read.
	isUTF16 := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	isUTF8 := string(head) == "\uFEFF" || !isUTF16 && (named == nil || named == unicode.UTF8)
	if isUTF8 {
		return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
	}
	if isUTF16 {
		named = encoding.Nop
	}
	return transform.NewReader(source, strict{unicode.BOMOverride(named.NewDecoder())})
}

// Valid reports whether text came out of Decode whole. NUL marks a binary file, or UTF-16 with no BOM.
func Valid(text string) bool {
	return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0
}

// IsPlainlyUTF8 reports whether all of r is valid UTF-8 with a character beyond ASCII, as text in another encoding almost never is.
func IsPlainlyUTF8(r io.Reader) (beyondASCII bool) {
	for source := bufio.NewReader(r); ; {
		char, size, err := source.ReadRune()
		if err != nil || char == 0 || char == utf8.RuneError && size == 1 {
			return beyondASCII && errors.Is(err, io.EOF)
		}
		beyondASCII = beyondASCII || size > 1
	}
}

// strict exposes a decoder's failures, which it would hide behind U+FFFD.
type strict struct{ transform.Transformer }

func (s strict) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = s.Transformer.Transform(dst, src, atEOF)
	for rest := dst[:written]; ; {
		i := bytes.Index(rest, []byte("\uFFFD"))
		if i < 0 {
			return written, read, err
		}
		rest[i] = 0xff
		rest = rest[i:]
	}
}
