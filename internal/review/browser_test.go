package review_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"chatie-local/internal/privatefile"
	"chatie-local/internal/review"
	"chatie-local/record"
)

var stopChromium = func() {}

// chromium starts the one browser that all tests share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(patience))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopChromium = func() { stop(); stopAllocator() }
	return ctx, chromedp.Do(ctx)
})

const patience = time.Minute

func TestMain(m *testing.M) {
	m.Run()
	stopChromium()
}

// tab is an open review page, with storage of its own.
type tab struct {
	testing.TB
	ctx       context.Context
	url       string
	wantQuiet bool

	mutex    sync.Mutex
	activity []string
}

func open(t testing.TB, records ...record.Record) *tab {
	p := blankTab(t, records)
	p.do(chromedp.Navigate(p.url))
	return p
}

// blankTab writes the page and opens an empty tab.
func blankTab(t testing.TB, records []record.Record) *tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "review.html")
	check(t, privatefile.Write(path, func(w io.Writer) error { return review.Write(w, records, nil) }))
	return newTab(t, "file://"+path)
}

// newTab is an empty tab for the page at a URL. Any other request, and any console message, fails the test.
func newTab(t testing.TB, url string) *tab {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	}
	root, err := chromium()
	check(t, err)
	ctx, closeTab := chromedp.NewContext(root, chromedp.WithNewBrowserContext())
	ctx, cancel := context.WithTimeout(ctx, patience)
	p := &tab{TB: t, ctx: ctx, url: url, wantQuiet: true}
	t.Cleanup(func() {
		closeTab()
		cancel()
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.wantQuiet && !slices.Equal(slices.Compact(p.activity), []string{p.url}) {
			t.Errorf("want only the request for the page itself, and no console message; got %q", p.activity)
		}
	})
	p.do(chromedp.EmulateViewport(1440, 900))
	p.watch()
	return p
}

func (p *tab) watch() {
	report := func(what string) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.activity = append(p.activity, what)
	}
	messages, requests := chromedp.Console(p.ctx), chromedp.Events(p.ctx, network.RequestWillBeSent)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			report(message.Text)
		}
	}()
	go func() {
		for event, err := range requests {
			if err != nil {
				return
			}
			if url := event.Request.URL; !strings.HasPrefix(url, "data:") {
				report(url)
			}
		}
	}()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	check(p, chromedp.Do(p.ctx, actions...))
}

// press sends each character with its key, as a keyboard does. chromedp.KeyEvent sends it
// separately, and so types it even when the page has taken the key as a command.
func (p *tab) press(keys string) {
	p.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *down)
		check(p, err)
		_, err = chromedp.Call(p.ctx, input.DispatchKeyEvent, *up)
		check(p, err)
	}
}

// click first lets a frame be drawn, as a person would see one: a list that was resized replaces its rows in it.
func (p *tab) click(selector string) {
	p.Helper()
	evaluate[bool](p, `new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)).then(() => true)`)
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// clickInGraph clicks the middle of the node or edge with this label, on the canvas.
func (p *tab) clickInGraph(group, label string) {
	p.Helper()
	at := evaluate[[2]float64](p, fmt.Sprintf(`new Promise(requestAnimationFrame).then(() => {
		const [element] = cy.%s().filter(element => element.data("label") === %q);
		const { x, y } = element.isNode() ? element.renderedPosition() : element.renderedMidpoint();
		const box = cy.container().getBoundingClientRect();
		return [box.x + x, box.y + y];
	})`, group, label))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func evaluate[T any](p *tab, script string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	check(p, err)
	return value
}

func (p *tab) texts(selector string) []string {
	p.Helper()
	return evaluate[[]string](p, fmt.Sprintf("Array.from(document.querySelectorAll(%q), node => node.textContent)", selector))
}

// shows checks the text of every element that the selector finds.
func (p *tab) shows(selector string, want ...string) {
	p.Helper()
	if got := p.texts(selector); !slices.Equal(got, want) {
		p.Fatalf("%s:\n got %q\nwant %q", selector, got, want)
	}
}

func (p *tab) says(selector, phrase string) {
	p.Helper()
	if got := strings.Join(p.texts(selector), "\n"); !strings.Contains(got, phrase) {
		p.Fatalf("%s: %q lacks %q", selector, got, phrase)
	}
}

// download clicks the buttons, and reads the corrections that the browser then saves.
func (p *tab) download(buttons ...string) []record.Record {
	p.Helper()
	return p.save("corrections.jsonl", func() {
		for _, button := range buttons {
			p.click(button)
		}
	})
}

// save reads the file that the browser saves after an action.
func (p *tab) save(name string, action func()) []record.Record {
	p.Helper()
	folder := p.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder,
		BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	})
	check(p, err)
	action()
	path := filepath.Join(folder, name)
	for p.ctx.Err() == nil {
		// The browser gives the file its name once it is whole.
		if records, _ := record.ReadFile(path); len(records) > 0 {
			return records
		}
		time.Sleep(20 * time.Millisecond)
	}
	p.Fatal(name, "was not downloaded")
	return nil
}
