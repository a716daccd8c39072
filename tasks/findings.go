package tasks

import (
	"cmp"
	"math"
	"slices"

	"chatie-local/grammar"
	"chatie-local/record"
)

// Findings are what a passage holds.
type Findings struct {
	Items      record.Items   `json:"items,omitzero"`
	Candidates record.Items   `json:"candidates,omitzero"`
	Problems   []string       `json:"problems,omitempty"`
	Answers    record.Answers `json:"answers,omitzero"`
}

// Empty has the lists that the task fills, with nothing in them.
func (p *Plan) Empty() (items record.Items) {
	for _, k := range p.task.kinds {
		switch k {
		case entity:
			items.Entities = []record.Entity{}
		case relation:
			items.Relations = []record.Relation{}
		default:
			items.Events = []record.Event{}
		}
	}
	return items
}

// Findings is called once every part has talked.
func (r *Reading) Findings() (found Findings) {
	for position := range r.passage {
		var reported, all candidates
		for _, sentences := range r.sentences {
			s := sentences[position]
			all = append(all, s.candidates...)
			for _, c := range s.candidates {
				if s.reports(c) && s.owns(c) {
					reported = append(reported, c)
				}
			}
			found.Problems = append(found.Problems, s.problems...)
			found.Answers.Add(s.answers)
		}
		r.sentences[0][position].write(&found, reported, all.of(argument))
	}
	r.plan.narrow(&found)
	slices.Sort(found.Problems)
	found.Problems = slices.Compact(found.Problems)
	return found
}

// owns says whether this window reports a candidate, where the parts of a long sentence overlap. The mention that
// comes last decides, since the window that owns it has seen the most of what precedes it.
func (s *sentence) owns(c *candidate) bool {
	last := slices.MaxFunc(c.places, func(a, b grammar.Place) int { return cmp.Or(b.Text-a.Text, a.Start-b.Start) })
	return s.windows[0].Owns(last.Start, last.End)
}

// write keeps each candidate that passes its threshold and clashes with no likelier one, and holds back the others.
func (s *sentence) write(found *Findings, reported, arguments candidates) {
	slices.SortStableFunc(reported, func(a, b *candidate) int { return cmp.Compare(b.best().confidence, a.best().confidence) })
	var kept candidates
	for _, c := range reported {
		if c.best().confidence >= s.threshold(c.kind) && !c.unanswered && !slices.ContainsFunc(kept, c.clashes) {
			kept = append(kept, c)
		}
	}
	slices.SortStableFunc(reported, func(a, b *candidate) int {
		return slices.CompareFunc(a.places, b.places, func(x, y grammar.Place) int { return cmp.Or(y.Text-x.Text, x.Start-y.Start, y.End-x.End) })
	})
	for _, c := range reported {
		items, best := &found.Candidates, c.best()
		if slices.Contains(kept, c) {
			items = &found.Items
		}
		first := s.mention(c.places[0], "")
		switch c.kind {
		case entity:
			first.Type = best.label
			items.Entities = append(items.Entities, record.Entity{Mention: first, Confidence: round(best.confidence), Attributes: c.attributes})
		case relation:
			items.Relations = append(items.Relations, s.writeRelation(c, kept))
		default:
			sure, doubtful := s.writeArguments(c, arguments)
			written := record.Event{Type: best.label, Trigger: &first, Arguments: sure, Page: first.Page, Confidence: round(best.confidence), Attributes: c.attributes}
			if items == &found.Items {
				items.Events = append(items.Events, written)
			}
			// A kept event's doubtful arguments are held back as a fuller version of it, no surer than they are.
			if items != &found.Items || len(doubtful) > 0 {
				for _, value := range doubtful {
					written.Confidence = min(written.Confidence, value.Confidence)
				}
				written.Arguments = append(slices.Clone(sure), doubtful...)
				found.Candidates.Events = append(found.Candidates.Events, written)
			}
		}
	}
}

// clashes is true of two entities that overlap, and of two relations or events of one label that read the same words.
func (c *candidate) clashes(other *candidate) bool {
	return c.kind == other.kind && (c.kind == entity || c.best().label == other.best().label) &&
		slices.EqualFunc(c.places, other.places, grammar.Place.Overlaps)
}

func (s *sentence) writeRelation(c *candidate, kept candidates) record.Relation {
	var ends [2]record.Mention
	for side, place := range c.places {
		ends[side] = s.mention(place, c.types[side])
		if named := kept.at(entity, place); named != nil {
			ends[side].Type = named.best().label
		}
	}
	return record.Relation{
		Subject: ends[0], Predicate: c.best().label, Object: ends[1], Qualifiers: c.qualifiers,
		Page: max(ends[0].Page, ends[1].Page), Confidence: round(c.best().confidence), Attributes: c.attributes,
	}
}

// writeArguments lets one span fill several roles, but a role take only the likeliest of spans that overlap.
func (s *sentence) writeArguments(of *candidate, all candidates) (sure, doubtful []record.Argument) {
	sure = []record.Argument{}
	own := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.event != of })
	slices.SortStableFunc(own, func(a, b *candidate) int {
		return cmp.Or(b.places[0].Text-a.places[0].Text, a.places[0].Start-b.places[0].Start)
	})
	for _, c := range own {
		for _, claim := range c.claims {
			outdone := slices.ContainsFunc(own, func(other *candidate) bool {
				return other.places[0].Overlaps(c.places[0]) && other.confidenceIn(claim.label) > claim.confidence
			})
			written := record.Argument{Role: claim.label, Mention: s.mention(c.places[0], ""), Confidence: round(claim.confidence)}
			switch worthy := claim.proposal != nil || claim.confidence >= worthReview; {
			case worthy && claim.confidence >= s.threshold(argument) && !outdone:
				sure = append(sure, written)
			case worthy:
				doubtful = append(doubtful, written)
			}
		}
	}
	return sure, doubtful
}

func (s *sentence) mention(place grammar.Place, label string) record.Mention {
	mention := s.windows[place.Text].Mention(place.Start, place.End)
	mention.Type = label
	return mention
}

// round keeps three decimals, and stays above zero, which a record would leave out.
func round(confidence float64) float64 { return max(1, math.Round(confidence*1000)) / 1000 }
