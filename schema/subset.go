package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"chatie-local/record"
)

// genericRoles are the roles of an event that is known only by its name.
var genericRoles = []Label{
	{Name: "agent", Description: "who does it"},
	{Name: "target", Description: "who or what it is done to"},
	{Name: "time"},
	{Name: "place"},
}

// Supports says what to add if the schema has nothing for the task to look for.
func (s *Schema) Supports(task record.Task) error {
	if task == record.KG || len(s.namesFor(task)) > 0 {
		return nil
	}
	section := "entity_types: [person, company]"
	switch task {
	case record.RE:
		section = "relations: [{name: works_for, subject_type: person, object_type: company}]"
	case record.EE:
		section = "events: [{name: payment, roles: [payer, amount]}]"
	}
	return fmt.Errorf("schema %s has no %ss, which %s needs; choose another with --schema, or add a section such as '%s'", s.Name, kindOf(task), task, section)
}

// kindOf says what --types names for a task.
func kindOf(task record.Task) string {
	switch task {
	case record.RE:
		return "relation"
	case record.EE:
		return "event"
	}
	return "entity type"
}

func (s *Schema) namesFor(task record.Task) []string {
	switch task {
	case record.RE:
		return namesOf(s.Relations)
	case record.EE:
		return namesOf(s.Events)
	}
	return namesOf(s.EntityTypes)
}

// typeNames trims the names of --types, and drops blanks and repeats.
func typeNames(written []string) ([]string, error) {
	var names []string
	seen := map[string]bool{"": true}
	for _, name := range written {
		if seen[fold(name)] {
			continue
		}
		seen[fold(name)] = true
		name = strings.TrimSpace(name)
		if err := checkName(name); err != nil {
			return nil, fmt.Errorf("a type in --types %w", err)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil, errors.New("--types names no type; write it as --types person,drug")
	}
	return names, nil
}

// FromTypes makes a schema of bare names. One that an everyday built-in schema has borrows its definition.
func FromTypes(task record.Task, names []string) (*Schema, error) {
	names, err := typeNames(names)
	if err != nil {
		return nil, err
	}
	var lenders []vocabulary
	for _, name := range everyday {
		lender, err := Load(name)
		if err != nil {
			return nil, err
		}
		lenders = append(lenders, lender.vocabulary())
	}
	s := &Schema{Name: strings.Join(names, ",")}
	for _, name := range names {
		var lender vocabulary
		if at := slices.IndexFunc(lenders, func(v vocabulary) bool { return v.has(task, name) }); at >= 0 {
			lender = lenders[at]
		}
		s.borrow(task, name, lender)
	}
	return s, nil
}

func (v vocabulary) has(task record.Task, name string) (ok bool) {
	switch task {
	case record.RE:
		_, ok = v.relations.find(name)
	case record.EE:
		_, ok = v.events.find(name)
	default:
		_, ok = v.entityTypes.find(name)
	}
	return ok
}

// borrow adds a label, as the lender defines it if it does.
func (s *Schema) borrow(task record.Task, name string, lender vocabulary) {
	switch task {
	case record.RE:
		relation, _ := lender.relations.find(name)
		relation.Name = name
		s.Relations = append(s.Relations, relation)
	case record.EE:
		event, known := lender.events.find(name)
		if !known {
			event.Roles = genericRoles
		}
		event.Name = name
		s.Events = append(s.Events, event)
	default:
		entityType, _ := lender.entityTypes.find(name)
		entityType.Name = name
		s.EntityTypes = append(s.EntityTypes, entityType)
	}
	for _, attribute := range lender.attributes[fold(name)] {
		if at := slices.Index(namesOf(s.Attributes), attribute.Name); at >= 0 {
			s.Attributes[at].AppliesTo = append(s.Attributes[at].AppliesTo, name)
			continue
		}
		attribute.AppliesTo = []string{name}
		s.Attributes = append(s.Attributes, attribute)
	}
}

// Only returns the schema with just the named labels of the task's kind, in the schema's order and spelling.
// For kg, relations that need an entity type that was left out go too.
func (s *Schema) Only(task record.Task, names []string) (*Schema, error) {
	names, err := typeNames(names)
	if err != nil {
		return nil, err
	}
	whole, wanted := s.vocabulary(), map[string]bool{}
	for _, name := range names {
		if !whole.has(task, name) {
			return nil, fmt.Errorf("schema %s has no %s %q; %s", s.Name, kindOf(task), name, suggest(name, s.namesFor(task)))
		}
		wanted[fold(name)] = true
	}
	part := *s
	switch task {
	case record.RE:
		part.Relations = without(s.Relations, func(r Relation) bool { return !wanted[fold(r.Name)] })
	case record.EE:
		part.Events = without(s.Events, func(e Event) bool { return !wanted[fold(e.Name)] })
	default:
		part.EntityTypes = without(s.EntityTypes, func(t EntityType) bool { return !wanted[fold(t.Name)] })
	}
	leftOut := func(entityType string) bool {
		return task == record.KG && whole.has(task, entityType) && !wanted[fold(entityType)]
	}
	part.Relations = without(part.Relations, func(r Relation) bool { return leftOut(r.SubjectType) || leftOut(r.ObjectType) })
	if len(part.Relations) == 0 && len(s.Relations) > 0 { // With none, a graph's predicates would be open.
		return nil, fmt.Errorf("no relation of schema %s links only %s; add types, or leave out --schema to allow any predicate", s.Name, listSome(names))
	}
	part.Attributes = part.applicableAttributes()
	part.Examples = slices.Clone(s.Examples)
	v := part.vocabulary()
	for i := range part.Examples {
		example := &part.Examples[i]
		if example.Items, err = v.restrict(example.Items); err != nil {
			return nil, err
		}
		example.Relations = without(example.Relations, func(r record.Relation) bool { return leftOut(r.Subject.Type) || leftOut(r.Object.Type) })
	}
	return &part, nil
}

// applicableAttributes cuts the attributes down to the labels that the schema still has.
func (s *Schema) applicableAttributes() []Attribute {
	labels := newIndex(s.labels())
	var applicable []Attribute
	for _, attribute := range s.Attributes {
		attribute.AppliesTo = without(attribute.AppliesTo, func(name string) bool {
			_, ok := labels.find(name)
			return !ok
		})
		if len(attribute.AppliesTo) > 0 {
			applicable = append(applicable, attribute)
		}
	}
	return applicable
}

func without[T any](items []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}
