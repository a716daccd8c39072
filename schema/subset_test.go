package schema

import (
	"slices"
	"testing"

	"chatie-local/record"
)

func TestFromTypesBorrowsAndKeepsTheSpelling(t *testing.T) {
	s, err := FromTypes(record.NER, []string{" Problem", "DATE", "PER", "", "date"})
	if err != nil {
		t.Fatal(err)
	}
	checkEqual(t, namesOf(s.EntityTypes), []string{"Problem", "DATE", "PER"})
	date, _ := mustLoad(t, "general").vocabulary().entityTypes.find("date")
	checkEqual(t, s.EntityTypes[1].Description, date.Description)
	checkEqual(t, s.EntityTypes[2].Description, "")
	checkEqual(t, s.Attributes[0].AppliesTo, []string{"Problem"})
	checkEqual(t, len(s.Examples), 0)

	s, _ = FromTypes(record.RE, []string{"Works_For"})
	checkEqual(t, []string{s.Relations[0].Name, s.Relations[0].Template}, []string{"Works_For", "{subject} works for {object}"})

	s, _ = FromTypes(record.EE, []string{"lawsuit", "eviction"})
	checkEqual(t, s.Events[0].Roles[0].Name, "plaintiff")
	checkEqual(t, s.Events[1].Roles, genericRoles)

	_, err = FromTypes(record.KG, []string{" "})
	checkError(t, err, "names no type")
	_, err = FromTypes(record.KG, []string{"a\x01"})
	checkError(t, err, "control character")
}

func TestOnlyFiltersLabelsExamplesAndAttributes(t *testing.T) {
	whole := mustLoad(t, "clinical")
	for task, name := range map[record.Task]string{record.NER: "drug", record.RE: "treats", record.EE: "admission"} {
		part, err := whole.Only(task, []string{name})
		if err != nil {
			t.Fatal(err)
		}
		checkEqual(t, part.namesFor(task), []string{name})
		checkEqual(t, len(part.Attributes) == 0, task == record.NER)
		var labels []string
		for _, example := range part.Examples {
			checkEqual(t, labelled(example, task), true)
			labels = append(labels, labelsFor(task, example)...)
		}
		checkEqual(t, slices.Compact(labels), []string{name})
	}
	checkEqual(t, whole, mustLoad(t, "clinical"))
	_, err := whole.Only(record.NER, []string{"durg"})
	checkError(t, err, `did you mean "drug"`)
}

func TestOnlyKeepsAGraphsVocabularyClosed(t *testing.T) {
	part, err := mustLoad(t, "clinical").Only(record.KG, []string{"PROBLEM", "drug"})
	if err != nil {
		t.Fatal(err)
	}
	checkEqual(t, namesOf(part.Relations), []string{"treats", "causes", "interacts_with"})
	checkEqual(t, shown(part.Examples)["treats"], 2) // Two more have a procedure as their subject.
	_, err = mustLoad(t, "clinical").Only(record.KG, []string{"route"})
	checkError(t, err, "no relation")
}
