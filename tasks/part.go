package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
	"chatie-local/schema"
)

// part is a share of the schema, with the prompt that asks about it.
type part struct {
	*Plan
	schema  *schema.Schema
	names   map[kind][]string
	choices map[kind]grammar.Shape
	// roles are those of each event.
	roles map[string][]string
	// none is the answer for "no label", spelt unlike any label.
	none string
	// leanings and writings, by entity type, correct unfitted confidences.
	leanings map[string]float64
	writings map[string][writings]int
	turns    []string
	prefix   *engine.Prompt
}

func (p *Plan) newPart(labels *schema.Schema) *part {
	part := &part{
		Plan: p, schema: labels, none: "none", names: labelNames(labels), choices: map[kind]grammar.Shape{}, roles: map[string][]string{},
		leanings: map[string]float64{}, writings: map[string][writings]int{},
	}
	taken := part.names[entity]
	for _, e := range labels.Events {
		part.roles[e.Name] = namesOf(e.Roles, func(role schema.Label) schema.Label { return role })
		taken = slices.Concat(taken, part.roles[e.Name])
	}
	for slices.Contains(taken, part.none) {
		part.none += "_"
	}
	for k, names := range part.names {
		part.choices[k] = grammar.Choice(names...)
	}
	return part
}

func labelNames(s *schema.Schema) map[kind][]string {
	return map[kind][]string{
		entity:   namesOf(s.EntityTypes, func(t schema.EntityType) schema.Label { return t.Label }),
		relation: namesOf(s.Relations, func(r schema.Relation) schema.Label { return r.Label }),
		event:    namesOf(s.Events, func(e schema.Event) schema.Label { return e.Label }),
	}
}

func namesOf[T any](types []T, label func(T) schema.Label) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = label(t).Name
	}
	return names
}

// split adds a part for the labels if their instructions leave a quarter of the limit for examples, and else halves them.
func (p *Plan) split(labels *schema.Schema, chat *engine.Chat, limit int) error {
	part := p.newPart(labels)
	bare, err := chat.Prefix(part.instructions())
	if err != nil {
		return err
	}
	size := len(bare.Tokens())
	if halves := part.halves(); size > limit*3/4 && halves != nil {
		return cmp.Or(p.split(halves[0], chat, limit), p.split(halves[1], chat, limit))
	}
	if size > limit {
		return fmt.Errorf("%w: the instructions for one label take %d tokens, and a context of %d leaves them %d; shorten its description or raise --context",
			ErrTooLarge, size, 2*limit, limit)
	}
	p.parts = append(p.parts, part)
	return part.writePrompt(chat, limit)
}

// halves cuts the longest list of labels that the task uses in two. It is nil when there is one label of each kind.
func (p *part) halves() []*schema.Schema {
	longest := slices.MaxFunc(p.task.kinds, func(a, b kind) int { return len(p.names[a]) - len(p.names[b]) })
	middle := len(p.names[longest]) / 2
	if middle == 0 {
		return nil
	}
	first, second := *p.schema, *p.schema
	switch longest {
	case entity:
		first.EntityTypes, second.EntityTypes = first.EntityTypes[:middle], second.EntityTypes[middle:]
	case relation:
		first.Relations, second.Relations = first.Relations[:middle], second.Relations[middle:]
	default:
		first.Events, second.Events = first.Events[:middle], second.Events[middle:]
	}
	return []*schema.Schema{&first, &second}
}

func (p *part) instructions() string {
	paragraphs := append([]string{p.words.openings[p.Wording]}, p.task.instruct(p)...)
	for _, attribute := range p.schema.Attributes {
		if slices.ContainsFunc(p.task.kinds, func(k kind) bool {
			return slices.ContainsFunc(p.names[k], func(name string) bool { return slices.Contains(attribute.AppliesTo, name) })
		}) {
			lines := []string{strings.TrimSpace(attribute.Description + " " + fmt.Sprintf(p.words.attributeLine, attribute.Name))}
			for _, option := range attribute.Options {
				lines = append(lines, p.describeLabel(option))
			}
			paragraphs = append(paragraphs, strings.Join(lines, "\n"))
		}
	}
	if slices.Contains(p.task.kinds, relation) && slices.ContainsFunc(p.schema.Relations, func(r schema.Relation) bool { return len(r.Qualifiers) > 0 }) {
		paragraphs = append(paragraphs, p.words.qualifierLines)
	}
	if p.task.usesContext {
		paragraphs = append(paragraphs, p.words.usesNames)
	}
	return strings.Join(paragraphs, "\n\n")
}

// listLabels is the paragraph that describes the labels of a kind.
func (p *part) listLabels(k kind) string {
	lines := []string{p.words.headings[k]}
	switch k {
	case entity:
		for _, t := range p.schema.EntityTypes {
			lines = append(lines, p.describeLabel(t.Label))
		}
	case relation:
		if len(p.schema.Relations) == 0 && p.Task == record.KG {
			return p.words.openPredicates
		}
		for _, r := range p.schema.Relations {
			lines = append(lines, p.describeLabel(r.Label, p.direction(r)))
		}
	default:
		for _, e := range p.schema.Events {
			lines = append(lines, p.describeLabel(e.Label, p.listRoles(e)))
		}
	}
	return strings.Join(lines, "\n")
}

// direction shows a relation's two ends and their types.
func (p *part) direction(r schema.Relation) string {
	end := func(letter, name string) string {
		if name == "" {
			return letter
		}
		return letter + " (" + name + ")"
	}
	if r.Template == "" {
		return cmp.Or(r.SubjectType, "X") + " -> " + cmp.Or(r.ObjectType, "Y")
	}
	return fill(r, end("X", r.SubjectType), end("Y", r.ObjectType))
}

func (p *part) listRoles(e schema.Event) string {
	if len(e.Roles) == 0 {
		return ""
	}
	roles := make([]string, len(e.Roles))
	for i, role := range e.Roles {
		if roles[i] = role.Name; role.Description != "" {
			roles[i] += " (" + role.Description + ")"
		}
	}
	return p.words.roles + " " + strings.Join(roles, ", ")
}

func (p *part) describeLabel(label schema.Label, more ...string) string {
	notes := append([]string{label.Description}, more...)
	if label.Exclude != "" {
		notes = append(notes, p.words.exclude+" "+label.Exclude)
	}
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) == 0 {
		return "- " + label.Name
	}
	return "- " + label.Name + ": " + strings.Join(notes, "; ")
}
