package schema

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"chatie-local/record"
)

// YAML writes the schema in a form that Parse reads back the same.
func (s *Schema) YAML() ([]byte, error) {
	root := mapping{
		{"name", scalar(s.Name)},
		{"description", scalar(s.Description)},
		{"entity_types", section(labelsOf(s.EntityTypes), labelNode)},
		{"relations", section(s.Relations, relationNode)},
		{"events", section(s.Events, eventNode)},
		{"attributes", section(s.Attributes, attributeNode)},
		{"synonyms", sorted(s.Synonyms, names).node()},
		{"examples", section(s.Examples, exampleNode)},
	}
	return yaml.Dump(root.node(), yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

type field struct {
	key   string
	value *yaml.Node
}

// mapping keeps its keys in order, and leaves out those whose value is nil.
type mapping []field

func (m mapping) node() *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, f := range m {
		if f.value != nil {
			node.Content = append(node.Content, scalar(f.key), f.value)
		}
	}
	if node.Content == nil {
		return nil
	}
	return node
}

// short writes the mapping on one line, or just its first value if it has no other.
func (m mapping) short() *yaml.Node {
	node := m.node()
	if len(node.Content) == 2 {
		return node.Content[1]
	}
	return oneLine(node)
}

func sorted[V any](m map[string]V, write func(V) *yaml.Node) mapping {
	var fields mapping
	for _, key := range slices.Sorted(maps.Keys(m)) {
		fields = append(fields, field{key, write(m[key])})
	}
	return fields
}

func oneLine(node *yaml.Node) *yaml.Node {
	if node != nil {
		node.Style = yaml.FlowStyle
	}
	return node
}

func scalar(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if text == "<<" || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		node.Style = yaml.DoubleQuotedStyle // Invisible characters show as escapes, and << is no merge key.
	}
	return node
}

func list[T any](items []T, write func(T) *yaml.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		node.Content = append(node.Content, write(item))
	}
	return node
}

// section leaves out a nil list, and writes an empty one.
func section[T any](items []T, write func(T) *yaml.Node) *yaml.Node {
	if items == nil {
		return nil
	}
	return list(items, write)
}

func names(items []string) *yaml.Node { return oneLine(list(items, scalar)) }

func labelFields(l Label, more ...field) mapping {
	return append(mapping{{"name", scalar(l.Name)}, {"description", scalar(l.Description)}, {"exclude", scalar(l.Exclude)}}, more...)
}

func labelNode(l Label) *yaml.Node { return labelFields(l).short() }

func relationNode(r Relation) *yaml.Node {
	var qualifiers mapping
	for _, q := range r.Qualifiers {
		qualifiers = append(qualifiers, field{q.Name, cmp.Or(scalar(q.Type), &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle})})
	}
	return labelFields(r.Label,
		field{"subject_type", scalar(r.SubjectType)},
		field{"object_type", scalar(r.ObjectType)},
		field{"template", scalar(r.Template)},
		field{"qualifiers", oneLine(qualifiers.node())},
	).node()
}

func eventNode(e Event) *yaml.Node {
	return labelFields(e.Label, field{"roles", oneLine(section(e.Roles, labelNode))}).node()
}

func attributeNode(a Attribute) *yaml.Node {
	return labelFields(Label{Name: a.Name, Description: a.Description},
		field{"applies_to", names(a.AppliesTo)},
		field{"options", list(a.Options, labelNode)},
	).node()
}

func exampleNode(example record.Record) *yaml.Node {
	typeOf := entityTypesByText(example.Entities)
	return mapping{
		{"id", scalar(example.ID)},
		{"text", scalar(example.Text)},
		{"entities", section(example.Entities, func(e record.Entity) *yaml.Node {
			return oneLine(append(mentionFields(e.Mention), choicesField(e.Attributes)).node())
		})},
		{"relations", section(example.Relations, func(r record.Relation) *yaml.Node { return exampleRelationNode(r, typeOf) })},
		{"events", section(example.Events, exampleEventNode)},
	}.node()
}

func mentionFields(m record.Mention) mapping {
	fields := mapping{{"text", scalar(m.Text)}, {"type", scalar(m.Type)}}
	if m.Offsets != nil {
		number := func(n int) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(n)} }
		fields = append(fields, field{"start", number(m.Start)}, field{"end", number(m.End)})
	}
	return fields
}

func choicesField(chosen record.Attributes) field {
	return field{"attributes", oneLine(sorted(chosen, scalar).node())}
}

func exampleRelationNode(r record.Relation, typeOf map[string]string) *yaml.Node {
	part := func(m record.Mention) *yaml.Node {
		if m.Type == typeOf[m.Text] {
			m.Type = "" // It follows from the entities.
		}
		return mentionFields(m).short()
	}
	return oneLine(mapping{
		{"subject", part(r.Subject)},
		{"predicate", scalar(r.Predicate)},
		{"object", part(r.Object)},
		{"qualifiers", sorted(r.Qualifiers, part).node()},
		choicesField(r.Attributes),
	}.node())
}

func exampleEventNode(e record.Event) *yaml.Node {
	var trigger *yaml.Node
	if e.Trigger != nil {
		trigger = mentionFields(*e.Trigger).short()
	}
	return mapping{
		{"type", scalar(e.Type)},
		{"trigger", trigger},
		{"arguments", list(e.Arguments, func(a record.Argument) *yaml.Node {
			return oneLine(append(mapping{{"role", scalar(a.Role)}}, mentionFields(a.Mention)...).node())
		})},
		choicesField(e.Attributes),
	}.node()
}
