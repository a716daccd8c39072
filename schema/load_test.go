package schema

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"chatie-local/record"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func mustParse(t *testing.T, text string) *Schema {
	t.Helper()
	s, err := Parse("s.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func checkEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got error %v, want %q and no text", err, want)
	}
}

func TestChatIETypeLists(t *testing.T) {
	checkEqual(t, namesOf(mustParse(t, `['DRUG', "DOSE", 'no', 007]`).EntityTypes), []string{"DRUG", "DOSE", "no", "007"})

	s := mustParse(t, "{'leases_to':['company','person'],\n'name': ['person', 'person'],\n}")
	checkEqual(t, s.Relations[0], Relation{Label: Label{Name: "leases_to"}, SubjectType: "company", ObjectType: "person"})
	checkEqual(t, []int{len(s.Relations), len(s.Events)}, []int{2, 0})

	s = mustParse(t, `{'Life:Die': ['Victim', 'Time', 'Place'], '人生-离婚': ['时间', '离婚双方']}`)
	checkEqual(t, namesOf(s.Events[1].Roles), []string{"时间", "离婚双方"})
	checkEqual(t, len(s.Relations), 0)

	s = mustParse(t, `{"Admission": ["Patient", "Ward"], "Exam": ["Patient", "Time"]}`)
	checkEqual(t, []error{s.Supports(record.RE), s.Supports(record.EE), s.Supports(record.KG)}, []error{nil, nil, nil})
	checkError(t, s.Supports(record.NER), "entity_types:")
}

func TestRelationTypesAreRespeltAndSlipsWarnedOf(t *testing.T) {
	s := mustParse(t, "entity_types: [person]\nrelations: [{name: a, subject_type: Person, object_type: prson, qualifiers: {on: date}}]")
	checkEqual(t, []string{s.Relations[0].SubjectType, s.Relations[0].ObjectType}, []string{"person", "prson"})
	checkEqual(t, s.Warnings, []string{`s.yaml:2: "prson" is not an entity type, so it is taken as another kind of value; did you mean "person"?`})
}

func TestOddNamesSurvive(t *testing.T) {
	want := []string{`dose "max"`, `in\out`, "Life:Die", "药物/剂量", "💊", "party", "party-in-interest", "null", "a: b, #c"}
	s := mustParse(t, `["dose \"max\"", "in\\out", "Life:Die", "药物\/剂量", "\ud83d\udc8a", "party", "party-in-interest", "null", "a: b, #c"]`)
	checkEqual(t, namesOf(s.EntityTypes), want)
	checkRoundTrip(t, s)
	s = mustParse(t, `['dose "max"', 'in\out', 'Life:Die', '药物/剂量', '💊', party, party-in-interest, 'null', 'a: b, #c']`)
	checkEqual(t, namesOf(s.EntityTypes), want)
}

func TestAnyLegalNameAndTextLoadBack(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"<<", "~", "null", "1e3", "? a", "- a", "a:", "*a", "---", "a\u2028b"}))
	names := awkward.Filter(func(name string) bool { return name == strings.TrimSpace(name) && checkName(name) == nil })
	rapid.Check(t, func(t *rapid.T) {
		name := names.Draw(t, "name")
		data, _ := json.Marshal(map[string]any{
			"entity_types": []string{name},
			"relations":    []any{map[string]any{"name": name, "object_type": name, "qualifiers": []string{name}}},
			"events":       []any{map[string]any{"name": name, "roles": []string{name}}},
			"synonyms":     map[string][]string{name: nil},
			"examples":     []any{map[string]any{"text": awkward.Draw(t, "text") + name, "entities": []string{name}}},
		})
		s, err := Parse("s.json", data)
		if err != nil || s.EntityTypes[0].Name != name {
			t.Fatal(s, err)
		}
		checkRoundTrip(t, s)
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "entity_types:\n  - {name: 药物, description: a medicine}\nevents:\n  - {name: a, roles: [x, y]}\n  - {name: b, roles: [x, y]}\n"
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		"\uFEFF" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n",
		strings.Replace(strings.Replace(clean, "[x, y]", "&both [x, y, x]", 1), "[x, y]", "*both", 1),
		"{\n\t\"entity_types\": [{\"name\": \"药物\", \"description\": \"a\\nmedicine\", \"exclude\": null}],\n" +
			`"events": [{"name": "a", "roles": ["x", {"name": "y"}]}, {"name": "b", "roles": ["x", "y"]}]}`,
	} {
		checkEqual(t, mustParse(t, text), mustParse(t, clean))
	}
}

func TestFaultsHaveALineAndAFix(t *testing.T) {
	const example = "entity_types: [drug, dose]\nrelations: [treats]\nevents: [{name: stop, roles: [drug]}]\nexamples:\n- text: SECRET, 5 mg\n  "
	for _, c := range [][2]string{
		{"# nothing", "s.yaml: the schema is empty"},
		{"[]", ":1: the schema has nothing to look for"},
		{"{}", "nothing to look for"},
		{"drug, dose", "a schema is a list such as"},
		{"entity_types: drug, dose", "put [ and ] round"},
		{"['drug', 'dose'", "not YAML or JSON"},
		{"entity_types:\n  - a\n - b", ":3: not YAML or JSON"},
		{"entity_types:\n\t- a", "not tabs"},
		{"```yaml\n[a]\n```", "Markdown fence"},
		{"name:\u00a0a\nevents: [b]", "no-break spaces"},
		{"[a]\n---\n[b]", "a second YAML document"},
		{"[a,\n caf\xe9]", ":2: not UTF-8"},
		{"entities: [drug, dose]", `did you mean "entity_types"`},
		{"Relations: [a, b]", `did you mean "relations"`},
		{"{\n\"relations\": [\n{\"name\": \"a\",\n\"subject\": \"b\"}]}", `:4: a relation has no key "subject"; did you mean "subject_type"`},
		{"- {nam: a}", `did you mean "name"`},
		{"- drug: a medicine", "needs a name; write it as"},
		{"- {name: a, description: pills, SECRET}", "a comma cuts"},
		{"- name: a\n  name: b", ":2: this key of an entity type is on line 1 already"},
		{"- drug\n- Drug", `:2: "Drug" is in entity_types already, on line 1`},
		{"- &a {name: a}\n- {<<: *a, name: b}", "write the keys out"},
		{`["a\tb"]`, "control character"},
		{"[" + strings.Repeat("a", 201) + "]", "more than 200"},
		{"entity_types: {drug: a medicine}", "must be a list"},
		{"{'a': ['x', 'y'], 'A': ['x', 'y']}", "listed twice"},
		{"relations: [{name: a, template: '{subject} {subject} {object}'}]", "once each"},
		{"entity_types: [drug]\nattributes: [{name: a, applies_to: [durg], options: [x, y]}]", `did you mean "drug"`},
		{"entity_types: [drug]\nattributes: [{name: a, applies_to: drug, options: [x]}]", "two or more options"},
		{"synonyms: {a: [x_y], b: [xY]}", "keep it in one group"},
		{example + "entities: {drug: SECRETS}", ":6: an entity is not in the example's text"},
		{example + "entities: {dose: 5 mg, SECRET}", "put quotes round"},
		{example + "entities: [SECRET]", "needs a type"},
		{example + "entities: {drugs: SECRET}", `did you mean "drug"`},
		{example + "entities: [{text: SECRET, type: drug, start: 1, end: 7}]", ":5: entities[0]: offsets 1 to 7"},
		{example + "entities: [{text: SECRET, type: drug, start: 0}]", "end must be a whole number"},
		{example + "relations: [{subject: SECRET, predicate: treats}]", "an object needs a text"},
		{example + "relations: [{subject: SECRET, predicate: treats, object: mg, attributes: {assertion: denied}}]", "choose from negated"},
		{example + "events: [{type: stop, arguments: {dose: mg}}]", `"dose" is not a role`},
		{example + "events: [{type: stop, assertion: negated}]", `did you mean "attributes"`},
		{example + "id: a", "needs entities, relations or events"},
		{"&a [*a]", "nested up to 32"},
		{strings.Repeat("[", 1000) + strings.Repeat("]", 1000), "nested up to 32"},
		{strings.Repeat(" ", maxFileBytes+1), "up to 8 MiB"},
	} {
		_, err := Parse("s.yaml", []byte(c[0]))
		checkError(t, err, c[1])
	}
}

func TestShortExamplesEqualTheRecordForm(t *testing.T) {
	const head = `
entity_types: [drug]
relations: [{name: treats, object_type: illness, qualifiers: {dose: amount}}]
events: [{name: start, roles: [drug]}]
examples:
- text: Start A, 5 mg, for gout.
`
	short := mustParse(t, head+`
  entities: [A]
  relations: [{subject: A, predicate: TREATS, object: gout, qualifiers: {Dose: 5 mg}}]
  events: [{type: start, trigger: Start, arguments: {drug: A}}]`)
	const items = `"entities": [{"text": "A", "type": "drug"}],
  "relations": [{"subject": {"text": "A", "type": "drug"}, "predicate": "treats", "object": {"text": "gout", "type": "illness"}, "qualifiers": {"dose": {"text": "5 mg", "type": "amount"}}}],
  "events": [{"type": "start", "trigger": {"text": "Start"}, "arguments": [{"role": "drug", "text": "A"}]}]`
	var want record.Items
	if err := json.Unmarshal([]byte("{"+items+"}"), &want); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, short.Examples[0].Items, want)
	checkEqual(t, mustParse(t, head+"  "+strings.ReplaceAll(items, "],\n", "]\n")), short)
}

func TestOntologies(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"many.yaml": "ontologies: {firms: [company], films: [film]}", "one#1.yaml": "[a]", "none.yaml": "ontologies: {}"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string][]string{"many.yaml": {"firms", "films"}, "many.yaml#films": nil, "one#1.yaml": nil, "general": nil} {
		if got, err := Ontologies(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", path, got, err)
		}
	}
	checkEqual(t, namesOf(mustLoad(t, "many.yaml#films").EntityTypes), []string{"film"})
	for path, want := range map[string]string{
		"many.yaml": "firms, films", "many.yaml#flims": `did you mean "films"`, "one#1.yaml#a": "has no ontologies", "none.yaml": "nothing to look for",
		"contracts": `did you mean "contract"`, "missing.yaml": "neither a file nor built in", ".": "is a directory",
	} {
		_, err := Load(path)
		checkError(t, err, want)
	}
}

func TestManualsSchemasLoad(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("..", "docs", "schemas.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(page), "```yaml\n")[1:]
	if len(blocks) == 0 {
		t.Fatal("the page has no schema")
	}
	for _, block := range blocks {
		text, _, _ := strings.Cut(block, "```")
		checkEqual(t, mustParse(t, text).Warnings, []string(nil))
	}
}

func BenchmarkParse(b *testing.B) {
	for _, types := range []int{1000, 10_000} {
		var labels, examples strings.Builder
		for i := range types {
			fmt.Fprintf(&labels, "- {name: type%d, description: a thing}\n", i)
			fmt.Fprintf(&examples, "- {text: a thing, entities: {type%d: thing}}\n", i)
		}
		data := []byte("entity_types:\n" + labels.String() + "examples:\n" + examples.String())
		b.Run(fmt.Sprint(types), func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse("s.yaml", data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestTheAssertionInAnyCase(t *testing.T) {
	s := mustParse(t, `{entity_types: [problem], attributes: [
  {name: Assertion, applies_to: [problem], options: [Present, ABSENT]}, {name: Side, applies_to: [problem], options: [Left, Right]}]}`)
	checkEqual(t, namesOf(s.Attributes), []string{record.Assertion, "Side"})
	checkEqual(t, namesOf(slices.Concat(s.Attributes[0].Options, s.Attributes[1].Options)), []string{record.Present, "absent", "Left", "Right"})
	checkEqual(t, record.Attributes{"assertion": "Present"}.PlainFact(), true)
	checkEqual(t, record.Attributes{"ASSERTION": "absent"}.PlainFact(), false)
}
