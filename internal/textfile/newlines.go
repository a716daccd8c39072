package textfile

import (
	"io"

	"golang.org/x/text/transform"
)

// WithLF turns CRLF and CR, with which some spreadsheets still end rows, into LF.
func WithLF(r io.Reader) io.Reader { return transform.NewReader(r, &newlines{}) }

type newlines struct{ afterCR bool }

func (n *newlines) Reset() { n.afterCR = false }

func (n *newlines) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		c := src[read]
		isRepeat := c == '\n' && n.afterCR
		if n.afterCR = c == '\r'; n.afterCR {
			c = '\n'
		}
		if !isRepeat {
			dst[written] = c
			written++
		}
	}
	return written, read, nil
}
