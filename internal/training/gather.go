package training

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"chatie-local/record"
	"chatie-local/schema"
)

// gather checks the records against the schema, and groups those that pass the filters by their text.
func (p *preparation) gather(sources []Source) (texts []versions, err error) {
	predicates := newPredicates(p.settings.Schema)
	places := map[[sha256.Size]byte]int{}
	for _, source := range sources {
		p.report.Records += len(source.Records)
		usable := slices.DeleteFunc(slices.Clone(source.Records), func(r record.Record) bool { return p.drop(p.unusable(r)) })
		if len(usable) == 0 {
			continue
		}
		checked, err := p.check(usable, predicates)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		for _, r := range checked {
			next := &sample{r, source.Silver || r.Model != ""}
			if p.drop(p.filtered(next)) {
				continue
			}
			key := sha256.Sum256([]byte(plain(r.Text)))
			if _, seen := places[key]; !seen {
				places[key], texts = len(texts), append(texts, nil)
			}
			texts[places[key]] = p.addVersion(texts[places[key]], next)
		}
	}
	ids := map[string]bool{}
	for _, s := range slices.Concat(texts...) {
		for ids[s.ID] { // Scoring pairs documents by id.
			s.ID = fmt.Sprintf("%s (%d)", s.ID, len(ids))
		}
		ids[s.ID] = true
	}
	return texts, nil
}

// versions label one text: the curated before the silver, and the later before the earlier.
// There are several only if the first is reviewed in part, and the others then teach its remaining sentences.
type versions []*sample

const repeated = "the same text as another"

func (p *preparation) addVersion(known versions, next *sample) (kept versions) {
	place := 0
	for next.silver && place < len(known) && !known[place].silver {
		place++
	}
	for _, s := range slices.Insert(known, place, next) {
		covers := func(better *sample) bool {
			return better.Reviewed == nil || s.Reviewed != nil && slices.Equal(better.Reviewed, s.Reviewed)
		}
		if slices.ContainsFunc(kept, covers) {
			p.drop(repeated)
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}

// plain is a text less what differs between two copies of it.
func plain(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// drop counts a document if there is a reason to.
func (p *preparation) drop(reason string) bool {
	if reason != "" {
		p.report.Dropped.Documents[reason]++
	}
	return reason != ""
}

func (p *preparation) unusable(r record.Record) (reason string) {
	labelled := map[record.Task]bool{
		record.NER: r.Entities != nil, record.RE: r.Relations != nil, record.EE: r.Events != nil, record.KG: r.Entities != nil || r.Relations != nil,
	}
	switch {
	case r.Status == record.Failed || r.Status == record.Incomplete:
		return "a result that is " + string(r.Status)
	case !labelled[p.settings.Task]:
		return "not labelled for " + string(p.settings.Task)
	case strings.TrimSpace(r.Text) == "" && r.Len() == 0:
		return "no text"
	}
	return ""
}

// isTripleSet spares curated records and this program's results, whose short, long and empty texts are as real as any.
func (p *preparation) isTripleSet(s *sample) bool {
	return s.silver && s.Settings == nil && (p.settings.Task == record.RE || p.settings.Task == record.KG)
}

func (p *preparation) filtered(s *sample) (reason string) {
	switch {
	case !p.isTripleSet(s):
	case !p.Characters.holds(utf8.RuneCountInString(s.Text)):
		return fmt.Sprintf("silver, and not of %s characters", p.Characters)
	case !p.Triples.holds(len(s.Relations)):
		return fmt.Sprintf("silver, and not of %s triples", p.Triples)
	}
	return ""
}

// check brings labels to the schema's spelling, and counts those that it does not have.
func (p *preparation) check(records []record.Record, predicates *predicates) ([]record.Record, error) {
	lost := 0
	for i := range records {
		r := &records[i]
		r.Candidates, r.Relations = record.Items{}, slices.Clone(r.Relations)
		for j := range r.Relations {
			written := &r.Relations[j].Predicate
			if normal := predicates.normal(*written); normal != *written {
				*written = normal
				p.report.RenamedPredicates++
			}
		}
		lost += p.countLabels(r)
	}
	if lost == 0 { // A file may hold only empty texts, which examples may not.
		for i := range records {
			if err := records[i].Validate(); err != nil {
				return nil, err
			}
		}
		return records, nil
	}
	checked, err := p.settings.Schema.CheckExamples(p.settings.Task, records)
	for i := range checked {
		lost -= p.countLabels(&checked[i])
	}
	if lost > 0 {
		p.report.Dropped.Labels["not in the schema"] += lost
	}
	return checked, err
}

// countLabels counts what the task learns from.
func (p *preparation) countLabels(r *record.Record) (count int) {
	task := p.settings.Task
	if task == record.NER || task == record.KG {
		count += len(r.Entities)
	}
	if task == record.RE || task == record.KG {
		for _, relation := range r.Relations {
			count += 1 + len(relation.Qualifiers)
		}
	}
	if task == record.EE {
		for _, event := range r.Events {
			count += 1 + len(event.Arguments)
		}
	}
	return count
}

// predicates brings a predicate to the schema's relation of the same meaning or, if the schema has none, to its synonym group.
type predicates struct {
	schema *schema.Schema
	// exact has the relations by name in lower case, and byGroup by synonym group.
	exact   map[string]string
	byGroup map[string][]string
}

func newPredicates(labels *schema.Schema) *predicates {
	p := &predicates{labels, map[string]string{}, map[string][]string{}}
	for _, r := range labels.Relations {
		group := labels.Predicate(r.Name)
		p.exact[plain(r.Name)], p.byGroup[group] = r.Name, append(p.byGroup[group], r.Name)
	}
	return p
}

func (p *predicates) normal(written string) string {
	if name, known := p.exact[plain(written)]; known {
		return name
	}
	group := p.schema.Predicate(written)
	switch names := p.byGroup[group]; {
	case len(p.exact) == 0:
		return group
	case len(names) == 1:
		return names[0]
	}
	return written
}
