package tasks

import (
	"cmp"
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
)

// kind is a kind of candidate.
type kind string

const (
	entity   kind = "entity"
	relation kind = "relation"
	event    kind = "event"
	argument kind = "argument"
)

// candidate is a piece of a sentence that may turn out to be an item.
type candidate struct {
	kind kind
	// places is an entity or an argument, an event's trigger, or a relation's subject and object.
	places []grammar.Place
	// event is the one that an argument belongs to.
	event *candidate
	// claims are the labels that it might take.
	claims []*claim
	// unlabelled is the proposal of an entity that the model named without giving a type.
	unlabelled *proposal
	// checked says that the check was asked, and sketch is the model's state at that question.
	checked bool
	sketch  []float32
	// unanswered says that the check or an attribute got no answer. The item might be denied, so it is held back.
	unanswered bool

	attributes record.Attributes
	qualifiers map[string]record.Mention
	// types are those of a relation's subject and object.
	types [2]string
}

// claim is one label for a candidate, and the evidence for it.
type claim struct {
	label string
	// proposal is nil unless the model itself wrote the candidate under this label.
	proposal *proposal
	// stageOne is the probability that the label occurs in the sentence, and check that it fits this candidate.
	stageOne, check float64
	confidence      float64
}

// proposal is how readily the model wrote an item. See engine.Value.
type proposal struct {
	entry, probability, fit float64
}

func newProposal(item engine.Value) *proposal {
	return &proposal{item.Entry(), item.Probability(), item.Fit()}
}

func (p *proposal) strength() float64 {
	if p == nil {
		return 0
	}
	return p.entry * p.probability * p.fit
}

// claim finds or adds the claim for a label.
func (c *candidate) claim(label string) *claim {
	if i := slices.IndexFunc(c.claims, func(known *claim) bool { return known.label == label }); i >= 0 {
		return c.claims[i]
	}
	c.claims = append(c.claims, &claim{label: label})
	return c.claims[len(c.claims)-1]
}

// propose records the model's proposal, unless it has made a stronger one.
func (c *candidate) propose(label string, made *proposal) {
	if claim := c.claim(label); claim.proposal == nil || made.strength() > claim.proposal.strength() {
		claim.proposal = made
	}
}

func (c *candidate) proposed() bool { return c.strongest() != nil }

// strongest is the candidate's best proposal under any label or none, or nil.
func (c *candidate) strongest() *proposal {
	best := c.unlabelled
	for _, claim := range c.claims {
		if best == nil || claim.proposal.strength() > best.strength() {
			best = claim.proposal
		}
	}
	return best
}

// best is the claim with the highest confidence.
func (c *candidate) best() *claim {
	return slices.MaxFunc(c.claims, func(a, b *claim) int { return cmp.Compare(a.confidence, b.confidence) })
}

// confidenceIn is 0 for a label that the candidate has no claim to, and for no candidate.
func (c *candidate) confidenceIn(label string) float64 {
	if c != nil {
		for _, claim := range c.claims {
			if claim.label == label {
				return claim.confidence
			}
		}
	}
	return 0
}

// candidates is an ordered set.
type candidates []*candidate

func (list candidates) of(k kind) candidates {
	return slices.DeleteFunc(slices.Clone(list), func(c *candidate) bool { return c.kind != k })
}

// at finds the candidate of a kind that has only one for each place, or nil.
func (list candidates) at(k kind, place grammar.Place) *candidate {
	if i := slices.IndexFunc(list, func(c *candidate) bool { return c.kind == k && c.places[0] == place }); i >= 0 {
		return list[i]
	}
	return nil
}

// span finds or adds the entity or argument at a place, whose label is still open.
func (list *candidates) span(k kind, place grammar.Place) *candidate {
	if list.at(k, place) == nil {
		*list = append(*list, &candidate{kind: k, places: []grammar.Place{place}})
	}
	return list.at(k, place)
}

// statement finds or adds a relation or an event, whose label is part of what is checked.
func (list *candidates) statement(k kind, label string, places ...grammar.Place) *candidate {
	for _, c := range *list {
		if c.kind == k && c.claims[0].label == label && slices.Equal(c.places, places) {
			return c
		}
	}
	*list = append(*list, &candidate{kind: k, places: places, claims: []*claim{{label: label}}})
	return (*list)[len(*list)-1]
}
