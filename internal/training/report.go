package training

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// Report says what went into a folder, and what was dropped and why. It holds none of the records' text.
type Report struct {
	Records    int    `json:"records"`
	Train      Counts `json:"train"`
	Validation Counts `json:"validation"`
	// CuratedWeight is how many times each curated document stands in the training rows.
	CuratedWeight     int      `json:"curated_weight"`
	RenamedPredicates int      `json:"renamed_predicates"`
	InferredTypes     int      `json:"inferred_types"`
	Dropped           Dropped  `json:"dropped"`
	Warnings          []string `json:"warnings,omitempty"`
}

// Counts are those of one side of the split. Only Rows counts repeats.
type Counts struct {
	Curated   int `json:"curated_documents"`
	Silver    int `json:"silver_documents"`
	Sentences int `json:"sentences"`
	Empty     int `json:"empty_sentences"`
	Rows      int `json:"rows"`
}

// Dropped counts by reason.
type Dropped struct {
	Documents map[string]int `json:"documents"`
	Sentences map[string]int `json:"sentences"`
	Labels    map[string]int `json:"labels"`
}

func newReport() *Report {
	return &Report{CuratedWeight: 1, Dropped: Dropped{map[string]int{}, map[string]int{}, map[string]int{}}}
}

func (c Counts) String() string {
	return fmt.Sprintf("%d curated and %d silver documents, %d sentences (%d empty), %d rows", c.Curated, c.Silver, c.Sentences, c.Empty, c.Rows)
}

// Print writes the report for a person.
func (r *Report) Print(w io.Writer) {
	fmt.Fprintf(w, "Read:        %d records\nTrain:       %s\nValidation:  %s\n", r.Records, r.Train, r.Validation)
	if r.CuratedWeight > 1 {
		fmt.Fprintf(w, "Blend:       each curated document %d times\n", r.CuratedWeight)
	}
	if r.RenamedPredicates+r.InferredTypes > 0 {
		fmt.Fprintf(w, "Changed:     %d predicates normalised, %d entity types inferred\n", r.RenamedPredicates, r.InferredTypes)
	}
	for i, reasons := range []map[string]int{r.Dropped.Documents, r.Dropped.Sentences, r.Dropped.Labels} {
		for _, reason := range slices.Sorted(maps.Keys(reasons)) {
			unit := []string{"document", "sentence", "label"}[i]
			if reasons[reason] > 1 {
				unit += "s"
			}
			fmt.Fprintf(w, "Dropped:     %d %s: %s\n", reasons[reason], unit, reason)
		}
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(w, "Warning:    ", warning)
	}
}
