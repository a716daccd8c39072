package tasks

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"

	"chatie-local/record"
)

// Flaw is why a label cannot be taught. Its sentence is not taught either, or the model would learn to leave such things out.
type Flaw string

// Only a label that is OutOfReach leaves its sentence whole: the model is never shown the two together.
const (
	Doubtful   Flaw = "a confidence under the floor"
	NotASpan   Flaw = "a value that is not whole words of one sentence or passage"
	Wordy      Flaw = "a predicate that is not short, affirmative snake_case"
	OutOfReach Flaw = "an argument or qualifier outside the passage"
)

// item is one label of a record, alone.
type item struct {
	record.Items
	kind kind
	// anchors decide the item's sentence, which is that of the last of them.
	anchors    []record.Mention
	details    int
	confidence float64
}

func (t *Teacher) itemsOf(example *record.Record) (items []item) {
	for i, e := range example.Entities {
		items = append(items, item{record.Items{Entities: example.Entities[i : i+1]}, entity, []record.Mention{e.Mention}, 0, e.Confidence})
	}
	for i, r := range example.Relations {
		items = append(items, item{record.Items{Relations: example.Relations[i : i+1]}, relation, []record.Mention{r.Subject, r.Object}, len(r.Qualifiers), r.Confidence})
	}
	for i, e := range example.Events {
		next := item{record.Items{Events: example.Events[i : i+1]}, event, nil, len(e.Arguments), e.Confidence}
		if e.Trigger != nil {
			next.anchors = []record.Mention{*e.Trigger}
		} else if len(e.Arguments) > 0 {
			next.anchors = []record.Mention{e.Arguments[0].Mention}
		}
		items = append(items, next)
	}
	return items
}

// assign places each label in the sentences that it belongs to, and returns those that a label spoils.
func (t *Teacher) assign(example *record.Record, sentences []*sentence, lost map[Flaw]int) map[*sentence]Flaw {
	flaws, shares := map[*sentence]Flaw{}, map[*sentence]*record.Items{}
	extents := make([]record.Offsets, len(sentences))
	for i, s := range sentences {
		extents[i] = *s.windows[0].Mention(0, len(s.windows[0].Text)).Offsets
		shares[s] = &record.Items{Entities: example.Entities[:0:0], Relations: example.Relations[:0:0], Events: example.Events[:0:0]}
	}
	for _, it := range t.itemsOf(example) {
		near, exact := it.near(sentences, extents)
		homes, flaw := t.homes(it, near, lost)
		for _, s := range homes {
			shares[s].Append(it.Items)
		}
		// An entity in a record of relations only helps to choose mistakes. A label in no sentence was not reviewed, or is hidden.
		if flaw == "" || !slices.Contains(t.part.task.kinds, it.kind) || len(near) == 0 {
			continue
		}
		if lost[flaw]++; len(homes) == 0 {
			homes = near
			if !exact && len(sentences) > 1 {
				homes = it.lastMentionedIn(sentences)
			}
		}
		for _, s := range homes {
			flaws[s] = cmp.Or(flaws[s], flaw)
		}
	}
	for _, s := range sentences {
		s.place(&record.Record{Items: *shares[s]})
		s.gold.untyped = slices.ContainsFunc(shares[s].Relations, func(r record.Relation) bool {
			return !slices.Contains(s.names[entity], r.Subject.Type) || r.Object.Type == "" // An object may be a literal.
		})
	}
	return flaws
}

// near finds the sentences that an item's offsets allow. Without offsets, that is all of them.
func (it item) near(sentences []*sentence, extents []record.Offsets) (near []*sentence, exact bool) {
	if len(it.anchors) == 0 || slices.ContainsFunc(it.anchors, func(m record.Mention) bool { return m.Offsets == nil }) {
		return sentences, false
	}
	last := slices.MaxFunc(it.anchors, func(a, b record.Mention) int { return a.End - b.End })
	from := sort.Search(len(extents), func(i int) bool { return extents[i].End > last.Start })
	to := sort.Search(len(extents), func(i int) bool { return extents[i].Start >= last.End })
	return sentences[from:max(from, to)], true
}

func (it item) lastMentionedIn(sentences []*sentence) []*sentence {
	for _, s := range slices.Backward(sentences) {
		text := strings.ToLower(s.windows[0].Text)
		if slices.ContainsFunc(it.anchors, func(m record.Mention) bool { return strings.Contains(text, strings.ToLower(m.Value())) }) {
			return []*sentence{s}
		}
	}
	return nil
}

// homes are the sentences that hold all of an item or, failing that, the first that holds it with the help of earlier ones.
func (t *Teacher) homes(it item, near []*sentence, lost map[Flaw]int) (homes []*sentence, flaw Flaw) {
	var reaching []*sentence
	details, notSpans := 0, false
	for _, s := range near {
		s.place(&record.Record{Items: it.Items})
		placed := s.gold.of(it.kind)
		if len(placed) == 0 {
			continue
		}
		if len(placed[0].details) >= details {
			details, notSpans = len(placed[0].details), s.gold.unplaced > 0
		}
		if places := placed[0].places; places[0].Text+places[len(places)-1].Text == 0 {
			homes = append(homes, s)
		} else if reaching == nil {
			reaching = []*sentence{s}
		}
	}
	if homes == nil {
		homes = reaching
	}
	switch {
	case it.confidence > 0 && it.confidence < t.Floor:
		return homes, Doubtful
	case homes == nil || notSpans:
		return homes, NotASpan
	case it.kind == relation && !t.part.canWrite(it.Relations[0].Predicate):
		return homes, Wordy
	case details < it.details:
		lost[OutOfReach] += it.details - details
	}
	return homes, ""
}

// canWrite says whether a model could give a predicate as it stands.
func (p *part) canWrite(predicate string) bool {
	if len(p.names[relation]) > 0 {
		return true
	}
	predicate = p.predicate(predicate)
	return len(predicate) <= maxPredicateLength && openPredicate.MatchString(predicate) && !deniedPredicate.MatchString(predicate)
}

var openPredicate = regexp.MustCompile(`^[a-z][a-z_]*$`)
