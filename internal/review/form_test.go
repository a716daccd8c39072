package review_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/access"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/internal/server"
)

// openForm serves a model that finds full names, and opens the page. A request to any other origin fails the
// test, as does a console message that is not about a refusal.
func openForm(t *testing.T, credentials *access.Credentials, onDecode func(context.Context, []engine.Entry) error) *tab {
	extractor, blank := oracle.New(scripted.NewChat(), scripted.Limits, scripted.FullNames)
	blank.OnDecode = onDecode
	t.Cleanup(func() { check(t, extractor.Close()) })
	catalogue, err := server.NewCatalogue(chatie.Request{}, nil)
	check(t, err)
	handler, err := server.New(t.Context(), server.Config{
		Extractor: extractor, Catalogue: catalogue, Credentials: credentials, MaxBodyBytes: 1 << 20, Queue: 4, Log: slog.New(slog.DiscardHandler),
	})
	check(t, err)
	site := httptest.NewUnstartedServer(handler)
	if t.Cleanup(site.Close); credentials != nil {
		site.StartTLS()
	} else {
		site.Start()
	}
	p := newTab(t, site.URL+"/")
	p.wantQuiet = false
	t.Cleanup(func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if strange := slices.DeleteFunc(slices.Clone(p.activity), func(what string) bool {
			return strings.HasPrefix(what, p.url) || strings.Contains(what, "the server responded with a status of 40")
		}); len(strange) > 0 {
			t.Errorf("unexpected requests or messages: %q", strange)
		}
	})
	_, err = chromedp.Call(p.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	check(t, err)
	p.do(chromedp.Navigate(p.url))
	return p
}

// until waits for an expression to be true. In it, framed is the document of the results.
func (p *tab) until(condition string) {
	p.Helper()
	evaluate[bool](p, fmt.Sprintf(`new Promise(function poll(resolve) {
		const framed = byId("review").contentDocument;
		(%s) ? resolve(true) : setTimeout(poll, 10, resolve);
	})`, condition))
}

func (p *tab) enter(id, value string) {
	p.Helper()
	p.until(fmt.Sprintf("byId(%q).checkVisibility()", id))
	evaluate[bool](p, fmt.Sprintf(`Object.assign(byId(%q), { value: %q }).dispatchEvent(new Event("change"))`, id, value))
}

// extracted clicks the button, and checks the words that the review view marks in the document of that name.
func (p *tab) extracted(name string, want ...string) {
	p.Helper()
	p.click("#extract")
	p.until(fmt.Sprintf(`framed.getElementById("document-name")?.textContent === %q`, name))
	equal(p, "marked", evaluate[[]string](p, `Array.from(byId("review").contentDocument.querySelectorAll("#reader mark"), mark => mark.textContent)`), want)
}

func TestFormShowsPastedTextInTheReviewView(t *testing.T) {
	p := openForm(t, nil, nil)
	p.until(`byId("labels").textContent.includes("organization")`)
	p.click("#extract")
	p.says("#problem", "Paste some text")
	const text = "On 3 March, </script><img src=//elsewhere.example> met Ada Renwick.\n\nShe wrote to Olu Brandt."
	p.enter("text", text)
	p.extracted("Pasted text", "Ada Renwick", "Olu Brandt")
	p.press("rd")
	corrected := p.save("corrections.jsonl", func() {
		evaluate[any](p, `byId("review").contentDocument.getElementById("download").click() ?? true`)
	})
	equal(t, "entities after one was rejected", len(corrected[0].Entities), 1)
	results := p.save("results.jsonl", func() { p.click("#save") })
	equal(t, "results", []any{results[0].Text, results[0].Settings.Schema, len(results[0].Entities)}, []any{text, "general", 2})

	p.click("#back")
	p.click(`#tasks [value="ee"]`)
	if schemas := p.texts("#schema option"); !slices.Contains(schemas, "ace05") || slices.Contains(schemas, "conllpp") {
		t.Errorf("events are offered %q", schemas)
	}
}

func TestFormTakesATokenAFileAndOwnTypes(t *testing.T) {
	p := openForm(t, &access.Credentials{Token: "the-right-token"}, nil)
	p.enter("token", "a-wrong-token")
	p.click("#sign-in button")
	p.until(`byId("problem").textContent.includes("not the server's token")`)
	p.enter("token", "the-right-token")
	p.click("#sign-in button")
	p.enter("schema", "")
	p.enter("types", "person, "+strings.Repeat("long", 60))
	evaluate[bool](p, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["<p>by Ada Renwick"], "dropped.html"));
		dispatchEvent(new DragEvent("drop", { dataTransfer }));
	}`)
	p.click("#extract")
	p.until(`byId("problem").textContent.includes("200 characters")`)
	p.enter("types", "person, place,")
	p.extracted("dropped.html", "Ada Renwick")

	p.click("#back")
	path := filepath.Join(t.TempDir(), "chosen.txt")
	check(t, os.WriteFile(path, []byte("by Olu Brandt"), 0o600))
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	p.extracted("chosen.txt", "Olu Brandt")
}

func TestFormCancelStopsTheModel(t *testing.T) {
	began, stopped := make(chan bool, 1), make(chan bool, 1)
	p := openForm(t, nil, func(ctx context.Context, _ []engine.Entry) error {
		began <- true
		<-ctx.Done()
		stopped <- true
		return ctx.Err()
	})
	p.enter("text", "by Ada Renwick")
	p.click("#extract")
	<-began
	p.click("#cancel")
	<-stopped
	p.until(`byId("extract").checkVisibility()`)
	p.shows("#problem", "")
}
