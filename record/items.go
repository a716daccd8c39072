package record

import "strings"

// Items are findings. A nil list does not apply; an empty one was looked for and holds nothing.
type Items struct {
	Entities  []Entity   `json:"entities,omitzero"`
	Relations []Relation `json:"relations,omitzero"`
	Events    []Event    `json:"events,omitzero"`
}

// Len counts the items of all kinds.
func (items Items) Len() int {
	return len(items.Entities) + len(items.Relations) + len(items.Events)
}

// Offsets is a half-open range of a record's text, in code points.
type Offsets struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Mention is a value in the text. Results always have Offsets; gold labels may not.
type Mention struct {
	Text string `json:"text"`
	Type string `json:"type,omitempty"`
	*Offsets
	// Page counts from 1, and is 0 in a document with no pages.
	Page int `json:"page,omitempty"`
	// Normalized is Text unwrapped, set only where the two differ.
	Normalized string `json:"normalized,omitempty"`
}

// Value is the mention as tables, merging and scoring use it.
func (m Mention) Value() string {
	if m.Normalized != "" {
		return m.Normalized
	}
	return m.Text
}

// Entity is one mention of a thing.
type Entity struct {
	Mention
	Confidence float64    `json:"confidence,omitempty"`
	Attributes Attributes `json:"attributes,omitempty"`
}

// Relation is a directed link between two mentions.
type Relation struct {
	Subject    Mention            `json:"subject"`
	Predicate  string             `json:"predicate"`
	Object     Mention            `json:"object"`
	Qualifiers map[string]Mention `json:"qualifiers,omitempty"`
	Page       int                `json:"page,omitempty"`
	Confidence float64            `json:"confidence,omitempty"`
	Attributes Attributes         `json:"attributes,omitempty"`
}

// Event is something that happens, with the mentions that take part in it.
type Event struct {
	Type       string     `json:"type"`
	Trigger    *Mention   `json:"trigger,omitempty"`
	Arguments  []Argument `json:"arguments"`
	Page       int        `json:"page,omitempty"`
	Confidence float64    `json:"confidence,omitempty"`
	Attributes Attributes `json:"attributes,omitempty"`
}

// Argument is one value of an event's role.
type Argument struct {
	Role string `json:"role"`
	Mention
	Confidence float64 `json:"confidence,omitempty"`
}

// Attributes maps an attribute's name to the option chosen for an item.
type Attributes map[string]string

// Assertion is the attribute that says how the text stands to an item.
const Assertion = "assertion"

// The assertions of relations, events and triples. One that the text simply states has none.
const (
	Negated     = "negated"
	Alleged     = "alleged"
	Conditional = "conditional"
)

// Present is the assertion of a clinical finding that the patient has.
const Present = "present"

// IsAssertion reports whether an attribute's name is Assertion, in any letter case.
func IsAssertion(name string) bool { return strings.EqualFold(strings.TrimSpace(name), Assertion) }

// Assertion is the item's assertion in lower case, or "" if it has none.
func (a Attributes) Assertion() string {
	option := a[Assertion]
	if option == "" {
		for name, other := range a {
			if IsAssertion(name) {
				option = other
			}
		}
	}
	return strings.ToLower(strings.TrimSpace(option))
}

// PlainFact reports whether the text states the item as true, here and now.
func (a Attributes) PlainFact() bool {
	assertion := a.Assertion()
	return assertion == "" || assertion == Present
}

// Append adds other's items after these.
func (items *Items) Append(other Items) {
	items.Entities = append(items.Entities, other.Entities...)
	items.Relations = append(items.Relations, other.Relations...)
	items.Events = append(items.Events, other.Events...)
}
