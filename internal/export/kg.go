package export

import (
	"io"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

type kgDocument struct {
	ID       string        `json:"id"`
	Status   record.Status `json:"status,omitempty"`
	Problems []string      `json:"problems,omitempty"`
	Entities []kgEntity    `json:"entities"`
	Triples  []kgTriple    `json:"triples"`
}

type kgEntity struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Assertion string `json:"assertion,omitempty"`
}

type kgTriple struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	Assertion string `json:"assertion,omitempty"`
}

func writeKG(w io.Writer, j *job) error {
	encoder := newJSONEncoder(w)
	return j.each(func(r *record.Record) error {
		j.losses.add(lostEvents, len(r.Events))
		document := kgDocument{ID: r.ID, Entities: kgEntities(r), Triples: []kgTriple{}}
		if !whole(r) {
			document.Status, document.Problems = r.Status, r.Problems
		}
		entities := graph.IndexEntities(r)
		for _, entity := range r.Entities {
			j.losses.add(lostAttributes, besidesAssertion(entity.Attributes))
		}
		for _, relation := range r.Relations {
			j.losses.add(lostAttributes, besidesAssertion(relation.Attributes))
			j.losses.add(lostQualifiers, len(relation.Qualifiers))
			document.Triples = append(document.Triples, kgTriple{
				relation.Subject.Value(), relation.Predicate, relation.Object.Value(),
				entities.Assertion(relation.Attributes, relation.Subject, relation.Object),
			})
		}
		document.Triples = distinct(document.Triples)
		return encoder.Encode(document)
	})
}

// kgEntities also lists the ends of triples that the record has no entity for.
func kgEntities(r *record.Record) []kgEntity {
	entities := []kgEntity{}
	listed := map[string]bool{}
	for _, entity := range r.Entities {
		entities = append(entities, kgEntity{entity.Value(), entity.Type, graph.Assertion(entity.Attributes)})
		listed[entity.Value()] = true
	}
	for _, relation := range r.Relations {
		for _, end := range []record.Mention{relation.Subject, relation.Object} {
			if !listed[end.Value()] {
				entities = append(entities, kgEntity{Name: end.Value(), Type: end.Type})
				listed[end.Value()] = true
			}
		}
	}
	return distinct(entities)
}

func besidesAssertion(attributes record.Attributes) int {
	if attributes.Assertion() != "" {
		return len(attributes) - 1
	}
	return len(attributes)
}

// distinct drops repeats in place and keeps the order.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	kept := values[:0]
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}
