package schema

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"chatie-local/internal/typo"
	"chatie-local/record"
)

var sectionKeys = []string{"entity_types", "relations", "events", "attributes", "synonyms", "examples"}

// schema fills s from a whole schema or from a bare type list.
func (p *parser) schema(root *yaml.Node, s *Schema) {
	switch {
	case root.Kind == yaml.SequenceNode:
		s.EntityTypes = distinct(p, root, "entity_types", p.entityType)
	case root.Kind != yaml.MappingNode:
		p.failf(root, "a schema is a list such as [drug, dose], or has entity_types, relations or events; see docs/schemas.md")
	case isTypeMap(root):
		p.typeMap(root, s)
	default:
		p.sections(root, s)
	}
	if len(p.faults)+len(s.EntityTypes)+len(s.Relations)+len(s.Events)+len(s.Synonyms) == 0 {
		p.failf(root, "the schema has nothing to look for; add entity_types, relations or events")
	}
}

func (p *parser) sections(root *yaml.Node, s *Schema) {
	fields := p.fields(root, "a schema", append([]string{"name", "description"}, sectionKeys...)...)
	if name := p.optionalName(fields["name"], "a schema"); name != "" {
		s.Name = name
	}
	s.Description = p.prose(fields["description"], "description")
	s.EntityTypes = distinct(p, fields["entity_types"], "entity_types", p.entityType)
	types := newIndex(s.EntityTypes)
	s.Relations = distinct(p, fields["relations"], "relations", func(n *yaml.Node) Relation { return p.relation(n, types) })
	s.Events = distinct(p, fields["events"], "events", p.event)
	labels := newIndex(s.labels())
	s.Attributes = distinct(p, fields["attributes"], "attributes", func(n *yaml.Node) Attribute { return p.attribute(n, labels) })
	s.Synonyms = p.synonyms(fields["synonyms"])
	if len(p.faults) == 0 { // A faulty label would be blamed again in each example.
		s.Examples = p.examples(fields["examples"], s)
	}
}

// isTypeMap recognises ChatIE's lists of relations and of events: names, each with a list of names.
// One name such as Exam may resemble a section's key by chance; if all do, they are slips.
func isTypeMap(root *yaml.Node) bool {
	allSlips := true
	for entry := range slices.Chunk(root.Content, 2) {
		if entry[1].Kind != yaml.SequenceNode || slices.Contains(sectionKeys, entry[0].Value) ||
			slices.ContainsFunc(entry[1].Content, func(n *yaml.Node) bool { return n.Kind != yaml.ScalarNode }) {
			return false
		}
		allSlips = allSlips && meantKey(entry[0].Value, sectionKeys) != ""
	}
	return !allSlips
}

// typeMap reads lists of two as relations and as events alike: only the task tells them apart.
func (p *parser) typeMap(root *yaml.Node, s *Schema) {
	entries := p.pairs(root, "a type list")
	allPairs := !slices.ContainsFunc(entries, func(e pair) bool { return len(e.value.Content) != 2 })
	seen := map[string]bool{}
	for _, entry := range entries {
		label := Label{Name: p.name(entry.key, entry.key, "a type")}
		if seen[fold(label.Name)] {
			p.failf(entry.key, "%q is listed twice; remove one", label.Name)
		}
		seen[fold(label.Name)] = true
		if !allPairs {
			s.Events = append(s.Events, Event{label, distinct(p, entry.value, "roles", p.role)})
			continue
		}
		subject := p.name(entry.value.Content[0], entry.key, "a subject type")
		object := p.name(entry.value.Content[1], entry.key, "an object type")
		s.Relations = append(s.Relations, Relation{Label: label, SubjectType: subject, ObjectType: object})
		s.Events = append(s.Events, Event{label, []Label{{Name: subject}, {Name: object}}})
	}
	if allPairs && slices.ContainsFunc(s.Relations, func(r Relation) bool { return fold(r.SubjectType) == fold(r.ObjectType) }) {
		s.Events = nil // No event has the same role twice.
	}
}

// distinct reads a list of labels. An exact repeat says nothing new, so it counts once.
func distinct[T named](p *parser, list *yaml.Node, what string, read func(*yaml.Node) T) []T {
	if isKind(list, yaml.ScalarNode) && strings.Contains(list.Value, ",") {
		p.failf(list, "%s must be a list; put [ and ] round the names", what)
	}
	type definition struct {
		item T
		line int
	}
	var items []T
	seen := map[string]definition{}
	for _, n := range p.list(list, what) {
		item := read(n)
		name := item.label().Name
		if first, ok := seen[fold(name)]; !ok {
			seen[fold(name)] = definition{item, n.Line}
			items = append(items, item)
		} else if name != "" && !reflect.DeepEqual(first.item, item) {
			p.failf(n, "%q is in %s already, on line %d; rename or remove one (letter case does not tell names apart)", name, what, first.line)
		}
	}
	return items
}

// label reads a bare name, or a mapping with a label's keys and those in more.
func (p *parser) label(n *yaml.Node, what string, more ...string) (Label, map[string]*yaml.Node) {
	if n.Kind != yaml.MappingNode {
		return Label{Name: p.name(n, n, what)}, nil
	}
	faults := len(p.faults)
	fields := p.fields(n, what, append([]string{"name", "description", "exclude"}, more...)...)
	label := Label{Description: p.prose(fields["description"], "description"), Exclude: p.prose(fields["exclude"], "exclude")}
	if fields["name"] != nil {
		label.Name = p.name(fields["name"], n, what)
	} else if len(p.faults) == faults {
		p.failf(n, "%s needs a name; write it as {name: ..., description: ...}", what)
	}
	return label, fields
}

func (p *parser) entityType(n *yaml.Node) EntityType {
	label, _ := p.label(n, "an entity type")
	return EntityType{label}
}

func (p *parser) role(n *yaml.Node) Label {
	label, _ := p.label(n, "a role")
	return label
}

func (p *parser) option(n *yaml.Node) Label {
	label, _ := p.label(n, "an option")
	return label
}

func (p *parser) event(n *yaml.Node) Event {
	label, fields := p.label(n, "an event", "roles")
	return Event{label, distinct(p, fields["roles"], "roles", p.role)}
}

func (p *parser) relation(n *yaml.Node, types index[EntityType]) Relation {
	label, fields := p.label(n, "a relation", "subject_type", "object_type", "template", "qualifiers")
	relation := Relation{
		Label:       label,
		SubjectType: p.valueType(fields["subject_type"], "subject_type", types),
		ObjectType:  p.valueType(fields["object_type"], "object_type", types),
		Template:    p.prose(fields["template"], "template"),
		Qualifiers:  p.qualifiers(fields["qualifiers"], types),
	}
	if t := relation.Template; t != "" && (strings.Count(t, "{subject}") != 1 || strings.Count(t, "{object}") != 1) {
		p.failf(fields["template"], `a template needs {subject} and {object} once each, as in "{subject} works for {object}"`)
	}
	return relation
}

// valueType reads the name of an entity type or of another kind of value. Both are legal, so a slip is only a warning.
func (p *parser) valueType(n *yaml.Node, what string, types index[EntityType]) string {
	name := p.optionalName(n, what)
	if _, ok := respell(&name, types); ok || name == "" || p.otherKinds[name] || len(p.otherKinds) >= maxComparedKinds {
		return name
	}
	p.otherKinds[name] = true
	if meant := typo.Nearest(name, namesOf(types.all)); meant != "" {
		p.warnf(n, "%q is not an entity type, so it is taken as another kind of value; did you mean %q?", name, meant)
	}
	return name
}

// qualifiers reads a mapping from slot to type, or a list of slots.
func (p *parser) qualifiers(n *yaml.Node, types index[EntityType]) []Qualifier {
	typeOf := map[*yaml.Node]*yaml.Node{}
	if isKind(n, yaml.MappingNode) {
		slots := &yaml.Node{Kind: yaml.SequenceNode}
		for _, entry := range p.pairs(n, "qualifiers") {
			slots.Content, typeOf[entry.key] = append(slots.Content, entry.key), entry.value
		}
		n = slots
	}
	return distinct(p, n, "qualifiers", func(slot *yaml.Node) Qualifier {
		return Qualifier{p.name(slot, slot, "a qualifier"), p.valueType(typeOf[slot], "a qualifier's type", types)}
	})
}

func (p *parser) attribute(n *yaml.Node, labels index[Label]) Attribute {
	fields := p.fields(n, "an attribute", "name", "description", "applies_to", "options")
	attribute := Attribute{
		Name:        p.name(fields["name"], n, "an attribute"),
		Description: p.prose(fields["description"], "description"),
		Options:     distinct(p, fields["options"], "options", p.option),
	}
	if record.IsAssertion(attribute.Name) { // The tasks and the exports know it and its options by name.
		attribute.Name = record.Assertion
		for i, option := range attribute.Options {
			attribute.Options[i].Name = fold(option.Name)
		}
	}
	for _, target := range p.list(fields["applies_to"], "applies_to") {
		attribute.AppliesTo = append(attribute.AppliesTo, choose(p, target, target, "an entity type, relation or event", labels).Name)
	}
	if len(attribute.AppliesTo) == 0 {
		p.failf(n, "an attribute needs applies_to: the entity types, relations or events to ask it about")
	}
	if len(attribute.Options) < 2 {
		p.failf(n, "an attribute needs two or more options, with the usual answer first")
	}
	return attribute
}

func (p *parser) synonyms(n *yaml.Node) map[string][]string {
	entries := p.pairs(n, "synonyms")
	if len(entries) == 0 {
		return nil
	}
	groups := map[string][]string{}
	groupOf := map[string]string{}
	for _, entry := range entries {
		canonical := p.name(entry.key, entry.key, "a predicate")
		var words []string
		for _, n := range append([]*yaml.Node{entry.key}, p.list(entry.value, "a synonym group")...) {
			word := p.name(n, n, "a synonym")
			if other, taken := groupOf[snakeCase(word)]; taken && other != canonical {
				p.failf(n, "%q is in the synonym group %q already; keep it in one group", word, other)
			}
			groupOf[snakeCase(word)] = canonical
			words = append(words, word)
		}
		groups[canonical] = words[1:]
	}
	return groups
}
