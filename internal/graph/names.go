package graph

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"chatie-local/record"
)

// name is the mentions of one type in one document that have the same spelling key.
type name struct {
	class *class
	key   string
	words []string
	// spelling is the first one found.
	spelling string
	// preferred is the name that the user's aliases give it.
	preferred string
	// titles are the forms of address that the document uses with it.
	titles []string
	// local is true of a name that may mean something else in another document.
	local bool
	// defined is true of a term that the document gives a meaning.
	defined bool
	// fuller is the name that this one stands for.
	fuller *name
}

func (n *name) root() *name {
	for n.fuller != nil {
		n.fuller = cmp.Or(n.fuller.fuller, n.fuller) // Keeps a long chain of definitions quick.
		n = n.fuller
	}
	return n
}

// standFor joins two names, unless they are joined already.
func (n *name) standFor(fuller *name) {
	if fuller.root() != n {
		n.fuller = fuller
	}
}

// names resolves the mentions of one document.
type names struct {
	text    []rune
	aliases Aliases
	classes map[string]*class
	all     []*name
	// byKey holds a name for each type that has the key.
	byKey map[string][]*name
	// bySpelling saves working out the key of a repeated spelling.
	bySpelling map[typedSpelling]*name
	places     []place
}

type typedSpelling struct{ class, spelling string }

// place is a mention with offsets.
type place struct {
	record.Offsets
	name *name
}

func resolveNames(r *record.Record, entities Entities, aliases Aliases) *names {
	n := &names{
		text: []rune(r.Text), aliases: aliases,
		classes: map[string]*class{}, byKey: make(map[string][]*name, len(r.Entities)), bySpelling: make(map[typedSpelling]*name, len(r.Entities)),
	}
	mentions := namedMentions(r, entities)
	for _, typed := range []bool{true, false} { // An untyped mention borrows the type of a typed one.
		for _, m := range mentions {
			if (m.Type != "") == typed {
				n.add(m)
			}
		}
	}
	n.joinDefinedTerms(r.Text)
	n.joinShortNames()
	return n
}

// namedMentions lists the mentions that become nodes.
func namedMentions(r *record.Record, entities Entities) []record.Mention {
	mentions := make([]record.Mention, 0, len(r.Entities))
	for _, entity := range r.Entities {
		mentions = append(mentions, entity.Mention)
	}
	addEnd := func(m record.Mention) {
		if entities.At(m) == nil {
			mentions = append(mentions, m)
		}
	}
	for _, relation := range r.Relations {
		addEnd(relation.Subject)
		addEnd(relation.Object)
	}
	for _, event := range r.Events {
		for _, argument := range event.Arguments {
			addEnd(argument.Mention)
		}
	}
	return mentions
}

func (n *names) add(m record.Mention) {
	found := n.spelled(m)
	if title := n.title(m, found); title != "" && !slices.Contains(found.titles, title) {
		found.titles = append(found.titles, title)
		found.local = found.local || len(found.titles) > 1 || !fullPersonalName(found.spelling)
	}
	if found.isDescription(m.Value(), n.wordBefore(m)) {
		found.local = true
	}
	if n.holds(m) {
		n.places = append(n.places, place{*m.Offsets, found})
	}
}

// of returns the name of a mention that was added. Mr Reed and Mrs Reed are two names.
func (n *names) of(m record.Mention) *name {
	found := n.spelled(m)
	if len(found.titles) < 2 {
		return found
	}
	title := n.title(m, found)
	if title == "" {
		return found
	}
	return &name{class: found.class, key: title + "\x00" + found.key, spelling: m.Value(), local: true}
}

func (n *names) spelled(m record.Mention) *name {
	spelling := typedSpelling{m.Type, m.Value()}
	found := n.bySpelling[spelling]
	if found == nil {
		found = n.keyed(n.class(m.Type), m.Value())
		n.bySpelling[spelling] = found
	}
	return found
}

func (n *names) class(typeName string) *class {
	if n.classes[typeName] == nil {
		n.classes[typeName] = newClass(typeName)
	}
	return n.classes[typeName]
}

func (n *names) keyed(c *class, spelling string) *name {
	parts := words(spelling)
	preferred := n.aliases[joinWords(parts)]
	// An untyped mention may be a person too.
	if (c.name == "" || c.people && !c.organisations) && len(parts) > 1 && titleOf(spelling) != "" {
		parts = parts[1:]
	}
	key := joinWords(parts)
	rivals := n.byKey[key]
	for _, rival := range rivals {
		if rival.class.key == c.key || c.name == "" && len(rivals) == 1 {
			rival.preferred = cmp.Or(rival.preferred, preferred)
			return rival
		}
	}
	created := &name{
		class: c, key: key, words: parts, spelling: spelling, preferred: cmp.Or(preferred, n.aliases[key]),
		local: c.people && !fullPersonalName(spelling) && (!c.organisations || !isCompany(parts)),
	}
	n.all, n.byKey[key] = append(n.all, created), append(rivals, created)
	return created
}

// holds reports whether the mention has a place in the text.
func (n *names) holds(m record.Mention) bool {
	return m.Offsets != nil && 0 <= m.Start && m.Start < m.End && m.End <= len(n.text)
}

// wordBefore returns the word in front of a mention, with its full stop, if it is as short as an article or a title.
func (n *names) wordBefore(m record.Mention) string {
	const reach = 16
	if !n.holds(m) {
		return ""
	}
	limit, end := max(0, m.Start-reach), m.Start
	for end > limit && unicode.IsSpace(n.text[end-1]) {
		end--
	}
	start := end
	for start > limit && (unicode.IsLetter(n.text[start-1]) || start == end && n.text[start-1] == '.') {
		start--
	}
	return string(n.text[start:end])
}

var titles = strings.Fields("mr mrs ms miss mx dr prof professor sir dame judge justice nurse")

// titleOf returns the form of address that text starts with. "MS" and "DR" are more often abbreviations.
func titleOf(text string) string {
	word := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
	i := slices.IndexFunc(titles, func(title string) bool { return len(title) == len(word) && strings.EqualFold(title, word) })
	if i < 0 || word == titles[i] || word == strings.ToUpper(word) {
		return ""
	}
	return titles[i]
}

// title returns the form of address in a mention or in front of it.
func (n *names) title(m record.Mention, of *name) string {
	if of.class.organisations && !of.class.people {
		return ""
	}
	return cmp.Or(titleOf(m.Value()), titleOf(n.wordBefore(m)))
}
