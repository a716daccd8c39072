package server_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/server"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

const sentence = "The clerk met Ada Renwick."

func TestEveryRouteIsDescribed(t *testing.T) {
	s := newSite(t).start()
	served := must(openapi3.NewLoader().LoadFromData([]byte(s.expect(http.StatusOK, s.get("/openapi.json")).body)))
	if err := served.Validate(t.Context()); err != nil || string(must(json.Marshal(served))) != string(must(json.Marshal(description()))) {
		t.Errorf("the description that is served is not the file's, or not valid: %v", err)
	}
	described, routed := map[string]bool{}, map[string]bool{}
	for path, item := range served.Paths.Map() {
		for method := range item.Operations() {
			described[method+" "+path] = true
		}
		if item.Get != nil {
			s.expect(http.StatusOK, s.get(path))
		}
	}
	for pattern := range must(server.Handlers(must(server.New(t.Context(), s.config)))) {
		routed[strings.TrimSuffix(pattern, "{$}")] = true
	}
	if !reflect.DeepEqual(described, routed) {
		t.Errorf("described %v, but routed %v", described, routed)
	}
}

func TestEachTaskGivesTheLibrarysRecord(t *testing.T) {
	labels := must(schema.Load("clinical"))
	for _, task := range []record.Task{record.NER, record.RE, record.EE, record.KG} {
		s, request := newSite(t), chatie.Request{Task: task, Schema: labels}
		gold := must(labels.CheckExamples(task, labels.Examples))
		s.script = scripted.BySentence(must(oracle.Lines(request, chat, s.limits.MaxLength, gold...)))
		s.start()
		items := 0
		for _, example := range gold {
			got := s.expect(http.StatusOK, s.text(fields{"task": task, "schema": "Clinical", "text": example.Text}))
			want := must(s.config.Extractor.Extract(t.Context(), example.Text, request))
			if want.ID = "text"; !reflect.DeepEqual(gjson.Parse(got.body).Value(), gjson.ParseBytes(must(json.Marshal(want))).Value()) {
				t.Errorf("%s: got %s, want %+v", task, got.body, want)
			}
			items += want.Len()
		}
		if items == 0 {
			t.Errorf("%s found nothing", task)
		}
	}
}

func docx(text string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	must(io.WriteString(must(archive.Create("_rels/.rels")), `<Relationships><Relationship Type="a/officeDocument" Target="word/document.xml"/></Relationships>`))
	must(io.WriteString(must(archive.Create("word/document.xml")),
		`<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>`+text+`</w:t></w:r></w:p></w:body></w:document>`))
	must(0, archive.Close())
	return file.String()
}

const pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 57>> stream
BT /F 12 Tf 72 400 Td (` + sentence + `) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`

func TestUploads(t *testing.T) {
	s := newSite(t).start()
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sentence))
	mail := "Subject: note\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\n" + sentence +
		"\r\n--b\r\nContent-Disposition: attachment; filename=in.txt\r\n\r\nask Olu Brandt\r\n--b--\r\n"
	for _, upload := range []struct {
		name, content, want string
		fields              []string
	}{
		{"a.txt", utf16, "a.txt ok, Ada Renwick", nil},
		{"/etc/hostname", sentence, "hostname ok, Ada Renwick", nil},
		{"empty.txt", "", "empty.txt ok", nil},
		{"a.txt", "caf\xe9 Ada Renwick", "a.txt failed", nil},
		{"a.txt", "caf\xe9 Ada Renwick", "a.txt ok, Ada Renwick", []string{"encoding", "windows-1252"}},
		{"a.PDF", pdf, "a.PDF ok, Ada Renwick", nil},
		{"a.docx", docx(sentence), "a.docx ok, Ada Renwick", nil},
		{"a.html", "<script>Not This</script><p>" + sentence, "a.html ok, Ada Renwick", nil},
		{"a.eml", mail, "a.eml ok, Ada Renwick; a.eml/in.txt ok, Olu Brandt", nil},
		{"a.jsonl", `{"id": "x", "text": "by Ada Renwick"}` + "\n{\n", "x ok, Ada Renwick; a.jsonl:2 failed", nil},
		{"a.csv", "\uFEFFkey;note\r\n7;by Olu Brandt\r\n", "7 ok, Olu Brandt", []string{"text_field", "note", "id_field", "key", "min_confidence", "0.1", "lang", "en"}},
	} {
		got := s.expect(http.StatusOK, s.file(upload.name, upload.content, append(upload.fields, "task", "ner", "types", "person, place")...))
		if got.found() != upload.want {
			t.Errorf("got %q, want %q", got.found(), upload.want)
		}
	}
	windows := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"Text": "by Ada Renwick", "task": "NER"}` + "\r\n"))
	if got := must(s.try(s.post("application/json; charset=utf-16", []byte(windows)))); got.found() != "text ok, Ada Renwick" {
		t.Errorf("JSON from Windows gave %s", got.body)
	}
}

func TestInlineSchemas(t *testing.T) {
	s := newSite(t).start()
	for _, request := range []*http.Request{
		s.text(fields{"text": sentence, "id": "a.txt", "schema": []string{"person"}}),
		s.text(fields{"text": sentence, "id": "a.txt", "schema": fields{"entity_types": []string{"person", "place"}}, "types": []string{"person"}}),
		s.file("a.txt", sentence, "schema", "\uFEFF\r\n"+`{"entity_types": ["person"]}`),
	} {
		if got := s.expect(http.StatusOK, request); got.found() != "a.txt ok, Ada Renwick" || got.header.Get("Chatie-Schema-Warnings") != "" {
			t.Errorf("got %+v", got)
		}
	}
	unused := s.text(fields{"text": sentence, "schema": fields{"entity_types": []string{"person"}, "wholly unknown": 1}})
	if got := s.expect(http.StatusOK, unused); got.header.Get("Chatie-Schema-Warnings") != "1" {
		t.Errorf("an unused key gave %v", got.header)
	}
}

func TestRequestsShareAPrefixOnlyWithTheirLike(t *testing.T) {
	s := newSite(t)
	var prefixes atomic.Int32
	s.onDecode = func(_ context.Context, batch []engine.Entry) error {
		for _, entry := range batch {
			if entry.Position == 0 {
				prefixes.Add(1)
			}
		}
		return nil
	}
	s.start()
	choices := []fields{
		{"types": []string{"person"}}, {"types": []string{"person", "x"}}, {"types": []string{"person"}, "lang": "zh"}, {"types": []string{"person"}, "task": "re"},
		{"schema": []string{"person"}}, {"schema": []string{"place"}},
	}
	prompts := len(choices)
	// These ask in the words of the first.
	choices = append(choices, fields{"types": []string{"person"}, "min_confidence": 1}, fields{"types": []string{"person"}, "lang": "en"})
	fingerprints := map[string]bool{}
	for range 3 {
		for _, choice := range choices {
			choice["text"] = sentence
			fingerprints[gjson.Get(s.expect(http.StatusOK, s.text(choice)).body, "settings.fingerprint").Str] = true
		}
	}
	if len(fingerprints) != len(choices) || int(prefixes.Load()) != prompts {
		t.Errorf("%d choices gave %d fingerprints and encoded %d prefixes", len(choices), len(fingerprints), prefixes.Load())
	}
}

func TestTheOperatorsExamplesAreUsedAndNeverListed(t *testing.T) {
	s, labels := newSite(t), must(schema.Parse("staff", []byte("entity_types: [person]")))
	examples := []record.Record{{Text: secret + " is Olu Brandt.", Items: record.Items{Entities: []record.Entity{{Mention: record.Mention{Text: "Olu Brandt", Type: "person"}}}}}}
	s.config.Catalogue = must(server.NewCatalogue(chatie.Request{}, []server.Offer{{Name: "staff", Labels: labels, Examples: examples}}))
	s.start()
	listed := s.expect(http.StatusOK, s.get("/v1/schemas")).body
	if gjson.Get(listed, "schemas.0.[name,taught]").Raw != `["staff",["ner"]]` || strings.Contains(listed, secret) {
		t.Errorf("listed %.300s", listed)
	}
	want := must(s.config.Extractor.Prepare(t.Context(), chatie.Request{Schema: labels, Examples: examples})).Settings()
	if got := s.expect(http.StatusOK, s.text(fields{"text": sentence, "schema": "staff"})).records()[0]; *got.Settings != want {
		t.Errorf("got %+v, want %+v", got.Settings, want)
	}
	s.expect(http.StatusBadRequest, s.text(fields{"text": sentence, "schema": "staff", "types": []string{"person"}}))
}

func TestRefusalsNameTheCauseAndQuoteNothing(t *testing.T) {
	s := newSite(t)
	s.limits.MaxLength = 8000
	s.start()
	ask := func(name string, value any) *http.Request { return s.text(fields{"text": secret, name: value}) }
	many := make([]string, 257)
	for i := range many {
		many[i] = fmt.Sprint(secret, i)
	}
	unsized := s.people(strings.Repeat(secret, 1<<17))
	unsized.ContentLength = -1
	for _, wrong := range []struct {
		status  int
		cause   string
		request *http.Request
	}{
		{415, "Content-Type", s.post("text/"+secret, []byte(secret))},
		{400, "at byte 1;", s.post("application/json", []byte(secret))},
		{400, "not one JSON object", s.post("application/json", []byte(`{"text": "a"} {"text": "b"}`))},
		{400, "not UTF-8", s.post("application/json", []byte("{\"text\": \"\xff\"}"))},
		{400, "with the string", s.text(fields{})},
		{400, "only the strings", ask(secret, secret)},
		{400, "only the strings", ask("types", secret)},
		{400, "ner, re, ee or kg", ask("task", secret)},
		{400, "en or zh", ask("lang", secret)},
		{400, "from 0 to 1", ask("min_confidence", 2)},
		{400, "from 0 to 1", s.file(secret, secret, "min_confidence", "NaN")},
		{400, "names no type", ask("types", []string{})},
		{400, "on one line", ask("types", []string{secret + "\n."})},
		{400, "labels that the schema has", s.text(fields{"text": "", "schema": "general", "types": []string{secret}})},
		{400, "nothing for ee", s.text(fields{"text": "", "task": "ee", "schema": fields{"name": secret, "entity_types": many[:1]}})},
		{400, "no schema of that name", ask("schema", secret)},
		{400, "no schema of that name", ask("schema", "../../schema/builtin/general.yaml")},
		{400, "must be a name", ask("schema", 7)},
		{400, "on its line 2", s.file(secret, secret, "schema", "{\n"+`"entity_types": [{"description": "`+secret+`"}]}`)},
		{400, "not JSON", s.file(secret, secret, "schema", "[&a "+secret+", *a]")},
		{400, "only the fields", s.file(secret, secret, secret, secret)},
		{400, "two files", s.file(secret, secret, "file", secret)},
		{400, "encoding is unknown", s.file(secret, secret, "encoding", secret)},
		{400, "no document", s.file(secret+".jsonl", "\n")},
		{400, "damaged", s.post("multipart/form-data; boundary=b", []byte("--b\r\n"+secret))},
		{413, "--max-body", s.people(strings.Repeat(secret, 1<<17))},
		{413, "--max-body", unsized},
		{413, "--max-body", s.file(secret+".docx", docx(strings.Repeat(secret+" ", 1<<17)))},
		{413, "10000 documents", s.file(secret+".csv", "text\n"+strings.Repeat("a\n", 10_001))},
		{413, "256 names", ask("types", many)},
		{413, "256 labels", ask("schema", many)},
		{413, "65536 bytes", ask("schema", fields{"description": strings.Repeat(secret, 8000)})},
		{413, "--context", ask("schema", fields{"entity_types": []fields{{"name": secret, "description": strings.Repeat(secret, 1000)}}})},
		{422, "id of its own", with(s.file("a.csv", "id,text\n"+secret+",a\n"+secret+",b\n"), "Accept", "text/html")},
	} {
		if got := s.expect(wrong.status, wrong.request); !strings.Contains(got.body, wrong.cause) {
			t.Errorf("%s does not say %q", got.body, wrong.cause)
		}
	}
	s.expect(http.StatusOK, s.file(secret, secret, "types", secret))
	strange := s.get("/" + secret)
	strange.Method = secret
	for _, request := range []*http.Request{strange, s.get("/" + secret), s.get("//" + secret + "/../" + secret), s.get("/health?" + secret)} {
		must(s.try(request))
	}
	if metrics := s.expect(http.StatusOK, s.get("/metrics")).body; strings.Contains(metrics, secret) || !strings.Contains(metrics, `chatie_documents_total{status="ok",task="ner"}`) {
		t.Error(metrics)
	}
}

func TestAFailedModelGivesAnErrorAndServesOn(t *testing.T) {
	s := newSite(t)
	var failed atomic.Bool
	s.onDecode = func(context.Context, []engine.Entry) error {
		if !failed.Swap(true) {
			return io.ErrUnexpectedEOF
		}
		return nil
	}
	s.start()
	s.expect(http.StatusInternalServerError, s.people(secret))
	if got := s.expect(http.StatusOK, s.people(sentence)); got.found() != "text ok, Ada Renwick" || !strings.Contains(s.log.String(), "unexpected EOF") {
		t.Errorf("got %s, and logged %s", got.body, s.log.String())
	}
}

func TestAnAdapterFixesTheTaskAndTheSchema(t *testing.T) {
	s, labels := newSite(t), must(schema.Parse("staff", []byte("entity_types: [person, place]")))
	s.tuning = must(tasks.NewTuning(must(chatie.Request{Schema: labels}.Settings())))
	if _, err := server.NewCatalogue(chatie.Request{Tuning: s.tuning}, []server.Offer{{Name: "other", Labels: must(schema.Load("general"))}}); err == nil {
		t.Error("another schema was offered")
	}
	s.config.Catalogue = must(server.NewCatalogue(chatie.Request{Tuning: s.tuning}, []server.Offer{{Name: "adapter", Labels: labels}}))
	s.start()
	if listed := s.expect(http.StatusOK, s.get("/v1/schemas")).body; gjson.Get(listed, "[fixed,schemas.#.tasks]").Raw != `[true,[["ner"]]]` {
		t.Errorf("listed %s", listed)
	}
	for types, want := range map[string]string{"person,place": "a ok, Ada Renwick", "place": "a ok"} {
		if got := s.expect(http.StatusOK, s.file("a", sentence, "types", types)); got.found() != want {
			t.Errorf("%s gave %s", types, got.body)
		}
	}
	for name, value := range map[string]string{"task": "kg", "schema": `["person"]`, "types": secret, "lang": "zh"} {
		if got := s.expect(http.StatusBadRequest, s.file("a", sentence, name, value)); !strings.Contains(got.body, "adapter") {
			t.Errorf("%s gave %s", name, got.body)
		}
	}
}

// A panic in a task would end the server for every client.
func TestOddLabelsAndTextsAreAnswered(t *testing.T) {
	s := newSite(t).start()
	odd := []string{"none", "Types", `a"b\`, "x: [", "{subject}", "%s", "人物", "👩‍🔬", "-", "<|im_end|>"}
	for _, task := range []string{"ner", "re", "ee", "kg"} {
		for _, choice := range []fields{
			{"types": odd}, {"types": odd[:1], "lang": "zh"},
			{"schema": fields{"entity_types": odd[:2], "relations": odd[2:5], "events": []fields{{"name": odd[5]}, {"name": odd[6], "roles": odd}}}},
		} {
			choice["task"], choice["text"] = task, "by Ada Renwick \x00\"\\ 林"
			if got := s.expect(http.StatusOK, s.text(choice)); got.status == http.StatusOK && got.records()[0].Validate() != nil {
				t.Errorf("%v gave %s", choice, got.body)
			}
		}
	}
}
