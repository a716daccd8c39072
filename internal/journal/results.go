package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"chatie-local/document"
	"chatie-local/record"
	"chatie-local/tasks"
)

// results is the output of an earlier run.
type results struct {
	file *os.File
	// foreign says that the path holds something other than our JSON Lines.
	foreign bool
	// stamp changes when the file does.
	stamp        string
	fingerprints []string
	// records has those that did not fail, by keyOf, and unseen the ids of these that the current run has not written yet.
	records map[string]extent
	unseen  map[string]bool
}

func readResults(path string) (*results, error) {
	r := &results{records: map[string]extent{}, unseen: map[string]bool{}}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return r, nil // The writer of a folder's format guards what is in it.
	}
	if r.file, err = os.Open(path); err != nil {
		return nil, err
	}
	r.stamp = fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
	_, err = eachLine(r.file, func(line []byte, at extent) bool {
		var head struct {
			ID, Text string
			Status   record.Status
			Settings struct{ Fingerprint string }
		}
		if r.foreign = json.Unmarshal(line, &head) != nil || head.Settings.Fingerprint == ""; r.foreign {
			r.forget()
			return false
		}
		if !slices.Contains(r.fingerprints, head.Settings.Fingerprint) {
			r.fingerprints = append(r.fingerprints, head.Settings.Fingerprint)
		}
		if head.Status != record.Failed {
			r.records[keyOf(head.ID, head.Text)], r.unseen[head.ID] = at, true
		}
		return true
	})
	return r, err
}

func (r *results) differsFrom(fingerprint string) bool {
	return slices.ContainsFunc(r.fingerprints, func(other string) bool { return other != fingerprint })
}

func (r *results) forget() { r.fingerprints, r.records, r.unseen = nil, nil, nil }

func (r *results) close() {
	if r != nil && r.file != nil {
		r.file.Close()
	}
}

// findings are all that an earlier run found in a document, less the problems that reading it reports again.
func (r *results) findings(key string, d *document.Document) (tasks.Findings, bool) {
	var earlier record.Record
	if at, done := r.records[key]; !done || at.decode(r.file, &earlier) != nil {
		return tasks.Findings{}, false
	}
	found := tasks.Findings{Items: earlier.Items, Candidates: earlier.Candidates}
	found.Problems = slices.DeleteFunc(earlier.Problems, func(problem string) bool { return slices.Contains(d.Problems, problem) })
	if earlier.Answers != nil {
		found.Answers = *earlier.Answers
	}
	return found, true
}

// Written notes a record of the new output. One that failed is no replacement for an earlier result.
func (j *Journal) Written(result *record.Record) {
	if result.Status != record.Failed {
		delete(j.earlier.unseen, result.ID)
	}
}

// CheckNothingLost is called before the new output replaces the old, which may hold documents that are no longer inputs.
func (j *Journal) CheckNothingLost() error {
	if lost := len(j.earlier.unseen); lost > 0 && !j.overwrite {
		return fmt.Errorf("%s holds results for documents that are now unreadable or not among the inputs (%d), so it was left as it is; the new work is saved: %w to drop them",
			j.output, lost, ErrRefused)
	}
	return nil
}
