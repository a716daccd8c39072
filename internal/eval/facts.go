package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"chatie-local/internal/eval/fuzzy"
	"chatie-local/record"
	"chatie-local/schema"
)

// fact is the unit that every metric counts: a label with one value, or with a subject and an object.
type fact struct {
	label      label
	values     []value
	qualifiers string
	confidence float64
	// candidate is true for a prediction under the threshold.
	candidate bool
	// credit is from 0 to 1: how far the fact was matched on the other side.
	credit float64
}

// label is an entity type, a predicate, an event type, or an event type with a role.
type label struct{ name, role string }

func (l label) String() string {
	if l.role == "" {
		return l.name
	}
	return l.name + " / " + l.role
}

type value struct {
	text       string
	entityType string
	offsets    *record.Offsets
	name       *fuzzy.Name
}

// fuzzyName prepares the value on first use, since most values of an exact metric never need it.
func (v *value) fuzzyName() *fuzzy.Name {
	if v.name == nil {
		v.name = fuzzy.NewName(v.text)
	}
	return v.name
}

// factReader turns items into facts, with the options applied.
type factReader struct {
	Options
	// seen holds every label met, before and after renaming.
	seen map[string]bool
	// groups remembers each predicate's synonym group.
	groups map[string]string
}

func newFactReader(opts Options) *factReader {
	opts.Schema = cmp.Or(opts.Schema, &schema.Schema{})
	return &factReader{Options: opts, seen: map[string]bool{}, groups: map[string]string{}}
}

func (r *factReader) entities(items record.Items) []fact {
	var facts []fact
	for _, e := range items.Entities {
		if name := r.rename(e.Type); !slices.Contains(r.IgnoreTypes, name) {
			facts = append(facts, fact{label: label{name: name}, values: r.values(e.Mention), confidence: e.Confidence})
		}
	}
	return facts
}

func (r *factReader) relations(items record.Items) []fact {
	var facts []fact
	for _, relation := range items.Relations {
		name, values := r.rename(relation.Predicate), r.values(relation.Subject, relation.Object)
		if inverse, ok := r.Inverse[name]; ok {
			name = inverse
			slices.Reverse(values)
		}
		if slices.Contains(r.IgnoreTypes, name) {
			continue
		}
		var qualifiers []string
		for slot, mention := range relation.Qualifiers {
			qualifiers = append(qualifiers, r.rename(slot)+separator+r.clean(mention.Value()))
		}
		slices.Sort(qualifiers)
		facts = append(facts, fact{
			label: label{name: name}, values: values, qualifiers: strings.Join(qualifiers, separator), confidence: relation.Confidence,
		})
	}
	return facts
}

// triples are relations with each predicate replaced by the name of its synonym group.
func (r *factReader) triples(items record.Items) []fact {
	facts := r.relations(items)
	for i := range facts {
		written := facts[i].label.name
		if r.groups[written] == "" {
			r.groups[written] = cmp.Or(r.Schema.Predicate(written), written)
		}
		facts[i].label.name = r.groups[written]
	}
	return facts
}

// nodes are the subjects and objects of relations, with no label.
func (r *factReader) nodes(items record.Items) []fact {
	var facts []fact
	for _, relation := range r.relations(items) {
		for _, v := range relation.values {
			facts = append(facts, fact{values: []value{v}, confidence: relation.confidence})
		}
	}
	return facts
}

func (r *factReader) triggers(items record.Items) []fact {
	var facts []fact
	for _, e := range items.Events {
		if name := r.rename(e.Type); e.Trigger != nil && !slices.Contains(r.IgnoreTypes, name) {
			facts = append(facts, fact{label: label{name: name}, values: r.values(*e.Trigger), confidence: e.Confidence})
		}
	}
	return facts
}

func (r *factReader) arguments(items record.Items) []fact {
	var facts []fact
	for _, e := range items.Events {
		for _, a := range e.Arguments {
			l := label{r.rename(e.Type), r.rename(a.Role)}
			if !slices.Contains(r.IgnoreTypes, l.name) && !slices.Contains(r.IgnoreRoles, l.role) {
				facts = append(facts, fact{label: l, values: r.values(a.Mention), confidence: cmp.Or(a.Confidence, e.Confidence)})
			}
		}
	}
	return facts
}

func (r *factReader) values(mentions ...record.Mention) []value {
	values := make([]value, len(mentions))
	for i, m := range mentions {
		values[i] = value{text: r.clean(m.Value()), entityType: r.rename(m.Type), offsets: m.Offsets}
	}
	return values
}

func (r *factReader) rename(name string) string {
	renamed := cmp.Or(r.Rename[name], name)
	r.seen[name], r.seen[renamed] = true, true
	return renamed
}

// clean removes the differences that nobody can see: spacing, and how an accent is encoded.
func (r *factReader) clean(text string) string {
	if r.FoldAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	return strings.Join(strings.Fields(norm.NFC.String(text)), " ")
}

// dropAccent spares marks that belong to one script, such as the vowel signs of Devanagari.
func dropAccent(c rune) rune {
	if unicode.Is(unicode.Mn, c) && unicode.Is(unicode.Inherited, c) {
		return -1
	}
	return c
}

// unusedOptions catches a misspelt name in an option, which would otherwise do nothing.
func (r *factReader) unusedOptions() []string {
	names := slices.Concat(r.IgnoreTypes, r.IgnoreRoles, slices.Sorted(maps.Keys(r.Rename)), slices.Sorted(maps.Keys(r.Inverse)))
	names = slices.DeleteFunc(names, func(name string) bool { return r.seen[name] })
	return appendNote(nil, "names in the options that no label has", names)
}
