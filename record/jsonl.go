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

	"chatie-local/internal/textfile"
)

// Write writes one record as a line of JSON.
func Write(w io.Writer, r *Record) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// Read yields the records of a JSON Lines stream, and ends at the first error. Errors call the stream name.
func Read(name string, r io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		lines := bufio.NewReader(textfile.NewReader(r))
		for number := 1; ; number++ {
			line, err := lines.ReadBytes('\n')
			if err != nil && !errors.Is(err, io.EOF) {
				yield(nil, fmt.Errorf("%s:%d: %w", name, number, err))
				return
			}
			if len(bytes.TrimSpace(line)) > 0 {
				var parsed Record
				if json.Unmarshal(line, &parsed) != nil {
					yield(nil, fmt.Errorf("%s:%d: not a record; see docs/records.md", name, number))
					return
				}
				if !yield(&parsed, nil) {
					return
				}
			}
			if err != nil {
				return
			}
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
