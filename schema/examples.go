package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"chatie-local/record"
)

// CheckExamples returns the records that are labelled for the task, with only the schema's labels, in the
// schema's spelling. It leaves out failed records, and does not change its argument.
func (s *Schema) CheckExamples(task record.Task, examples []record.Record) ([]record.Record, error) {
	v := s.vocabulary()
	var checked []record.Record
	fitting := 0
	for i, example := range examples {
		if example.Status == record.Failed || !labelled(example, task) {
			continue
		}
		if err := v.checkExample(&example); err != nil {
			return nil, fmt.Errorf("%s: %w", describeExample(i, example), err)
		}
		fitting += len(labelsFor(task, example))
		checked = append(checked, example)
	}
	if len(checked) == 0 {
		return nil, fmt.Errorf("no example is labelled for %s; give records that have %s and have not failed", task, itemsKey[task])
	}
	if fitting == 0 {
		return nil, s.noLabelFits(task, examples)
	}
	return checked, nil
}

func (v vocabulary) checkExample(example *record.Record) (err error) {
	if example.Text == "" && example.Len() > 0 {
		return errors.New(`it has labels but no "text"; add the text that they label`)
	}
	if err := example.Validate(); err != nil {
		return err
	}
	example.Items, err = v.restrict(example.Items)
	return err
}

var itemsKey = map[record.Task]string{
	record.NER: `"entities"`, record.RE: `"relations"`, record.EE: `"events"`, record.KG: `"entities" or "relations"`,
}

func describeExample(i int, example record.Record) string {
	if example.ID == "" {
		return fmt.Sprint("example number ", i+1)
	}
	return fmt.Sprintf("example %q", example.ID)
}

func (s *Schema) noLabelFits(task record.Task, examples []record.Record) error {
	for i, example := range examples {
		if labels := labelsFor(task, example); len(labels) > 0 && example.Status != record.Failed {
			return fmt.Errorf("no label in the examples belongs to schema %s: %s has %q; pass the examples' own schema with --schema, or relabel them with %s",
				s.Name, describeExample(i, example), labels[0], listSome(s.namesFor(task)))
		}
	}
	return errors.New("every example is empty; add some that hold what is to be found")
}

func labelled(example record.Record, task record.Task) bool {
	switch task {
	case record.NER:
		return example.Entities != nil
	case record.RE:
		return example.Relations != nil
	case record.EE:
		return example.Events != nil
	}
	return example.Entities != nil || example.Relations != nil
}

// labelsFor lists the label of each item that the task learns from.
func labelsFor(task record.Task, example record.Record) []string {
	var labels []string
	if task == record.NER || task == record.KG {
		for _, entity := range example.Entities {
			labels = append(labels, entity.Type)
		}
	}
	if task == record.RE || task == record.KG {
		for _, relation := range example.Relations {
			labels = append(labels, relation.Predicate)
		}
	}
	if task == record.EE {
		for _, event := range example.Events {
			labels = append(labels, event.Type)
		}
	}
	return labels
}

// restrict copies the items that have the schema's labels. Where the schema has no labels of a kind, any is legal.
func (v vocabulary) restrict(items record.Items) (record.Items, error) {
	entities, entityErr := keep(items.Entities, v.restrictEntity)
	relations, relationErr := keep(items.Relations, v.restrictRelation)
	events, eventErr := keep(items.Events, v.restrictEvent)
	return record.Items{Entities: entities, Relations: relations, Events: events}, errors.Join(entityErr, relationErr, eventErr)
}

// keep copies the items that fit accepts, as fit leaves them. An empty list stays empty, and nil stays nil.
func keep[T any](items []T, fit func(*T) (bool, error)) ([]T, error) {
	kept := items[:0:0]
	for _, item := range items {
		ok, err := fit(&item)
		if err != nil {
			return nil, err
		}
		if ok {
			kept = append(kept, item)
		}
	}
	return kept, nil
}

// respell corrects the letter case of a name, and reports whether the name is legal.
func respell[T named](name *string, choices index[T]) (T, bool) {
	found, ok := choices.find(*name)
	if ok {
		*name = found.label().Name
	}
	return found, ok || len(choices.all) == 0
}

func (v vocabulary) restrictEntity(entity *record.Entity) (bool, error) {
	if _, ok := respell(&entity.Type, v.entityTypes); !ok {
		return false, nil
	}
	return true, restrictAttributes(&entity.Attributes, v.entityAttributes(entity.Type))
}

func (v vocabulary) restrictRelation(relation *record.Relation) (bool, error) {
	declared, ok := respell(&relation.Predicate, v.relations)
	if !ok {
		return false, nil
	}
	v.respellType(&relation.Subject, declared.SubjectType)
	v.respellType(&relation.Object, declared.ObjectType)
	written, slots := relation.Qualifiers, newIndex(declared.Qualifiers)
	relation.Qualifiers = nil
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if slot, ok := slots.find(name); ok {
			value := written[name]
			v.respellType(&value, slot.Type)
			put(&relation.Qualifiers, slot.Name, value)
		}
	}
	return true, restrictAttributes(&relation.Attributes, v.statementAttributes(relation.Predicate))
}

func (v vocabulary) respellType(mention *record.Mention, declared string) {
	if fold(mention.Type) == fold(declared) {
		mention.Type = declared
	}
	respell(&mention.Type, v.entityTypes)
}

func (v vocabulary) restrictEvent(event *record.Event) (bool, error) {
	declared, ok := respell(&event.Type, v.events)
	if !ok {
		return false, nil
	}
	written, roles := event.Arguments, newIndex(declared.Roles)
	event.Arguments = written[:0:0]
	for _, argument := range written {
		if role, ok := roles.find(argument.Role); ok {
			argument.Role = role.Name
			event.Arguments = append(event.Arguments, argument)
		}
	}
	return true, restrictAttributes(&event.Attributes, v.statementAttributes(event.Type))
}

// restrictAttributes refuses an unknown option: leaving it out could turn a denial into a plain fact.
func restrictAttributes(attributes *record.Attributes, applicable index[Attribute]) error {
	written := *attributes
	*attributes = nil
	for _, name := range slices.Sorted(maps.Keys(written)) {
		attribute, ok := applicable.find(name)
		if !ok {
			continue
		}
		option, ok := newIndex(attribute.Options).find(written[name])
		if !ok {
			return fmt.Errorf("%q is not an option of %s; %s", written[name], attribute.Name, suggest(written[name], namesOf(attribute.Options)))
		}
		put(attributes, attribute.Name, option.Name)
	}
	return nil
}

// put makes the map on first use, so that one with no entries stays nil.
func put[M ~map[string]V, V any](m *M, key string, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}
