package schema

import (
	"slices"

	"chatie-local/record"
)

// vocabulary finds a schema's labels by name.
type vocabulary struct {
	entityTypes index[EntityType]
	relations   index[Relation]
	events      index[Event]
	attributes  map[string][]Attribute
}

func (s *Schema) vocabulary() vocabulary {
	attributes := map[string][]Attribute{}
	for _, attribute := range s.Attributes {
		for _, name := range attribute.AppliesTo {
			attributes[fold(name)] = append(attributes[fold(name)], attribute)
		}
	}
	return vocabulary{newIndex(s.EntityTypes), newIndex(s.Relations), newIndex(s.Events), attributes}
}

// labels lists the entity types, relations and events.
func (s *Schema) labels() []Label {
	return slices.Concat(labelsOf(s.EntityTypes), labelsOf(s.Relations), labelsOf(s.Events))
}

func labelsOf[T named](items []T) []Label {
	labels := make([]Label, len(items))
	for i, item := range items {
		labels[i] = item.label()
	}
	return labels
}

// statementAssertion is an attribute of each relation and event, under every schema.
var statementAssertion = Attribute{
	Name:    record.Assertion,
	Options: []Label{{Name: record.Negated}, {Name: record.Alleged}, {Name: record.Conditional}},
}

func (v vocabulary) entityAttributes(entityType string) index[Attribute] {
	return newIndex(v.attributes[fold(entityType)])
}

// statementAttributes serves relations and events. A schema's own assertion replaces the usual one.
func (v vocabulary) statementAttributes(name string) index[Attribute] {
	return newIndex(append([]Attribute{statementAssertion}, v.attributes[fold(name)]...))
}
