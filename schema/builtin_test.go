package schema

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chatie-local/record"
)

func mustLoad(t *testing.T, nameOrPath string) *Schema {
	t.Helper()
	s, err := Load(nameOrPath)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustRead(t *testing.T, path string) []record.Record {
	t.Helper()
	records, err := record.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func checkRoundTrip(t interface{ Fatalf(string, ...any) }, s *Schema) {
	text, err := s.YAML()
	if err != nil {
		t.Fatalf("%s: %v", s.Name, err)
	}
	got, err := Parse("again.yaml", text)
	if err == nil {
		got.Warnings = s.Warnings // They name the file.
	}
	if !reflect.DeepEqual(got, s) {
		t.Fatalf("%s does not load back: %v\n%s", s.Name, err, text)
	}
}

func TestBuiltinsAreListedAndLoadBack(t *testing.T) {
	if files, err := builtinFiles.ReadDir("builtin"); err != nil || len(files) != len(Builtin()) {
		t.Errorf("%d files for %d names: %v", len(files), len(Builtin()), err)
	}
	for _, name := range Builtin() {
		s := mustLoad(t, strings.ToUpper(name))
		if s.Name != name || s.Description == "" || s.Warnings != nil {
			t.Errorf("%s: name %q, description %q, warnings %q", name, s.Name, s.Description, s.Warnings)
		}
		for _, relation := range s.Relations {
			if relation.Template == "" {
				t.Errorf("%s: %s has no template", name, relation.Name)
			}
		}
		checkRoundTrip(t, s)
	}
}

// shown counts how often examples show each label and each assertion.
func shown(examples []record.Record) map[string]int {
	counts := map[string]int{}
	for _, example := range examples {
		for _, label := range slices.Concat(labelsFor(record.KG, example), labelsFor(record.EE, example)) {
			counts[label]++
		}
		for _, entity := range example.Entities {
			counts[entity.Attributes[record.Assertion]]++
		}
		for _, relation := range example.Relations {
			counts[relation.Attributes[record.Assertion]]++
		}
		for _, event := range example.Events {
			counts[event.Attributes[record.Assertion]]++
		}
	}
	return counts
}

func TestEverydayExamplesShowEveryLabel(t *testing.T) {
	for _, name := range everyday {
		s := mustLoad(t, name)
		counts := shown(s.Examples)
		atLeast := func(times int, labels []string) {
			for _, label := range labels {
				if counts[label] < times {
					t.Errorf("%s shows %s %d times, want %d", name, label, counts[label], times)
				}
			}
		}
		atLeast(2, namesOf(s.EntityTypes))
		atLeast(1, namesOf(s.labels()))
		for _, attribute := range append(s.Attributes, statementAssertion) {
			atLeast(1, namesOf(attribute.Options))
		}
		if !slices.ContainsFunc(s.Examples, func(r record.Record) bool { return r.Len() == 0 }) {
			t.Errorf("%s has no example that holds nothing", name)
		}
	}
}

func TestEverydayExamplesAgreeWithTheirSchema(t *testing.T) {
	for _, name := range everyday {
		s := mustLoad(t, name)
		v := s.vocabulary()
		for _, example := range s.Examples {
			if example.Entities == nil || example.Relations == nil || example.Events == nil {
				t.Errorf("%s %s is not labelled for every task", name, example.ID)
			}
			for _, entity := range example.Entities {
				if len(entity.Attributes) != len(v.entityAttributes(entity.Type).all) {
					t.Errorf("%s %s: %q lacks an attribute", name, example.ID, entity.Text)
				}
			}
			typeOf := entityTypesByText(example.Entities)
			for _, relation := range example.Relations {
				declared, _ := v.relations.find(relation.Predicate)
				for mention, want := range map[record.Mention]string{relation.Subject: declared.SubjectType, relation.Object: declared.ObjectType} {
					literal := want != "" && !v.has(record.NER, want)
					if want != "" && mention.Type != want || !literal && typeOf[mention.Text] == "" {
						t.Errorf("%s %s: %q is not an entity of type %q", name, example.ID, mention.Text, want)
					}
				}
			}
		}
	}
}

func TestAssertionSetsAreBalancedAndFitTheBuiltins(t *testing.T) {
	for file, want := range map[string]map[string]int{
		"assertions.jsonl": {"": 25, record.Negated: 25, record.Alleged: 25, record.Conditional: 25},
		"findings.jsonl":   {"present": 6, "absent": 6, "possible": 6, "historical": 6, "hypothetical": 6, "someone_else": 6},
	} {
		schemas := map[string]*Schema{"contract": mustLoad(t, "contract"), "litigation": mustLoad(t, "litigation"), "clinical": mustLoad(t, "clinical")}
		records := mustRead(t, filepath.Join("..", "tasks", "testdata", file))
		for _, r := range records {
			name, _, _ := strings.Cut(r.ID, "-")
			checked, err := schemas[name].CheckExamples(record.KG, []record.Record{r})
			if err != nil || r.Len() != 1 || !reflect.DeepEqual(checked[0], r) {
				t.Errorf("%s: %v", r.ID, err)
			}
			if slices.ContainsFunc(schemas[name].Examples, func(e record.Record) bool { return e.Text == r.Text }) {
				t.Errorf("%s is one of the schema's examples", r.ID)
			}
		}
		counts := shown(records)
		for assertion := range want {
			if counts[assertion] != want[assertion] {
				t.Errorf("%s has %d of %q, want %d", file, counts[assertion], assertion, want[assertion])
			}
		}
	}
}

func publicLabelFiles(t *testing.T) []string {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("CHATIE_TEST_DATA"), "*", "labels.json"))
	if len(paths) == 0 {
		t.Skip("CHATIE_TEST_DATA names no data sets")
	}
	return paths
}

func TestPublicLabelFilesLoadAndTakeTheirOwnRecords(t *testing.T) {
	for _, path := range publicLabelFiles(t) {
		ontologies, err := Ontologies(path)
		if err != nil {
			t.Fatal(err)
		}
		names := []string{path}
		if ontologies != nil {
			names = nil
			for _, ontology := range ontologies {
				names = append(names, path+"#"+ontology)
			}
		}
		records := mustRead(t, filepath.Join(filepath.Dir(path), "dev.jsonl"))
		for _, name := range names {
			s := mustLoad(t, name)
			s.Name = filepath.Base(filepath.Dir(path))
			checkRoundTrip(t, s)
			task := record.KG
			if s.Events != nil {
				task = record.EE
			}
			if _, err := s.CheckExamples(task, records); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// inventory lists a schema's names, without its prose.
func inventory(s *Schema, withTypes bool) string {
	all := []any{slices.Sorted(slices.Values(namesOf(s.EntityTypes)))}
	for _, r := range s.Relations {
		all = append(all, r.Name, r.Qualifiers)
		if withTypes {
			all = append(all, r.SubjectType, r.ObjectType)
		}
	}
	for _, e := range s.Events {
		all = append(all, e.Name, namesOf(e.Roles))
	}
	text, _ := json.Marshal(all)
	return string(text)
}

func TestBenchmarkSchemasHaveThePublishedLabels(t *testing.T) {
	for _, path := range publicLabelFiles(t) {
		if name := filepath.Base(filepath.Dir(path)); slices.Contains(benchmarks, name) {
			published := mustLoad(t, path)
			typed := len(published.EntityTypes) > 0
			if got, want := inventory(mustLoad(t, name), typed), inventory(published, typed); got != want {
				t.Errorf("%s has %s, want %s", name, got, want)
			}
		}
	}
}
