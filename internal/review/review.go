// Package review renders records as one HTML page in which a person reads and corrects them.
// The page holds its data, scripts and styles, and its policy forbids every request. Form is the page that a server puts around it.
package review

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"

	"chatie-local/document"
	"chatie-local/internal/graph"
	"chatie-local/record"
)

// maxDataBytes is half of the longest string that Chromium can hold.
const maxDataBytes = 256 << 20

var errTooLarge = fmt.Errorf("the results are over %d MiB, too much for one page; split them and make a page of each part", maxDataBytes>>20)

// pageDocument is a record as the page's script reads it.
type pageDocument struct {
	Record *record.Record `json:"record"`
	// Sentences has the code point at which each sentence starts. Together they cover the whole text.
	Sentences []int `json:"sentences"`
}

// Write writes the review page of the records. The aliases join names in its graph, and may be nil.
// It writes nothing if the records cannot be shown.
func Write(w io.Writer, records []record.Record, aliases graph.Aliases) error {
	if err := check(records); err != nil {
		return err
	}
	documents := make([]pageDocument, len(records))
	merged := graph.NewBuilder(aliases)
	for i := range records {
		documents[i] = pageDocument{&records[i], sentenceStarts(&records[i])}
		merged.Add(&records[i])
	}
	documentsJSON, err := json.Marshal(documents)
	if err != nil {
		return err
	}
	graphJSON, err := json.Marshal(merged.Graph())
	if err != nil {
		return err
	}
	if max(len(documentsJSON), len(graphJSON)) > maxDataBytes {
		return errTooLarge
	}
	// json.Marshal escapes every "<", so no text can close the element that holds it.
	return writePage(w, pageData{
		Documents: template.JS(documentsJSON),
		Graph:     template.JS(graphJSON),
		Digest:    fmt.Sprintf("%x", sha256.Sum256(documentsJSON)),
	})
}

func check(records []record.Record) error {
	if len(records) == 0 {
		return errors.New("there is no record to review; check that the extraction finished")
	}
	seen := make(map[string]bool, len(records))
	textBytes := 0
	for _, r := range records {
		if textBytes += len(r.Text); textBytes > maxDataBytes {
			return errTooLarge
		}
		if seen[r.ID] {
			return fmt.Errorf("two records have the id %q, so their corrections could not be told apart; make a page of each run", r.ID)
		}
		seen[r.ID] = true
		if err := r.Validate(); err != nil {
			return fmt.Errorf("record %q: %w", r.ID, err)
		}
	}
	return nil
}

// sentenceStarts joins windows that overlap, so that a reviewed range never holds part of a window.
func sentenceStarts(r *record.Record) []int {
	starts := []int{}
	end := 0
	for window := range document.New(r.ID, r.Text).Windows() {
		span := window.Mention(0, len(window.Text))
		if len(starts) == 0 {
			starts = append(starts, 0)
		} else if span.Start >= end {
			starts = append(starts, span.Start)
		}
		end = span.End
	}
	return starts
}
