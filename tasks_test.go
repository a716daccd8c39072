package chatie_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

const prescriptions = `
	entity_types: [{name: person}, {name: drug}]
	relations:
	- {name: takes, subject_type: person, object_type: drug, template: "{subject} takes {object}", qualifiers: {dose: amount}}
	events:
	- {name: start, roles: [patient, drug, place]}
	examples:
	- text: Olu Brandt was admitted. She began Tavex 5 mg and Orlin, but never resumed Velorin.
	  entities: {person: Olu Brandt, drug: [Tavex, Orlin, Velorin]}
	  relations:
	  - {subject: Olu Brandt, predicate: takes, object: Tavex, qualifiers: {dose: 5 mg}}
	  - {subject: Olu Brandt, predicate: takes, object: Velorin, attributes: {assertion: negated}}
	  events:
	  - {type: start, trigger: began, arguments: {patient: Olu Brandt, drug: [Tavex, Orlin]}}
	  - {type: start, trigger: resumed, arguments: {drug: Velorin}, attributes: {assertion: negated}}
`

var prescribed = []string{
	"person Olu Brandt@0-10 -takes-> drug Tavex@35-40; dose: amount 5 mg@41-45",
	"person Olu Brandt@0-10 -takes-> drug Velorin@75-82[assertion:negated]",
}

func TestRelationsReachBackIntoThePassage(t *testing.T) {
	request, gold := labelled(record.RE, prescriptions)
	extractor, blank := oracle.New(byteChat, scripted.Limits, scripted.BySentence(must(oracle.Lines(request, byteChat, 9000, gold))))
	var fed strings.Builder
	blank.OnDecode = func(_ context.Context, batch []engine.Entry) error {
		for _, entry := range batch {
			fed.WriteString(byteChat.Vocabulary.Piece(entry.Token))
		}
		return nil
	}
	wantItems(t, extract(t, closeAfter(t, extractor), gold.Text, request), prescribed...)
	for _, once := range []string{"was admitted.", "but never resumed", "X (person) takes Y (drug)"} {
		if count := strings.Count(fed.String(), once); count != 1 {
			t.Errorf("%q was fed %d times", once, count)
		}
	}
}

func TestSeveralEventsOfOneType(t *testing.T) {
	request, gold := labelled(record.EE, prescriptions)
	wantItems(t, extractGold(t, request, gold),
		"start began@29-34; patient: Olu Brandt@0-10; drug: Tavex@35-40; drug: Orlin@50-55",
		"start resumed@67-74; drug: Velorin@75-82[assertion:negated]")
}

func TestAGraphKeepsToItsVocabulary(t *testing.T) {
	request, gold := labelled(record.KG, prescriptions)
	wantItems(t, extractGold(t, request, gold),
		append([]string{"person Olu Brandt@0-10", "drug Tavex@35-40", "drug Orlin@50-55", "drug Velorin@75-82"}, prescribed...)...)
	result := extract(t, writing(t, `Triples: [["She","swallows","Tavex"]]`), "She began Tavex.", request)
	for _, r := range append(result.Relations, result.Candidates.Relations...) {
		if r.Predicate != "takes" {
			t.Errorf("the predicate %q came out", r.Predicate)
		}
	}
}

func TestAnOpenGraphNormalisesPredicatesAndTakesLiterals(t *testing.T) {
	extractor := writing(t, `Types: ["organization"]`, `organization: ["Kestrel"]`, `"Kestrel": "organization"`, `"Ada": "person"`,
		`Triples: [["Ada","employed_by","Kestrel"],["Ada","earns","900"]]`, `Claim "Ada works for Kestrel": "stated"`, `Claim "Ada earns 900": "alleged"`)
	result := extract(t, extractor, "Ada, of Kestrel, says she earns 900.", chatie.Request{Task: record.KG})
	wantItems(t, result, "person Ada@0-3", "organization Kestrel@8-15",
		"person Ada@0-3 -works_for-> organization Kestrel@8-15", "person Ada@0-3 -earns-> 900@32-35[assertion:alleged]")
}

func TestADenialInAnOpenPredicateBecomesItsAssertion(t *testing.T) {
	extractor := writing(t, `Triples: [["Ada","has_never_worked_for","Kestrel"]]`, `Claim "Ada works for Kestrel": "stated"`)
	wantItems(t, extract(t, extractor, "Ada has never worked for Kestrel.", chatie.Request{Task: record.KG}), "Ada@0-3 -works_for-> Kestrel@25-32[assertion:negated]")
}

func TestUntypedEndsOfARelationAreAskedAbout(t *testing.T) {
	extractor := writing(t, `Relations: ["owns"]`, `owns (X owns Y): [["Ada","Kestrel"]]`, `Claim "Ada owns Kestrel": "stated"`, `"Ada": "person"`)
	wantItems(t, extract(t, extractor, "Ada owns Kestrel.", chatie.Request{Task: record.RE}), "person Ada@0-3 -owns-> organization Kestrel@9-16")
}

func TestAFindingCarriesItsAssertion(t *testing.T) {
	_, gold := entities("No evidence of pneumonia.", "problem", "pneumonia")
	gold.Entities[0].Attributes = record.Attributes{record.Assertion: "absent"}
	wantItems(t, extractGold(t, chatie.Request{Schema: must(schema.Load("clinical"))}, gold), "problem pneumonia@15-24[assertion:absent]")
}

func TestAClaimWhoseCheckCannotBeReadIsHeldBack(t *testing.T) {
	request, _ := labelled(record.RE, prescriptions)
	request.Constrain = engine.None
	extractor := writing(t, `Relations: ["takes"]`, `takes (X takes Y): [["Olu","Tavex"]]`, `Claim "Olu takes Tavex": negated`)
	if result := extract(t, extractor, "Olu never took Tavex.", request); len(result.Relations) != 0 || len(result.Candidates.Relations) != 1 || result.Status != record.Incomplete {
		t.Errorf("got %+v", result)
	}
}

func TestEveryStrategyServesEveryTask(t *testing.T) {
	for task, count := range map[record.Task]int{record.NER: 4, record.RE: 2, record.EE: 2, record.KG: 6} {
		request, gold := labelled(task, strings.Replace(prescriptions, "admitted. She", "admitted, and", 1))
		for _, request.Strategy = range tasks.Strategies {
			for _, request.Constrain = range []engine.Constraint{engine.Matcher, engine.None} {
				if result := extractGold(t, request, gold); result.Len() != count || result.Status != record.OK {
					t.Errorf("%s, %s, %s: %+v", task, request.Strategy, request.Constrain, result)
				}
			}
		}
	}
}

func TestASpanThatTheModelWasForcedIntoIsHeldBack(t *testing.T) {
	extractor := following(t, func(_, line string) []string {
		switch line {
		case `person: ["`:
			return []string{"Zebedee"}
		case `person: ["It`:
			return []string{"\"]\n"}
		}
		return scripted.Complete([]string{"Types: [\"person\"]\n", "person: [\"It\"]\n", "\"It\": \"person\"\n"}, line)
	})
	result := extract(t, extractor, "It snowed", chatie.Request{Types: []string{"person"}})
	if wantItems(t, result); len(result.Candidates.Entities) != 1 {
		t.Errorf("candidates: %+v", result.Candidates)
	}
	wantItems(t, extract(t, extractor, "It snowed", chatie.Request{Types: []string{"person"}, MinConfidence: new(0.0)}), "person It@0-2")
}

func TestWrongRequestsAreRefusedWithoutAModel(t *testing.T) {
	for _, request := range []chatie.Request{
		{Task: "pos"}, {Strategy: "guess"}, {Constrain: "json"}, {Language: "fr"}, {Wording: 9}, {MinConfidence: new(1.5)},
		{Task: record.EE, Schema: must(schema.Load("conllpp"))}, {Schema: must(schema.Load("contract")), Types: []string{"planet"}},
	} {
		if err := request.Check(); !errors.Is(err, chatie.ErrRequest) {
			t.Errorf("%+v: %v", request, err)
		}
	}
}
