package export

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

// sample has emoji, CRLF, control characters, overlaps, assertions and events with and without a trigger.
func sample(t testing.TB) []record.Record {
	t.Helper()
	records, err := record.ReadFile("testdata/results.jsonl")
	must(t, err)
	return records
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stream(records ...record.Record) iter.Seq2[*record.Record, error] {
	return func(yield func(*record.Record, error) bool) {
		for i := range records {
			if !yield(&records[i], nil) {
				return
			}
		}
	}
}

func exportText(t *testing.T, format string, records ...record.Record) string {
	t.Helper()
	var out bytes.Buffer
	_, err := Write(format, "", &out, stream(records...), Options{})
	must(t, err)
	return out.String()
}

func exportPath(t *testing.T, format string, records ...record.Record) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	_, err := Write(format, path, nil, stream(records...), Options{})
	must(t, err)
	return path
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

// snapshot reads all files under a path, and checks that they are private.
func snapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.Walk(root, func(path string, info os.FileInfo, err error) error {
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if !info.IsDir() {
			files[path] = read(t, path)
		}
		return nil
	}))
	return files
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestEveryFormatIsRepeatableAndWholeOrAbsent(t *testing.T) {
	errCut := errors.New("cut short")
	cutShort := func(yield func(*record.Record, error) bool) {
		_ = yield(&sample(t)[0], nil) && yield(nil, errCut)
	}
	for _, format := range Formats() {
		t.Run(format, func(t *testing.T) {
			path := exportPath(t, format, sample(t)...)
			first := snapshot(t, path)
			_, err := Write(format, path, nil, stream(sample(t)...), Options{})
			must(t, err)
			for _, target := range []string{path, path + "-new"} {
				if _, err := Write(format, target, nil, cutShort, Options{}); !errors.Is(err, errCut) {
					t.Errorf("got error %v", err)
				}
			}
			if !maps.Equal(first, snapshot(t, path)) {
				t.Error("a second export, or a failed one, changed the output")
			}
			if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
				t.Errorf("a failed export left %v", entries)
			}
			exportPath(t, format) // No records at all.
		})
	}
}

func TestAFolderKeepsWhatOthersPutThere(t *testing.T) {
	for name, want := range map[string]string{"emoji.ann": "has been edited", "mine.txt": "no export wrote"} {
		path := exportPath(t, "brat", sample(t)...)
		must(t, os.WriteFile(filepath.Join(path, name), []byte("my work"), 0o600))
		before := snapshot(t, path)
		wantError(t, Check("brat", path), want)
		_, err := Write("neo4j", path, nil, stream(), Options{})
		wantError(t, err, want)
		if !maps.Equal(before, snapshot(t, path)) {
			t.Error("the folder changed")
		}
	}
}

func TestAnExportRemovesItsOwnStaleFiles(t *testing.T) {
	path := exportPath(t, "brat", sample(t)...)
	_, err := Write("brat", path, nil, stream(sample(t)[0]), Options{})
	must(t, err)
	if left, _ := filepath.Glob(filepath.Join(path, "*.ann")); len(left) != 1 {
		t.Errorf("found %v", left)
	}
}

func TestLosses(t *testing.T) {
	for format, want := range map[string]Losses{
		"jsonl":   {},
		"csv":     {lostCandidates: 1},
		"kg":      {lostCandidates: 1, lostEvents: 2, lostQualifiers: 1},
		"brat":    {lostCandidates: 1, lostQualifiers: 1, lostUnplaced: 1, lostStatus: 1},
		"conll":   {lostCandidates: 1, lostEvents: 2, "relations": 3, lostAttributes: 1, "entities that overlap another": 1, lostUnplaced: 1, lostStatus: 1},
		"graphml": {lostCandidates: 1, lostStatus: 1, "control characters, which XML forbids (a space stands for each)": 4},
	} {
		unplaced := record.Record{ID: "gold", Status: record.Incomplete, Text: "Orlen"}
		unplaced.Entities = []record.Entity{{Mention: record.Mention{Text: "Orlen", Type: "place"}}}
		got, err := Write(format, filepath.Join(t.TempDir(), "out"), nil, stream(append(sample(t), unplaced)...), Options{})
		must(t, err)
		if !maps.Equal(got, want) {
			t.Errorf("%s: got\n%swant\n%s", format, got, want)
		}
	}
}

func TestDocumentsReachStdoutAsTheyCome(t *testing.T) {
	for _, format := range []string{"jsonl", "table", "csv", "kg"} {
		var out bytes.Buffer
		_, err := Write(format, "", &out, func(yield func(*record.Record, error) bool) {
			if yield(&sample(t)[0], nil) && !strings.Contains(out.String(), "Quenby") {
				t.Errorf("%s held back the first document", format)
			}
		}, Options{})
		must(t, err)
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	_, closed := io.Pipe()
	must(t, closed.Close())
	for _, f := range formats {
		if _, err := Write(f.name, "", closed, stream(sample(t)...), Options{}); f.stream != nil && !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got error %v", f.name, err)
		}
	}
}

func TestTable(t *testing.T) {
	hostile := record.Record{ID: "a\x1b[2J", Status: record.Incomplete, Problems: []string{"page 2\nis a scan\u202e"}}
	failed := record.Record{ID: "b", Status: record.Failed, Problems: []string{"unreadable"}}
	wantText(t, exportText(t, "table", sample(t)[3], hostile, failed), `notes/CRLF.txt
  ENTITY       TYPE          ATTRIBUTES         CONFIDENCE
  林小禾       person                           0.99
  gout         problem       assertion: absent  0.75
  Velorin      药物/剂量
  Quenby Labs  organization
  Quenby       person

  SUBJECT  RELATION  OBJECT  QUALIFIERS  ATTRIBUTES          CONFIDENCE
  Velorin  treats    =1+2    dose: 5 mg  assertion: negated  0.60

  EVENT     ROLE       VALUE        ATTRIBUTES              CONFIDENCE
  Life:Die                                                  0.80
            Victim1    Olu Brandt                           0.70
            Place      Kirrin
            Place      Orlen
  lawsuit   (trigger)  sue          assertion: conditional
            plaintiff  Quenby Labs

a\x1b[2J (incomplete)
  problem: page 2 is a scan\u202e
  nothing found

b (failed)
  problem: unreadable
`)
}

func TestKG(t *testing.T) {
	r := sample(t)[3]
	r.Entities = r.Entities[1:2]
	r.Relations = append(r.Relations, r.Relations[0], record.Relation{Subject: r.Relations[0].Subject, Predicate: "causes", Object: r.Entities[0].Mention})
	wantText(t, exportText(t, "kg", r), `{"id":"notes/CRLF.txt","entities":[{"name":"gout","type":"problem","assertion":"absent"},`+
		`{"name":"Velorin","type":"药物/剂量"},{"name":"=1+2","type":""}],`+
		`"triples":[{"subject":"Velorin","predicate":"treats","object":"=1+2","assertion":"negated"},`+
		`{"subject":"Velorin","predicate":"causes","object":"gout","assertion":"absent"}]}`+"\n")
}

func TestNoCellIsAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+2": "'=1+2", "-5": "'-5", "@a": "'@a", "＝1": "'＝1", " \t+1": " \t'+1", "a;=1": "a;'=1", `a;"=1`: `a;"'=1`, "a-b = c": "a-b = c",
	} {
		wantText(t, inert(cell), want)
	}
}

func TestCoNLL(t *testing.T) {
	r := record.Record{Text: "护士服用Velorin片。Pre-op by Dr. Imbe Venn.\n\nTwo"}
	for _, e := range []struct {
		text, label string
		start, end  int
	}{{"护士", "job", 0, 2}, {"Velo", "drug name", 4, 8}, {"Dr. Imbe", "person", 23, 31}, {"Venn", "person", 32, 36}} {
		r.Entities = append(r.Entities, record.Entity{Mention: record.Mention{Text: e.text, Type: e.label, Offsets: &record.Offsets{Start: e.start, End: e.end}}})
	}
	must(t, r.Validate())
	wantText(t, strings.ReplaceAll(exportText(t, "conll", r), "\n", "|"),
		"-DOCSTART- O||护 B-job|士 I-job|服 O|用 O|Velo B-drug_name|rin O|片 O|。 O||Pre O|- O|op O|by O|Dr B-person|. I-person|Imbe I-person|Venn B-person|. O||Two O||")
}

func TestGraphRAGTitlesAndUnits(t *testing.T) {
	wantText(t, ragTitle(" Straße &amp; R&D "), "STRASSE & AMP; R& D")
	wantText(t, ragTitle("R&D"), "R&D")
	text := strings.Repeat("禾", 4000) + strings.Repeat("word ", 2000)
	var joined []rune
	for _, unit := range textUnits(&graph.Document{}, text) {
		if joined = append(joined, []rune(unit.Text)...); unit.end != len(joined) || len(unit.Text) > ragUnitBytes+utf8.UTFMax {
			t.Errorf("a unit of %d bytes ends at %d", len(unit.Text), unit.end)
		}
	}
	wantText(t, string(joined), text)
}
