package export

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"chatie-local/record"
)

// labels spells out what annotation tools must keep of records.
func labels(records []record.Record) string {
	var lines []string
	place := func(m record.Mention) string { return fmt.Sprintf("%q %v", m.Text, *m.Offsets) }
	for _, r := range records {
		lines = append(lines, fmt.Sprintf("%q %q %v", r.ID, r.Text, *listsOf(&r)))
		for _, e := range r.Entities {
			lines = append(lines, fmt.Sprintf("%q %s %v", e.Type, place(e.Mention), e.Attributes))
		}
		for _, link := range r.Relations {
			lines = append(lines, fmt.Sprintf("%s %q %s %v", place(link.Subject), link.Predicate, place(link.Object), link.Attributes))
		}
		for _, e := range r.Events {
			parts := []string{fmt.Sprintf("%q %v", e.Type, e.Attributes)}
			if e.Trigger != nil {
				parts = append(parts, "trigger "+place(*e.Trigger))
			}
			for _, argument := range e.Arguments {
				parts = append(parts, fmt.Sprintf("%q=%s", argument.Role, place(argument.Mention)))
			}
			lines = append(lines, strings.Join(parts, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// roundTrips reads an export back as if a person had accepted all of it.
func roundTrips(t *testing.T, records ...record.Record) map[string]string {
	t.Helper()
	brat, err := ReadBrat(exportPath(t, "brat", records...))
	must(t, err)
	tasks := read(t, exportPath(t, "label-studio", records...), "tasks.json")
	studio, err := ReadLabelStudio(strings.NewReader(strings.ReplaceAll(tasks, `"predictions":`, `"annotations":`)))
	must(t, err)
	return map[string]string{"brat": labels(brat), "label-studio": labels(studio)}
}

func TestRoundTrip(t *testing.T) {
	relationsOnly := sample(t)[0]
	relationsOnly.Entities = nil
	records := append(sample(t), relationsOnly)
	for _, got := range roundTrips(t, records...) {
		wantText(t, got, labels(records))
	}
}

func TestRoundTripOfAnyText(t *testing.T) {
	must(t, flag.Set("rapid.seed", "1"))
	must(t, flag.Set("rapid.checks", "40"))
	pieces := rapid.SampledFrom([]string{"a", "B1", "禾", "🩺", "\r\n", "\r", "\n", "\t", " ", ";", ":", `\n`, "\u2028", "\x01", "../", "|"})
	anyText := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "pieces"), "") })
	rapid.Check(t, func(rt *rapid.T) {
		r := record.Record{ID: anyText.Draw(rt, "id")}
		for range 3 {
			r.Text += anyText.Draw(rt, "gap")
			name, start := "x"+anyText.Draw(rt, "name")+"y", len([]rune(r.Text))
			r.Text += name
			offsets := &record.Offsets{Start: start, End: len([]rune(r.Text))}
			r.Entities = append(r.Entities, record.Entity{Mention: record.Mention{Text: name, Type: anyText.Draw(rt, "type"), Offsets: offsets}})
		}
		r.Relations = []record.Relation{{Subject: r.Entities[2].Mention, Predicate: anyText.Draw(rt, "predicate"), Object: r.Entities[0].Mention}}
		r.Events = []record.Event{{Type: anyText.Draw(rt, "event")}}
		for _, entity := range r.Entities {
			r.Events[0].Arguments = append(r.Events[0].Arguments, record.Argument{Role: pieces.Draw(rt, "role"), Mention: entity.Mention})
		}
		for format, got := range roundTrips(t, r) {
			if want := labels([]record.Record{r}); got != want {
				rt.Fatalf("%s: got\n%s\nwant\n%s", format, got, want)
			}
		}
	})
}

func TestBratSplitsASpanAtALineBreak(t *testing.T) {
	path := exportPath(t, "brat", sample(t)...)
	wantText(t, read(t, path, "crlf.txt"), "Lessor: \nHarrow Vale \nHoldings signs.")
	wantText(t, read(t, path, "crlf.ann"), "T1\torganization 9 20;22 30\tHarrow Vale Holdings\n#1\tAnnotatorNotes T1\tconfidence 0.8\n")
}

func readBratText(t *testing.T, text, standoff string) ([]record.Record, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.txt", []byte(text), 0o600))
	must(t, os.WriteFile("a.ann", []byte(standoff), 0o600))
	return ReadBrat("a.ann")
}

func TestReadBratMadeElsewhere(t *testing.T) {
	records, err := readBratText(t, "Ada sued Venn and Orlen.", "\uFEFF"+strings.Join([]string{
		"A1\tNegated E1", "E1\tSue:T2 By:T1 Against:T3 Against2:T4", "R1\tRival Arg2:T1 Arg1:T3\t", "A2\tassertion R1 alleged", "",
		"T1\tPerson 0 3\tAda", "T2\tSue 4 8\tsued", "T3\tOrg 9 13\tVenn", "T4\tOrg 18 23\tOrlen", "#1\tAnnotatorNotes T1\tcheck", "*\tEquiv T3 T4",
	}, "\r\n"))
	must(t, err)
	wantText(t, labels(records), `"a.txt" "Ada sued Venn and Orlen." {true true true}
"Person" "Ada" {0 3} map[]
"Org" "Venn" {9 13} map[]
"Org" "Orlen" {18 23} map[]
"Venn" {9 13} "Rival" "Ada" {0 3} map[assertion:alleged]
"Sue" map[Negated:true] trigger "sued" {4 8} "By"="Ada" {0 3} "Against"="Venn" {9 13} "Against"="Orlen" {18 23}`)
}

func TestBadBrat(t *testing.T) {
	for standoff, want := range map[string]string{
		"T1\tPerson 1 4\tAda":                         "a.ann:1: the offsets do not select",
		"\nT1\tPerson 0 99\tAda":                      "a.ann:2: expected a type, then a start and an end",
		"T1 Person 0 3 Ada":                           "a.ann:1: not a brat annotation",
		"T1\tPerson 0 3\tAda\nT1\tPerson 0 3\tAda":    "a.ann:2: an earlier line has the same id",
		"T1\tPerson 0 3\tAda\nR1\tOf Arg1:T1 Arg2:T9": "a.ann:2: refers to a span",
		"A1\tNegated":                                 "a.ann:1: expected an attribute's name",
	} {
		_, err := readBratText(t, "Ada sued.", standoff)
		wantError(t, err, want)
	}
	_, err := ReadBrat(filepath.Dir(exportPath(t, "kg")))
	wantError(t, err, "no brat .ann files")
}

func studioFile(annotations ...string) string {
	return `[{"id":7,"data":{"note":"🩺 Ada sued Venn"},"annotations":[` + strings.Join(annotations, ",") + `]},{"id":8,"data":{"note":"unread"}}]`
}

const studioRegions = `{"id":"a","type":"labels","value":{"start":2,"end":5,"labels":["PER"]}},
	{"id":"b","type":"labels","value":{"start":11,"end":15,"text":"Venn","labels":["ORG"]}}`

func TestReadLabelStudioMadeElsewhere(t *testing.T) {
	records, err := ReadLabelStudio(strings.NewReader("\uFEFF" + studioFile(`{"was_cancelled":true,"result":[]}`, `{"result":[]}`,
		`{"ground_truth":true,"result":[{"type":"relation","from_id":"b","to_id":"a","direction":"left","labels":["sued"]},`+
			`{"type":"textarea","value":{"text":["checked"]}},`+studioRegions+`]}`)))
	must(t, err)
	wantText(t, labels(records), `"7" "🩺 Ada sued Venn" {true true false}
"PER" "Ada" {2 5} map[]
"ORG" "Venn" {11 15} map[]
"Ada" {2 5} "sued" "Venn" {11 15} map[]`)
}

func TestBadLabelStudio(t *testing.T) {
	result := func(parts ...string) string { return studioFile(`{"result":[` + strings.Join(parts, ",") + `]}`) }
	for content, want := range map[string]string{
		`[{"text":"Ada","label":[]}]`: "not JSON-MIN",
		strings.Repeat("[", 1e5):      "the JSON is not valid",
		result(`{"type":"hypertextlabels","value":{"start":"/p[1]","end":"/p[1]"}}`): "value.start is not of the type int; only the labels of a <Text>",
		studioFile():                "predictions are not labels",
		studioFile(`{}`, `{}`):      "task 1 in the file: it has several annotations",
		result(`{"type":"labels"}`): "result 1: expected a start and an end",
		result(`{"type":"labels","value":{"start":3,"end":6,"text":"Ada","labels":["PER"]}}`): "count an emoji as two",
		result(studioRegions, `{"type":"relation","from_id":"a","to_id":"b"}`):                "result 3: a relation has no label",
		result(studioRegions, `{"type":"relation","from_id":"a","to_id":"z"}`):                "a region that is not there",
	} {
		_, err := ReadLabelStudio(strings.NewReader(content))
		wantError(t, err, want)
	}
}
