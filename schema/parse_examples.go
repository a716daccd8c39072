package schema

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"chatie-local/record"
)

// exampleParser reads one example: a record, in which some parts may be written shorter.
type exampleParser struct {
	*parser
	vocabulary
	source string
	// typeOf gives the type under which the example lists a text as an entity.
	typeOf map[string]string
}

func (p *parser) examples(list *yaml.Node, s *Schema) []record.Record {
	var examples []record.Record
	e := exampleParser{parser: p, vocabulary: s.vocabulary()}
	for i, n := range p.list(list, "examples") {
		examples = append(examples, e.example(n, exampleID(i)))
	}
	return examples
}

func exampleID(i int) string { return fmt.Sprint("example-", i+1) }

func (e exampleParser) example(n *yaml.Node, defaultID string) record.Record {
	fields := e.fields(n, "an example", "id", "text", "entities", "relations", "events")
	example := record.Record{ID: cmp.Or(e.text(fields["id"], "id"), defaultID), Text: e.text(fields["text"], "text")}
	if strings.TrimSpace(example.Text) == "" {
		e.failf(n, "an example needs a text")
		return example
	}
	e.source = example.Text
	example.Entities = e.entities(fields["entities"])
	e.typeOf = entityTypesByText(example.Entities)
	example.Relations = each(e.parser, fields["relations"], "relations", e.relation)
	example.Events = each(e.parser, fields["events"], "events", e.event)
	if !labelled(example, record.KG) && !labelled(example, record.EE) {
		e.failf(n, "an example needs entities, relations or events; write 'entities: []' if it holds none")
	}
	if err := example.Validate(); err != nil {
		e.failf(n, "%v", err)
	}
	return example
}

func entityTypesByText(entities []record.Entity) map[string]string {
	types := map[string]string{}
	for _, entity := range entities {
		types[entity.Text] = entity.Type
	}
	return types
}

// each keeps a list that was left out (nil) apart from an empty one.
func each[T any](p *parser, list *yaml.Node, what string, read func(*yaml.Node) T) []T {
	if absent(list) {
		return nil
	}
	items := []T{}
	for _, n := range p.list(list, what) {
		items = append(items, read(n))
	}
	return items
}

// noValue does not quote the key, which is often the rest of a mention.
const noValue = "a key of %s has no value; put quotes round a value that holds a comma"

// grouped reads a list of mentions that each name their label, or a mapping from a label to its mentions.
// It passes read the label's node, if the mapping gave it.
func grouped[T any](p *parser, n *yaml.Node, what string, read func(mention, label *yaml.Node) T) []T {
	if !isKind(n, yaml.MappingNode) {
		return each(p, n, what, func(mention *yaml.Node) T { return read(mention, nil) })
	}
	items := []T{}
	for _, entry := range p.pairs(n, what) {
		mentions := []*yaml.Node{entry.value}
		if entry.value.Kind == yaml.SequenceNode {
			mentions = entry.value.Content
		} else if absent(entry.value) {
			p.failf(entry.key, noValue, what)
			continue
		}
		for _, mention := range mentions {
			items = append(items, read(mention, entry.key))
		}
	}
	return items
}

// mention reads a bare text, or a mapping with a mention's keys and those in more.
func (e exampleParser) mention(n, parent *yaml.Node, what string, more ...string) (record.Mention, map[string]*yaml.Node) {
	fields := map[string]*yaml.Node{"text": n}
	if isKind(n, yaml.MappingNode) {
		fields = e.fields(n, what, append([]string{"text", "type", "start", "end"}, more...)...)
	}
	mention := record.Mention{Text: e.text(fields["text"], what), Type: e.optionalName(fields["type"], "a type")}
	if entityType, ok := e.entityTypes.find(mention.Type); ok {
		mention.Type = entityType.Name
	}
	switch {
	case mention.Text == "":
		e.failf(parent, "%s needs a text", what)
	case fields["start"] != nil || fields["end"] != nil:
		mention.Offsets = &record.Offsets{Start: e.number(fields["start"], n, "start"), End: e.number(fields["end"], n, "end")}
	case !strings.Contains(e.source, mention.Text):
		e.failf(n, "%s is not in the example's text; copy it exactly, letter case included", what)
	}
	return mention, fields
}

func (e exampleParser) entities(n *yaml.Node) []record.Entity {
	return grouped(e.parser, n, "entities", func(n, label *yaml.Node) record.Entity {
		mention, fields := e.mention(n, n, "an entity", "attributes")
		label = cmp.Or(label, fields["type"])
		switch all := e.entityTypes.all; {
		case label == nil && len(all) == 1:
			mention.Type = all[0].Name
		case label == nil:
			e.failf(n, "an entity needs a type; write it as {text: ..., type: ...}")
		default:
			mention.Type = choose(e.parser, label, n, "an entity type", e.entityTypes).Name
		}
		return record.Entity{Mention: mention, Attributes: e.choices(fields["attributes"], e.entityAttributes(mention.Type))}
	})
}

// part reads a subject, an object or a qualifier, whose type may follow from the entities or from the schema.
func (e exampleParser) part(n, parent *yaml.Node, what, declaredType string) record.Mention {
	mention, _ := e.mention(n, parent, what)
	mention.Type = cmp.Or(mention.Type, e.typeOf[mention.Text], declaredType)
	return mention
}

func (e exampleParser) relation(n *yaml.Node) record.Relation {
	fields := e.fields(n, "an example's relation", "subject", "predicate", "object", "qualifiers", "attributes")
	if n.Kind != yaml.MappingNode {
		return record.Relation{}
	}
	var declared Relation
	if len(e.relations.all) == 0 { // An example for a graph with open predicates.
		declared.Name = e.name(fields["predicate"], n, "a predicate")
	} else {
		declared = choose(e.parser, fields["predicate"], n, "a predicate", e.relations)
	}
	relation := record.Relation{
		Subject:    e.part(fields["subject"], n, "a subject", declared.SubjectType),
		Predicate:  declared.Name,
		Object:     e.part(fields["object"], n, "an object", declared.ObjectType),
		Attributes: e.choices(fields["attributes"], e.statementAttributes(declared.Name)),
	}
	for _, entry := range e.pairs(fields["qualifiers"], "qualifiers") {
		if absent(entry.value) {
			e.failf(entry.key, noValue, "qualifiers")
		} else if declared.Name != "" {
			slot := choose(e.parser, entry.key, n, "a qualifier", newIndex(declared.Qualifiers))
			put(&relation.Qualifiers, slot.Name, e.part(entry.value, entry.key, "a qualifier", slot.Type))
		}
	}
	return relation
}

func (e exampleParser) event(n *yaml.Node) record.Event {
	fields := e.fields(n, "an example's event", "type", "trigger", "arguments", "attributes")
	if n.Kind != yaml.MappingNode {
		return record.Event{}
	}
	declared := choose(e.parser, fields["type"], n, "an event type", e.events)
	event := record.Event{Type: declared.Name, Arguments: []record.Argument{}}
	if declared.Name == "" {
		return event
	}
	if !absent(fields["trigger"]) {
		trigger, _ := e.mention(fields["trigger"], n, "a trigger")
		event.Trigger = &trigger
	}
	roles := newIndex(declared.Roles)
	event.Arguments = append(event.Arguments, grouped(e.parser, fields["arguments"], "arguments", func(n, label *yaml.Node) record.Argument {
		mention, fields := e.mention(n, n, "an argument", "role")
		return record.Argument{Role: choose(e.parser, cmp.Or(label, fields["role"]), n, "a role", roles).Name, Mention: mention}
	})...)
	event.Attributes = e.choices(fields["attributes"], e.statementAttributes(declared.Name))
	return event
}

func (e exampleParser) choices(n *yaml.Node, applicable index[Attribute]) record.Attributes {
	var chosen record.Attributes
	for _, entry := range e.pairs(n, "attributes") {
		if attribute := choose(e.parser, entry.key, n, "an attribute", applicable); attribute.Name != "" {
			put(&chosen, attribute.Name, choose(e.parser, entry.value, n, "an option", newIndex(attribute.Options)).Name)
		}
	}
	return chosen
}
