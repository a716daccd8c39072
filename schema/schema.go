// Package schema says what to look for: entity types, relations, events and their examples.
package schema

import "chatie-local/record"

// Schema is a checked inventory of labels. Treat it as read-only once loaded.
type Schema struct {
	Name        string
	Description string
	EntityTypes []EntityType
	Relations   []Relation
	Events      []Event
	Attributes  []Attribute
	// Synonyms maps a predicate to the other ways of writing it.
	Synonyms map[string][]string
	// Examples are labelled texts, each in one language. Their mentions may lack offsets.
	Examples []record.Record
	// Warnings name the parts of the schema's file that were not used or look like slips. Show them to the user.
	Warnings []string
}

// Label is what every kind of type has.
type Label struct {
	Name        string
	Description string
	// Exclude says what looks like this label but is not.
	Exclude string
}

func (l Label) label() Label { return l }

// EntityType is a kind of thing.
type EntityType struct {
	Label
}

// Relation is a kind of directed link.
type Relation struct {
	Label
	// SubjectType and ObjectType may be empty, and may name a kind of literal that is not an entity type.
	SubjectType string
	ObjectType  string
	// Template is a sentence holding {subject} and {object} once each. It may be empty.
	Template   string
	Qualifiers []Qualifier
}

// Qualifier is a further slot of a relation, such as a drug's dose.
type Qualifier struct {
	Name string
	Type string
}

// Event is a kind of happening.
type Event struct {
	Label
	Roles []Label
}

// Attribute is a choice question asked about each item of some types.
type Attribute struct {
	Name        string
	Description string
	// AppliesTo names entity types, relations or events.
	AppliesTo []string
	// Options has the usual answer first.
	Options []Label
}
