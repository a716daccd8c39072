// Package graph merges the mentions of many documents into one graph, with no model.
//
// A wrong merge is worse than a missed one. Each document is resolved on its own and ids are hashes
// of content, so adding documents changes no id.
package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"chatie-local/record"
)

// Graph lists its parts in the order in which they were first seen.
type Graph struct {
	Documents []*Document `json:"documents"`
	Nodes     []*Node     `json:"nodes"`
	Edges     []*Edge     `json:"edges"`
}

// Document is a source of evidence. Records with the same id and text are one document.
type Document struct {
	ID string `json:"id"`
	// Name is the record's id.
	Name     string        `json:"name"`
	Status   record.Status `json:"status,omitempty"`
	Problems []string      `json:"problems,omitempty"`
	order    int
}

// Kind tells things from happenings.
type Kind string

// The kinds of node.
const (
	Entity Kind = "entity"
	Event  Kind = "event"
)

// Node is one thing, or one event whose edges are its roles.
type Node struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Aliases are the other spellings found.
	Aliases []string `json:"aliases,omitempty"`
	Support
}

// Edge is a relation between two nodes, or a role that leads from an event to its value.
type Edge struct {
	ID         string            `json:"id"`
	Source     string            `json:"source"`
	Predicate  string            `json:"predicate"`
	Target     string            `json:"target"`
	Qualifiers map[string]string `json:"qualifiers,omitempty"`
	Support
}

// Support says how the documents stand to a node or an edge.
type Support struct {
	// Assertion is empty for a plain fact. Findings with different assertions never merge.
	Assertion string `json:"assertion,omitempty"`
	// Confidence is the highest of the evidence.
	Confidence float64    `json:"confidence,omitempty"`
	Evidence   []Evidence `json:"evidence"`
}

// Evidence is one place in a document.
type Evidence struct {
	Source *Document `json:"-"`
	// Document is Source.Name.
	Document string `json:"document"`
	Page     int    `json:"page,omitempty"`
	// Offsets is nil for labels that have none.
	*record.Offsets
	Confidence float64           `json:"confidence,omitempty"`
	Attributes record.Attributes `json:"attributes,omitempty"`
}

// settle keeps one piece of evidence for each place, the most confident.
func (s *Support) settle() {
	slices.SortStableFunc(s.Evidence, func(a, b Evidence) int {
		return cmp.Or(comparePlaces(a, b), cmp.Compare(b.Confidence, a.Confidence))
	})
	s.Evidence = slices.CompactFunc(s.Evidence, func(a, b Evidence) bool { return comparePlaces(a, b) == 0 })
	for _, evidence := range s.Evidence {
		s.Confidence = max(s.Confidence, evidence.Confidence)
	}
}

func comparePlaces(a, b Evidence) int {
	var first, second record.Offsets
	if a.Offsets != nil {
		first = *a.Offsets
	}
	if b.Offsets != nil {
		second = *b.Offsets
	}
	return cmp.Or(a.Source.order-b.Source.order, first.Start-second.Start, first.End-second.End)
}

// contentID hashes its parts to 96 bits, which a billion nodes will not make collide.
func contentID(prefix string, parts ...string) string {
	content := make([]byte, 0, 128)
	for _, part := range parts {
		content = append(binary.AppendUvarint(content, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(content)
	return prefix + hex.EncodeToString(sum[:12])
}
