package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"golang.org/x/text/encoding"

	"chatie-local/internal/textfile"
)

// Write writes one record as a line of JSON.
func Write(w io.Writer, r *Record) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// maxLineBytes bounds the memory that one record can take.
const maxLineBytes = 1 << 30

// Read yields the records of a JSON Lines stream, and ends at the first error. Errors call the stream name,
// give the line and quote no text. Read does not compare offsets with the text: Validate does.
func Read(name string, r io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		lines := bufio.NewReader(textfile.NewReader(r))
		for number := 1; ; number++ {
			line, err := readLine(lines, maxLineBytes)
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil && len(line) == 0 {
				continue
			}
			var parsed *Record
			if err == nil {
				parsed, err = Decode(line)
			}
			if err != nil {
				yield(nil, fmt.Errorf("%s:%d: %w", name, number, err))
				return
			}
			if !yield(parsed, nil) {
				return
			}
		}
	}
}

// readLine returns the next line, trimmed, or io.EOF when there is none.
// bufio.Scanner would search a long line again after every read.
func readLine(lines *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for {
		part, err := lines.ReadSlice('\n')
		if len(line)+len(part) > limit {
			return nil, fmt.Errorf("the line is longer than %d MiB; split the document into several records", limit>>20)
		}
		line = append(line, part...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, encoding.ErrInvalidUTF8):
			return nil, errors.New("not UTF-8 text; save the file as UTF-8")
		case err == nil, errors.Is(err, io.EOF) && len(line) > 0:
			// Joining files leaves their byte order marks at the start of lines.
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), nil
		default:
			return nil, err
		}
	}
}

// ReadFile reads all records of a JSON Lines file.
func ReadFile(path string) ([]Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var records []Record
	for r, err := range Read(path, file) {
		if err != nil {
			return nil, err
		}
		records = append(records, *r)
	}
	return records, nil
}
