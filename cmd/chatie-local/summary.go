package main

import (
	"fmt"
	"io"

	chatie "chatie-local"
	"chatie-local/record"
)

// maxNamed bounds the failed and incomplete documents that the summary names, whose records say the rest.
// Skipped files are all named, since nothing else tells of them.
const maxNamed = 20

// summary is the closing report of a run.
type summary struct {
	documents, items, heldBack int
	failed, incomplete         int
	troubles, skipped          []string
}

func (s *summary) add(result *record.Record) {
	s.documents++
	s.items += result.Len()
	s.heldBack += result.Candidates.Len()
	switch result.Status {
	case record.Failed:
		s.failed++
	case record.Incomplete:
		s.incomplete++
	default:
		return
	}
	if len(s.troubles) < maxNamed {
		s.troubles = append(s.troubles, fmt.Sprintf("%q is %s: %s", result.ID, result.Status, result.Problems[0]))
	}
}

// report returns an error if any document failed or is incomplete.
func (s *summary) report(w io.Writer, stats chatie.Stats) error {
	fmt.Fprintf(w, "Found %s in %s in %.1f s, and held back %s.\n", counted(s.items, "item"), counted(s.documents, "document"),
		stats.PrefixSeconds+stats.ExtractSeconds, counted(s.heldBack, "doubtful candidate"))
	if len(s.skipped) > 0 {
		fmt.Fprintf(w, "Skipped %s of unknown kinds:\n", counted(len(s.skipped), "file"))
		for _, path := range s.skipped {
			fmt.Fprintf(w, "  %q\n", path)
		}
	}
	for _, trouble := range s.troubles {
		fmt.Fprintln(w, trouble)
	}
	if s.failed+s.incomplete > 0 {
		return partialf("of %s, %d failed and %d are incomplete; each record lists its problems", counted(s.documents, "document"), s.failed, s.incomplete)
	}
	return nil
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
