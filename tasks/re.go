package tasks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/schema"
)

var re = task{
	kinds:       []kind{relation},
	usesContext: true,
	instruct: func(p *part) (paragraphs []string) {
		if p.pairsEntities || p.asksTypes() {
			paragraphs = p.instructEntities()
		}
		return append(paragraphs, p.listLabels(relation), fmt.Sprintf(p.words.relationLines, p.words.stageOne[p.Wording][relation]), p.words.claimLines)
	},
	propose: func(s *sentence, c engine.Conversation) error {
		if s.pairsEntities && s.candidates == nil { // A fit has asked for the entities already.
			if err := c.Fork(1, func(_ int, branch engine.Conversation) error { return ner.propose(s, branch) }); err != nil {
				return err
			}
			s.judgeAll()
		}
		if err := s.proposeRelations(c); err != nil {
			return err
		}
		s.pairEntities()
		return s.check(c, s.candidates.of(relation))
	},
}

func (s *sentence) proposeRelations(c engine.Conversation) error {
	labels, lists, err := twoStages(s, c, relation, func(c engine.Conversation, label string) ([]engine.Value, error) {
		question := label + " " + s.words.pairs // An entity type may have the same name.
		if known := s.relationNamed(label); known.Template != "" {
			question = label + " (" + fill(known, "X", "Y") + ")"
		}
		return s.askList(c, question, grammar.Tuple(grammar.Span(s.reach), grammar.Span(s.reach)), func() []string {
			return s.gold.values(s, relation, label)
		})
	})
	for i, list := range lists {
		for _, pair := range list {
			s.addRelation(labels[i], pair.Items()[0], pair.Items()[1], newProposal(pair))
		}
	}
	return err
}

// addRelation links the closest mentions of two values. It returns nil if they are one mention, or both in earlier sentences.
func (s *sentence) addRelation(label string, subject, object engine.Value, made *proposal) *candidate {
	places := closestPair(s.find(s.reach, subject), s.find(s.reach, object))
	if places == nil {
		return nil
	}
	added := s.candidates.statement(relation, label, places...)
	added.propose(label, made)
	return added
}

func closestPair(subjects, objects []grammar.Place) (best []grammar.Place) {
	for _, subject := range subjects {
		for _, object := range objects {
			if subject != object && min(subject.Text, object.Text) == 0 && (best == nil || distance(subject, object) < distance(best[0], best[1])) {
				best = []grammar.Place{subject, object}
			}
		}
	}
	return best
}

// maxPairings bounds the checks that a sentence full of entities can cost.
const maxPairings = 6

// pairEntities adds the likeliest pairs of entities of the right types that the model did not list.
// Only a fitted judge can tell the true ones among them.
func (s *sentence) pairEntities() {
	if !s.pairsEntities || s.lesson != nil {
		return
	}
	type pairing struct {
		label  string
		places []grammar.Place
		odds   float64
	}
	const floor = 0.05
	var pairings []pairing
	entities := s.candidates.of(entity)
	for _, known := range s.schema.Relations {
		for _, subject := range entities {
			for _, object := range entities {
				odds := subject.confidenceIn(known.SubjectType) * object.confidenceIn(known.ObjectType)
				if odds >= floor && !subject.places[0].Overlaps(object.places[0]) {
					places := closestPair(s.reach.Find(s.own.At(subject.places[0])), s.reach.Find(s.own.At(object.places[0])))
					pairings = append(pairings, pairing{known.Name, places, odds * (0.25 + s.stageOne[relation][known.Name])})
				}
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.odds, a.odds) })
	limit := len(s.candidates) + maxPairings
	for _, p := range pairings {
		if len(s.candidates) < limit {
			s.candidates.statement(relation, p.label, p.places...)
		}
	}
}

// relationNamed makes up a relation for a predicate that the schema does not have.
func (p *part) relationNamed(name string) schema.Relation {
	if i := slices.Index(p.names[relation], name); i >= 0 {
		return p.schema.Relations[i]
	}
	return schema.Relation{Label: schema.Label{Name: name}}
}

var wordBreaks = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[_/-]`)

// fill writes a relation as a sentence, which makes its direction plain. With no template, its name is the verb.
func fill(r schema.Relation, subject, object string) string {
	if r.Template == "" {
		return subject + " " + strings.ToLower(strings.TrimSpace(wordBreaks.ReplaceAllString(r.Name, "$1 $2"))) + " " + object
	}
	return strings.NewReplacer("{subject}", subject, "{object}", object).Replace(r.Template)
}
