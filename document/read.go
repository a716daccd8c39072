package document

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"chatie-local/internal/textfile"
)

// maxDocumentBytes limits a file that is one document, and a line of JSONL.
const maxDocumentBytes = 256 << 20

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB for one document; split it", maxDocumentBytes>>20)
	errEncoding = errors.New("the bytes do not decode as text; if it is text, name its encoding with --encoding, such as windows-1252, gb18030 or utf-16le")
)

type format int

const (
	unknownFormat format = iota
	textFormat
	jsonlFormat
)

var formats = map[string]format{
	".txt": textFormat, ".text": textFormat, ".md": textFormat, ".markdown": textFormat,
	".jsonl": jsonlFormat, ".ndjson": jsonlFormat,
}

func formatOf(name string) format { return formats[strings.ToLower(filepath.Ext(name))] }

// Documents reads the inputs one document at a time, in order. It stops early when ctx ends.
func (in *Inputs) Documents(ctx context.Context) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		r := reader{Inputs: in}
		for _, path := range in.Files {
			for d := range r.readPath(path) {
				if ctx.Err() != nil || !yield(d) {
					return
				}
			}
		}
	}
}

// reader holds what one pass over the inputs shares.
type reader struct {
	*Inputs
}

func (r *reader) readPath(path string) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		source := &countingReader{Reader: r.options.Stdin}
		if path != stdinPath {
			file, err := os.Open(path)
			if err != nil {
				yield(failed(path, err))
				return
			}
			defer file.Close()
			source.Reader = file
		}
		for d := range r.read(path, source) {
			d.InputBytes, source.count = source.count, 0
			if !yield(d) {
				return
			}
		}
	}
}

func (r *reader) read(name string, source io.Reader) iter.Seq[*Document] {
	text := bufio.NewReader(textfile.Decode(source, r.encoding))
	if formatOf(name) == jsonlFormat {
		return r.readJSONL(name, text)
	}
	content, err := readText(text)
	if err != nil {
		return only(failed(name, err))
	}
	return only(&Document{ID: name, Text: content})
}

func readText(decoded io.Reader) (string, error) {
	var text strings.Builder
	switch size, err := io.Copy(&text, io.LimitReader(decoded, maxDocumentBytes+1)); {
	case err != nil:
		return "", err
	case size > maxDocumentBytes:
		return "", errTooLarge
	case !textfile.Valid(text.String()):
		return "", errEncoding
	}
	return text.String(), nil
}

func failed(id string, err error) *Document { return &Document{ID: id, Err: withoutPath(err)} }

func only(d *Document) iter.Seq[*Document] {
	return func(yield func(*Document) bool) { yield(d) }
}

type countingReader struct {
	io.Reader
	count int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}
