package tasks

import (
	"regexp"
	"slices"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/record"
)

// maxPredicateLength leaves room for a verb and a preposition or two. Wordy predicates never match another's.
const maxPredicateLength = 24

var kg = task{
	kinds:       []kind{entity, relation},
	usesContext: true,
	instruct: func(p *part) []string {
		return append(p.instructEntities(), p.listLabels(relation), p.words.tripleLines, p.words.claimLines)
	},
	propose: func(s *sentence, c engine.Conversation) error {
		if s.showsEntities() {
			return s.proposeTriplesAfterEntities(c)
		}
		return s.proposeTriplesBesideEntities(c)
	},
}

// showsEntities says whether the model sees its list of entities before it writes triples. The list helps where examples
// teach it. Where they label only triples it is poor, and the model leaves out the facts about every name that it lacks.
func (p *Plan) showsEntities() bool {
	return p.Tuning == nil && (len(p.Examples) == 0 || slices.ContainsFunc(p.Examples, func(r record.Record) bool { return r.Entities != nil }))
}

func (s *sentence) proposeTriplesAfterEntities(c engine.Conversation) error {
	if err := s.proposeEntities(c); err != nil {
		return err
	}
	// On a branch, so that the checks do not see the triples and merely agree with them.
	if err := c.Fork(1, func(_ int, branch engine.Conversation) error {
		s.sayEntities(branch)
		triples, err := s.askTriples(branch)
		s.addTriples(triples)
		return err
	}); err != nil {
		return err
	}
	return s.check(c, s.candidates)
}

func (s *sentence) sayEntities(c engine.Conversation) {
	var names []string
	for _, unit := range s.own.Units(0) {
		for _, found := range s.candidates {
			if found.strongest().strength() >= worthReview && found.places[0].Start == unit.Start {
				names = append(names, s.quote(found.places[0]))
			}
		}
	}
	if len(names) > 0 {
		c.Say(engine.Question{Text: s.words.entities + ":"}.Line(array(distinct(names)...)))
	}
}

func (s *sentence) proposeTriplesBesideEntities(c engine.Conversation) error {
	var triples []engine.Value
	err := c.Fork(2, func(i int, branch engine.Conversation) (err error) {
		if i == 1 {
			triples, err = s.askTriples(branch)
		} else if s.asksEntities() {
			err = ner.propose(s, branch)
		}
		return err
	})
	if err != nil {
		return err
	}
	listed := len(s.candidates)
	if s.addTriples(triples); s.isBriefExample() {
		return nil
	}
	return s.check(c, s.candidates[listed:])
}

// isBriefExample is true of three examples in four whose entities nobody labelled. They show only their triples, so that more fit.
func (s *sentence) isBriefExample() bool {
	return s.lesson != nil && s.lesson.turn%4 > 0 && !s.gold.complete[entity]
}

func (s *sentence) asksEntities() bool {
	if s.lesson != nil && s.lesson.drill != nil {
		return s.lesson.drill.knowsEntities()
	}
	return !s.isBriefExample()
}

func (s *sentence) askTriples(c engine.Conversation) ([]engine.Value, error) {
	triple := grammar.Tuple(grammar.Span(s.reach), s.predicateShape(), grammar.Span(s.reach))
	return s.askList(c, s.words.triples, triple, func() (right []string) {
		for _, label := range s.gold.of(relation) {
			right = append(right, array(s.quote(label.places[0]), grammar.Quote(label.name), s.quote(label.places[1])))
		}
		return right
	})
}

func (s *sentence) addTriples(triples []engine.Value) {
	for _, triple := range triples {
		parts, made := triple.Items(), newProposal(triple)
		if len(s.names[relation]) == 0 { // An open predicate has many right wordings, so the odds of this one say little.
			made.probability, made.fit = parts[0].Probability()*parts[2].Probability(), parts[0].Fit()*parts[2].Fit()
		}
		added := s.addTriple(parts[0], parts[1].Text(), parts[2], made)
		// A subject is an entity, even if Stage II missed it. An object may be a literal.
		if added != nil && added.places[0].Text == 0 && s.lesson == nil {
			s.candidates.span(entity, added.places[0]).unlabelled = newProposal(parts[0])
		}
	}
}

// deniedPredicate is the start of a predicate such as has_never_worked_for.
var deniedPredicate = regexp.MustCompile(`^([a-z]+_)?(not|never|no_longer|cannot)_([a-z])`)

// addTriple moves a denial from an open predicate into the assertion, where it would otherwise stand twice.
func (s *sentence) addTriple(subject engine.Value, predicate string, object engine.Value, made *proposal) *candidate {
	affirmed := predicate
	if len(s.names[relation]) == 0 {
		affirmed = deniedPredicate.ReplaceAllString(predicate, "$3")
	}
	added := s.addRelation(s.predicate(affirmed), subject, object, made)
	if added != nil && affirmed != predicate {
		added.setAssertion(record.Negated)
	}
	return added
}

func (p *part) predicateShape() grammar.Shape {
	if len(p.names[relation]) == 0 {
		return grammar.Word(maxPredicateLength)
	}
	return p.choices[relation]
}

// predicate brings an open predicate to its synonym group's name.
func (p *part) predicate(written string) string {
	if len(p.names[relation]) == 0 {
		return p.schema.Predicate(written)
	}
	return written
}
