package schema

import (
	"strings"
	"testing"

	"chatie-local/record"
)

func recordsOf(t *testing.T, lines string) []record.Record {
	t.Helper()
	var records []record.Record
	for r, err := range record.Read("examples", strings.NewReader(lines)) {
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, *r)
	}
	return records
}

func TestCheckExamplesRespellsAndLeavesOut(t *testing.T) {
	const written = `
{"id": "a", "text": "x", "entities": [{"text": "x", "type": "Problem", "attributes": {"Assertion": "ABSENT", "side": "left"}}, {"text": "x", "type": "city"}]}
{"id": "b", "text": "x", "relations": [{"subject": {"text": "Not_verbatim", "type": "DRUG"}, "predicate": "Dosed_At", "object": {"text": "x"}, "qualifiers": {"Route": {"text": "x"}, "brand": {"text": "x"}}}]}
{"id": "c", "text": "x", "entities": [{"text": "x", "type": "city"}], "events": [{"type": "ADMISSION", "arguments": [{"role": "Time", "text": "x"}, {"role": "ward", "text": "x"}]}]}
{"id": "failed", "status": "failed", "text": "", "entities": []}
{"id": "unlabelled", "text": "x"}`
	given := recordsOf(t, written)
	got, err := mustLoad(t, "clinical").CheckExamples(record.KG, given)
	if err != nil {
		t.Fatal(err)
	}
	checkEqual(t, got, recordsOf(t, `
{"id": "a", "text": "x", "entities": [{"text": "x", "type": "problem", "attributes": {"assertion": "absent"}}]}
{"id": "b", "text": "x", "relations": [{"subject": {"text": "Not_verbatim", "type": "drug"}, "predicate": "dosed_at", "object": {"text": "x"}, "qualifiers": {"route": {"text": "x"}}}]}
{"id": "c", "text": "x", "entities": [], "events": [{"type": "admission", "arguments": [{"role": "time", "text": "x"}]}]}`))
	checkEqual(t, given, recordsOf(t, written))
}

func TestCheckExamplesAllowsAnyPredicateInAnOpenGraph(t *testing.T) {
	given := recordsOf(t, `{"text": "x", "relations": [{"subject": {"text": "x"}, "predicate": "adores", "object": {"text": "x"}, "attributes": {"assertion": "negated"}}]}`)
	got, err := mustParse(t, "[person]").CheckExamples(record.KG, given)
	checkEqual(t, []any{got, err}, []any{given, nil})
}

func TestCheckExamplesRefuses(t *testing.T) {
	for fields, want := range map[string]string{
		`"text": "SECRET", "entities": [{"text": "SECRET", "type": "drug", "start": 1, "end": 6}]`:                   `example "n1": entities[0]: offsets`,
		`"text": "SECRET", "entities": [{"text": "SECRET", "type": "PER"}]`:                                          `example "n1" has "PER"`,
		`"text": "SECRET", "entities": [{"text": "SECRET", "type": "problem", "attributes": {"assertion": "gone"}}]`: `"gone" is not an option`,
		`"entities": [{"text": "SECRET", "type": "drug"}]`:                                                           `no "text"`,
		`"text": "SECRET", "relations": []`:                                                                          "no example is labelled for ner",
		`"text": "SECRET", "entities": []`:                                                                           "every example is empty",
	} {
		_, err := mustLoad(t, "clinical").CheckExamples(record.NER, recordsOf(t, `{"id": "n1", `+fields+"}"))
		checkError(t, err, want)
	}
}
