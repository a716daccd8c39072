package schema

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPredicate(t *testing.T) {
	var empty Schema
	for written, want := range map[string]string{
		"Employed By": "works_for", "birthPlace": "born_in", "was born in": "born_in", "is a member of": "member_of", "任职于": "works_for",
		"was acquired by": "acquired_by", "was acquired": "was_acquired", "employs": "employs",
		" Leases-To ": "leases_to", "ISBN_number": "isbn_number", "/people/person": "people_person", "💊": "💊", "": "",
	} {
		checkEqual(t, empty.Predicate(written), want)
	}
}

func TestASchemasGroupsComeFirst(t *testing.T) {
	s := mustParse(t, "synonyms: {staffOf: [works_for, on the payroll of], ceo_of: []}")
	for written, want := range map[string]string{"On the payroll of": "staffOf", "employed_by": "staffOf", "ceo_of": "ceo_of", "head_of": "leads"} {
		checkEqual(t, s.Predicate(written), want)
	}
}

func TestNoWordIsInTwoBuiltinGroups(t *testing.T) {
	checkEqual(t, len(builtinSynonyms()), len(strings.Fields(synonymGroups)))
	for word, canonical := range builtinSynonyms() {
		checkEqual(t, new(Schema).Predicate(word), canonical)
	}
}

func TestNormalisingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var empty Schema
		once := empty.Predicate(rapid.String().Draw(t, "predicate"))
		if twice := empty.Predicate(once); twice != once {
			t.Fatalf("%q, then %q", once, twice)
		}
	})
}
