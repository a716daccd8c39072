package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Losses counts, by kind, what a format could not hold. It is empty when nothing was lost.
type Losses map[string]int

// The kinds of loss that several formats share.
const (
	lostCandidates = "candidates under the confidence threshold"
	lostStatus     = "warnings that a document failed or is incomplete"
	lostQualifiers = "qualifiers of relations"
	lostEvents     = "events"
	lostReviewed   = "marks that only a part of a document was reviewed"
	lostUnplaced   = "items and arguments with no offsets"
	lostAttributes = "attributes"
)

func (l Losses) add(kind string, count int) {
	if count > 0 {
		l[kind] += count
	}
}

// String gives one indented line for each kind.
func (l Losses) String() string {
	var lines strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(l)) {
		fmt.Fprintf(&lines, "  %s: %d\n", kind, l[kind])
	}
	return lines.String()
}
