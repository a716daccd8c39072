package document

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"

	"chatie-local/internal/textfile"
)

// maxDocumentBytes limits a file that is one document, and a row of JSONL or CSV.
const maxDocumentBytes = 256 << 20

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB for one document; split it", maxDocumentBytes>>20)
	errEncoding = errors.New("the bytes do not decode as text, or one is NUL; if it is text, name its encoding with --encoding, such as windows-1252, gb18030 or utf-16le")
)

// Documents reads the inputs one document at a time, in order. It stops early when ctx ends.
func (in *Inputs) Documents(ctx context.Context) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		for _, path := range in.Files {
			for d := range in.reader.readPath(ctx, path) {
				if ctx.Err() != nil || !yield(d) {
					return
				}
			}
		}
	}
}

// reader reads files and attachments.
type reader struct {
	options  Options
	encoding encoding.Encoding // of text with no BOM; nil is UTF-8
	depth    int               // of the message part being read
}

func (r reader) readPath(ctx context.Context, path string) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		source := &countingReader{Reader: r.options.Stdin}
		if path != stdinPath {
			file, size, err := open(path)
			if err != nil {
				d := failed(path, err)
				d.InputBytes = size
				yield(d)
				return
			}
			defer file.Close()
			if source.Reader = file; r.encoding != nil && textfile.IsPlainlyUTF8(io.NewSectionReader(file, 0, size)) {
				r.encoding = nil // The flag was given for other files of the run, and would garble this one.
			}
		}
		var counted int64
		for d := range r.read(ctx, path, source) {
			d.InputBytes, counted = source.count-counted, source.count
			if !yield(d) {
				return
			}
		}
	}
}

// open refuses a file that is too large without reading it. Files of rows stream, so they have no limit.
func open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if f := formatOf(path); info.Size() > maxDocumentBytes && f != jsonlFormat && f != csvFormat {
		return nil, info.Size(), errTooLarge
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

func (r reader) read(ctx context.Context, name string, source io.Reader) iter.Seq[*Document] {
	buffered := bufio.NewReader(source)
	head, _ := buffered.Peek(longestSignature) // A file that fails here fails again when it is read.
	switch f := detectFormat(name, head); f {
	case mailFormat:
		return r.readMail(ctx, name, buffered)
	case unknownFormat, textFormat, jsonlFormat, csvFormat:
		return r.readDecoded(name, f, textfile.Decode(buffered, r.encoding))
	default:
		d, err := readWhole(ctx, f, buffered, r.encoding)
		if err != nil {
			return only(failed(name, err))
		}
		d.ID = name
		return only(d)
	}
}

func (r reader) readDecoded(name string, f format, text io.Reader) iter.Seq[*Document] {
	if f == unknownFormat {
		var first string
		first, text = firstLine(text)
		f = r.formatByFirstLine(name, first)
	}
	switch f {
	case jsonlFormat:
		return r.readJSONL(name, textfile.WithLF(text))
	case csvFormat:
		return r.readCSV(name, textfile.WithLF(text))
	}
	content, err := readText(text)
	if err != nil {
		return only(failed(name, err))
	}
	return only(&Document{ID: name, Text: content})
}

// firstLine gives the first line that is not blank, and a reader of the whole text. An error recurs in that reader.
func firstLine(text io.Reader) (line string, whole io.Reader) {
	var consumed strings.Builder
	scanner := bufio.NewScanner(io.TeeReader(text, &consumed))
	scanner.Buffer(nil, maxDocumentBytes)
	for line == "" && scanner.Scan() {
		line = strings.TrimSpace(scanner.Text())
	}
	return line, io.MultiReader(strings.NewReader(consumed.String()), text)
}

// formatByFirstLine serves standard input and files with no known extension.
func (r reader) formatByFirstLine(name, line string) format {
	if isJSONObject(line) && gjson.Get(line, r.options.textField()).Exists() {
		return jsonlFormat
	}
	if name != stdinPath || r.options.TextField == "" {
		return textFormat
	}
	if _, err := r.findHeader(line); err == nil && !strings.HasPrefix(line, "{") {
		return csvFormat
	}
	return jsonlFormat
}

func readText(decoded io.Reader) (string, error) {
	content, err := readLimited(decoded)
	if err != nil {
		return "", err
	}
	if text := string(content); textfile.Valid(text) {
		return text, nil
	}
	return "", errEncoding
}

func readLimited(source io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(source, maxDocumentBytes+1))
	if len(content) > maxDocumentBytes {
		return nil, errTooLarge
	}
	return content, err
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
