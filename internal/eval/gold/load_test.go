package gold

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"chatie-local/record"
)

func loadText(t *testing.T, content string) ([]record.Record, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gold")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

// outline writes records briefly: a mention is text/type@start.
func outline(records []record.Record) string {
	mention := func(m record.Mention) string {
		text := strings.TrimSuffix(m.Text+"/"+m.Type, "/")
		if m.Offsets != nil {
			text += fmt.Sprint("@", m.Start)
		}
		return text
	}
	var parts []string
	for _, r := range records {
		parts = append(parts, r.ID+": "+r.Text)
		for _, e := range r.Entities {
			parts = append(parts, mention(e.Mention))
		}
		for _, relation := range r.Relations {
			parts = append(parts, mention(relation.Subject)+" "+relation.Predicate+" "+mention(relation.Object))
			for slot, m := range relation.Qualifiers {
				parts = append(parts, slot+"="+mention(m))
			}
		}
		for _, e := range r.Events {
			parts = append(parts, e.Type+" "+mention(*e.Trigger))
			for _, a := range e.Arguments {
				parts = append(parts, a.Role+"="+mention(a.Mention))
			}
		}
		parts = append(parts, r.Problems...)
	}
	return strings.Join(parts, "; ")
}

const joint = "1: Zoë left Hull; Zoë/P@0; Hull/L@9; Zoë/P@0 left Hull/L@9"

var formats = []struct{ name, content, want string }{
	{"records", `{"id": 7, "text": "Zoë", "complexity": 2, "entities": [{"text": "Zoë", "type": "P", "start": 0, "end": 3}]}` + "\n\n" + `{"text": "", "entities": []}`,
		"7: Zoë; Zoë/P@0; 2: "},
	{"null offsets", `{"text": "Zoë", "entities": [{"text": "Zoë", "type": "P", "start": null, "end": null}]}`, "1: Zoë; Zoë/P"},
	{"IOB2", "-DocStart- -X- O\n\n# a comment\n[ X O\nZoë N B-P\nAda N B-P\nLi N I-P\n# X O\n\n\nHull N B-L\n", "1: [ Zoë Ada Li #; Zoë/P@2; Ada Li/P@6; 2: Hull; Hull/L@0"},
	{"IOB1 in CSV", ",O\nKestrel,I-B\n\",\",I-B\nInc.,I-B\nHeron,B-B\n\",O\"\"\",O\n,O\nHull,I-L\n", `1: Kestrel , Inc. Heron ,O"; Kestrel , Inc./B@0; Heron/B@15; 2: Hull; Hull/L@0`},
	{"BILOU, numbered", "1\tNew York\tB-L\n2\tCity\tL-L\n3\tHull\tU-L\n", "1: New York City Hull; New York City/L@0; Hull/L@14"},
	{"semicolons", "Zoë;B-P\n;\nHull;b-L\n", "1: Zoë; Zoë/P@0; 2: Hull; Hull/L@0"},
	{"Chinese", "去 O\n北 B-L\n京 E-L\n\n1 O\n2 O\n", "1: 去北京; 北京/L@1; 2: 12"},
	{"tags", `[{"tokens": ["Zoë", "left", "Hull"], "tags": ["U-P", "O", "U-L"], "relations": [{"head": 0, "tail": 1, "type": "left"}]}]`, joint},
	{"ranges", `[{"tokens": ["Zoë", "left", "Hull"], "entities": [[0, 1, "P"], {"start": 2, "end": 3, "type": "L"}], "relations": [[0, 1, 2, 3, "left"]]}]`, joint},
	{"OneIE", `{"sent_id": "1", "tokens": ["Zoë", "left", "Hull"],
		"entity_mentions": [{"id": "a", "entity_type": "P", "start": 0, "end": 1}, {"id": "b", "entity_type": "L", "start": 2, "end": 3}],
		"relation_mentions": [{"relation_type": "left", "arguments": [{"entity_id": "b", "role": "Arg-2"}, {"entity_id": "a", "role": "Arg-1"}]}],
		"event_mentions": [{"event_type": "Move", "trigger": {"start": 1, "end": 2}, "arguments": [{"entity_id": "b", "role": "Origin"}]}]}`,
		joint + "; Move left@4; Origin=Hull/L@9"},
	{"PubTator", "9|t|Zed harms.\n9|a|Rash after Zed.\n9\t0\t3\tZed\tC\tD1\n9\t11\t15\tRash\tD\tD2|D3\n9\t22\t25\tZed\tC\tD1\n9\tCID\tD1\tD3\n9\tCID\tD1\tD4\n",
		"9: Zed harms. Rash after Zed.; Zed/C@0; Rash/D@11; Zed/C@22; Zed/C@0 CID Rash/D@11; a relation was left out: its concept has no mention"},
	{"Label Studio", `[{"id": 4, "data": {"text": "Zoë left"}, "annotations": [{"result": [{"id": "a", "type": "labels", "value": {"start": 0, "end": 3, "text": "Zoë", "labels": ["P"]}}]}]}]`,
		"4: Zoë left; Zoë/P@0"},
	{"DuIE 2", `{"text": "甲在丙演乙", "spo_list": [{"subject": "甲", "subject_type": "人", "predicate": "演", "object": {"@value": "乙", "inWork": "丙"}, "object_type": {"@value": "角", "inWork": "剧"}}]}`,
		"1: 甲在丙演乙; 甲/人 演 乙/角; inWork=丙/剧"},
	{"DuIE 1", `{"text": "甲演乙", "spo_list": [{"subject": "甲", "predicate": "演", "object": "乙", "object_type": "角"}]}`, "1: 甲演乙; 甲 演 乙/角"},
	{"DuEE", `{"id": "x", "text": "甲离职", "event_list": [{"event_type": "走", "trigger": "离职", "trigger_start_index": 1, "arguments": [{"role": "人", "argument": "甲", "argument_start_index": 0}]}]}`,
		"x: 甲离职; 走 离职@1; 人=甲@0"},
	{"CoType", `{"sentText": "\"Zoë left Hull\"\r\n", "relationMentions": [{"em1Text": "Zoe", "em2Text": "Hull", "label": "left"}, {"em1Text": "Hull", "em2Text": "Zoe", "label": "None"}]}`,
		"1: Zoë left Hull; Zoe left Hull"},
	{"Text2KGBench", `{"id": "x", "sent": "Zoë left", "triples": [{"sub": "Zoë", "rel": "left", "obj": "Hull"}]}`, "x: Zoë left; Zoë left Hull"},
	{"REBEL", `{"docid": "5", "text": "Zoë left Hull", "triples": [{"subject": {"surfaceform": "Zoë", "boundaries": [0, 3]}, "predicate": {"surfaceform": "left"}, "object": {"surfaceform": "Hull", "boundaries": [10, 14]}}]}`,
		"5: Zoë left Hull; Zoë@0 left Hull; labels kept without their wrong offsets: 1"},
	{"CASIE", `{"sourcefile": "a.txt", "content": "Zoë hacked", "cyberevent": {"hopper": [{"events": [{"subtype": "Hack", "nugget": {"text": "hacked", "startOffset": 4}, "argument": [{"text": "Zoë", "startOffset": 0, "role": {"type": "By"}}]}]}]}}`,
		"a.txt: Zoë hacked; Hack hacked@4; By=Zoë@0"},
	{"PHEE", `{"id": "x", "context": "A and B hurt", "annotations": [{"events": [{"event_type": "Harm", "Trigger": {"text": [["hurt"]], "start": [[8]]},
		"Treatment": {"text": [["A", "B"]], "start": [[0, 6]], "Drug": {"text": [["A"]], "start": [[0]]}, "Combination": [{"Drug": {"text": [["B"]], "start": [[6]]}}]}}]}]}`,
		"x: A and B hurt; Harm hurt@8; Treatment=A@0; Treatment=B@6; Treatment.Drug=A@0; Combination.Drug=B@6"},
}

func TestFormatsAsPeopleSaveThem(t *testing.T) {
	for _, f := range formats {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(f.content)
		if err != nil {
			t.Fatal(err)
		}
		for i, content := range []string{f.content, utf16, "\ufeff\r\n" + strings.ReplaceAll(f.content, "\n", "\r\n") + "\r\n\r\n"} {
			if records, err := loadText(t, content); err != nil || outline(records) != f.want {
				t.Errorf("%s, form %d: %v\n got %s\nwant %s", f.name, i, err, outline(records), f.want)
			}
		}
	}
}

func TestFolders(t *testing.T) {
	for _, c := range []struct {
		files      map[string]string
		load, want string
	}{
		{map[string]string{"a.txt": "Zoë left", "a.ann": "T1\tP 0 3\tZoë\n"}, ".", "Zoë left; Zoë/P@0"},
		{map[string]string{"a.txt": "Zoë left", "a.ann": "T1\tP 0 3\tZoë\n"}, "a.ann", "Zoë left; Zoë/P@0"},
		{map[string]string{"a.json": `{"text": "a", "events": []}`, "b.JSON": `{"text": "b", "events": []}`, "._a.json": "\x00"}, ".", "1: a; 2: b"},
	} {
		folder := t.TempDir()
		for name, content := range c.files {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if records, err := Load(filepath.Join(folder, c.load)); err != nil || !strings.HasSuffix(outline(records), c.want) {
			t.Errorf("got %s, %v; want %s", outline(records), err, c.want)
		}
	}
}

func TestFaultsNameTheCauseAndQuoteNothing(t *testing.T) {
	const good = `{"text": "", "entities": []}` + "\n"
	for content, want := range map[string]string{
		" \n":                       "holds no records",
		"A secret letter.":          "not JSON, PubTator, or columns",
		"secret\xff O":              "save it as UTF-8",
		"s\x00e\x00":                "UTF-16 with no byte order mark",
		"a O\nsecret PER\n":         "gold:2: expected a token",
		"a\tO\n\tB-P\n":             "gold:2: a tag has no token",
		`{"text": "secret"}`:        `no "entities"`,
		`{"body": "secret"}`:        `needs "text"`,
		good + `{"text": "secret`:   "gold:2: the JSON that starts here is not valid",
		"[" + good:                  "cut short",
		"[" + good + "]\n[]":        "more follows",
		"1|t|secret\n2\t0\t1\ts\tX": "gold:2: not a PubTator",
		`{"text": ["secret"]}`:      `"text" needs a string`,
		`{"version": 9, "text": "secret", "entities": []}`:                                          "version 9",
		`{"status": "FAILED", "text": "secret", "entities": []}`:                                    `"status" must be`,
		`{"tokens": ["secret"], "ner_tags": [3]}`:                                                   "names in place of numbers",
		`{"tokens": ["secret"], "tags": []}`:                                                        "0 tags for 1 tokens",
		`{"tokens": ["secret"], "entities": [[0, 2, "X"]]}`:                                         "tokens 0-2 of 1",
		`{"tokens": ["secret"], "relations": [{"head": 0}]}`:                                        "not the index of an entity",
		`{"text": "secret", "entities": [{"text": "secret"}]}`:                                      `no "type"`,
		`{"text": "secret", "relations": [{"predicate": "secret"}]}`:                                `no "text"`,
		`{"text": "a secret", "entities": [{"text": "secret", "type": "X", "start": 0, "end": 6}]}`: "gold:1: entities[0]: offsets 0 to 6",
	} {
		if _, err := loadText(t, content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

// Where a text is in both a source's own file and its converted set, the labels must be the same.
func TestPublishedFilesAgreeWithTheirRecords(t *testing.T) {
	root := os.Getenv("CHATIE_TEST_DATA")
	paths, _ := filepath.Glob(filepath.Join(root, "*", "native.*"))
	folders, _ := filepath.Glob(filepath.Join(root, "*", "native"))
	if root == "" || len(paths) == 0 {
		t.Skip("CHATIE_TEST_DATA has no published files")
	}
	for _, path := range append(paths, folders...) {
		records, err := Load(path)
		if err != nil || len(records) < 19 {
			t.Errorf("%s: %d records, %v", path, len(records), err)
			continue
		}
		converted := map[string]record.Record{}
		sets, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "[dt]*.jsonl"))
		for _, set := range sets {
			some, err := Load(set)
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range some {
				converted[r.Text] = r
			}
		}
		shared := 0
		for _, r := range records {
			if want, found := converted[r.Text]; found {
				shared++
				if got, want := labelSet(r, want), labelSet(want, want); !reflect.DeepEqual(got, want) {
					t.Errorf("%s, record %s:\n got %v\nwant %v", path, r.ID, got, want)
				}
			}
		}
		t.Logf("%s: %d records, %d compared", path, len(records), shared)
	}
}

// labelSet has r's labels in no order, without relations if like has none.
func labelSet(r, like record.Record) map[string]bool {
	if r.ID = ""; like.Relations == nil {
		r.Relations = nil
	}
	set := map[string]bool{}
	for part := range strings.SplitSeq(outline([]record.Record{r}), "; ") {
		set[part] = true
	}
	return set
}

func FuzzParse(f *testing.F) {
	for _, format := range formats {
		f.Add(format.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		records, _ := parse(strings.ToValidUTF8(content, ""))
		for _, r := range records {
			if err := r.Validate(); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestLabelsAcrossALineBreakAreUnwrapped(t *testing.T) {
	records, err := loadText(t, `{"text": "She came. The patient has long had hyper-\ntension and gout.\n\n本院经审理查明原告与被告的代理人林小\n禾来了。", "entities": [
		{"text": "hyper-\ntension", "type": "P", "start": 35, "end": 49}, {"text": "林小\n禾", "type": "P"}, {"text": "gout", "type": "P"}]}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"hypertension", "林小禾", ""} {
		if got := records[0].Entities[i].Normalized; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
