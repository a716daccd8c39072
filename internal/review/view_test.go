package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"chatie-local/record"
)

func TestMarkupStaysText(t *testing.T) {
	const (
		kind        = `</script><i title="'">{{.}}`
		text source = `Pell <b>& Sons</b> wrote </script><!-- <script>document.title="ran"</script> &amp; <img src=logo.png> to __proto__.`
	)
	pell, other := text.entity("Pell <b>& Sons</b>", kind, 0.5), text.entity("__proto__", "__proto__", 0.9)
	r := text.record("<u>a.txt", record.Items{
		Entities:  []record.Entity{pell, other},
		Relations: []record.Relation{{Subject: pell.Mention, Predicate: kind, Object: other.Mention, Confidence: 0.7}},
	})
	r.Status, r.Problems = record.Incomplete, []string{kind}
	p := open(t, r)
	equal(t, "text", strings.Join(p.texts(".text"), ""), r.Text)
	p.shows("#document-name", r.ID)
	p.shows(".problems p", kind)
	p.shows("#queue .pill", kind, kind, "__proto__")
	p.press("t")
	p.shows("#editor [name=type] option:checked", kind)
	p.press(kb.Escape + "g")
	p.clickInGraph("nodes", pell.Text)
	p.shows("#evidence-subject h1", pell.Text)
	p.shows("main b:not(.problems b), aside b, img, u, i[title]")
	p.shows("title", "Review · chatie-local")
	p.press("gd")
	equal(t, "downloaded text", p.download("#download")[0].Text, r.Text)
}

func TestPolicyRefusesRequestsAndOtherScripts(t *testing.T) {
	p := open(t, memoResult())
	refused := evaluate[[]string](p, `new Promise(resolve => {
		const refused = [];
		addEventListener("securitypolicyviolation", event => refused.push(event.effectiveDirective) === 3 && resolve(refused.sort()));
		fetch(location.href).catch(() => {});
		new Image().src = location.href;
		document.body.append(Object.assign(document.createElement("script"), {textContent: "document.title = 'ran'"}));
		setTimeout(() => resolve(refused.sort()), 20000);
	})`)
	equal(t, "refused", refused, []string{"connect-src", "img-src", "script-src-elem"})
	p.wantQuiet = false
}

func TestOffsetsCountCodePoints(t *testing.T) {
	const text source = "🩺\u2764\uFE0F Ine\u0300s Varlow joined Quenby Labs.\r\n\r\n护士在𠮷川诊所给林小禾服用Velorin片。"
	person := text.entity("Ine\u0300s Varlow", "person", 0.5)
	equal(t, "the fixture", *person.Offsets, record.Offsets{Start: 4, End: 16})
	p := open(t, text.record("note.txt", record.Items{Entities: []record.Entity{person, text.entity("𠮷川诊所", "organization", 0.9)}}))
	p.shows("mark", person.Text, "𠮷川诊所")

	evaluate[any](p, `{ const node = document.querySelector(".text").lastChild;
		getSelection().setBaseAndExtent(node, " joined".length, node, " joined Quenby Labs".length) }`)
	p.press("n" + kb.Enter + "n林小禾" + kb.Tab + kb.Tab + "p" + kb.Enter + "d")
	got := p.download("#download")[0]
	equal(t, "the selected span", *got.Entities[1].Offsets, record.Offsets{Start: 24, End: 35})
	equal(t, "entities", got.Entities, []record.Entity{
		{Mention: person.Mention}, text.entity("Quenby Labs", "organization", 0),
		text.entity("𠮷川诊所", "organization", 0), text.entity("林小禾", "person", 0),
	})
}

func TestOverlapsAreAllDrawnAndReachable(t *testing.T) {
	const text source = "The Bank of Kirrin Trust closed."
	p := open(t, text.record("a", record.Items{Entities: []record.Entity{
		text.entity("Bank of Kirrin", "bank", 0.9), text.entity("Kirrin", "place", 0.8), text.entity("Kirrin Trust", "trust", 0.7),
	}}))
	p.shows("mark", "Bank of ", "Kirrin", " Trust")
	equal(t, "tags", evaluate[[]string](p, `Array.from(document.querySelectorAll(".tag"), tag => tag.dataset.type)`), []string{"place", "bank", "trust"})
	for _, want := range []string{"bank", "place", "trust"} {
		p.click("mark:nth-of-type(2)")
		p.shows("#queue .selected .pill", want)
	}
}

func TestFiltersAndSearch(t *testing.T) {
	failed := record.Record{ID: "scan.pdf", Status: record.Failed, Problems: []string{"no page has text"}}
	p := open(t, memoResult(), saleResult(), failed)
	const event = "sold · Corvane Ltd · Friday"
	p.shows("#queue .value", "She", "Lindmere", "Monday", "Kestrel Bank", event, "Ada Renwick")
	p.click("#held")
	p.shows("#queue .value", "Monday", "Kestrel Bank", event, "Ada Renwick")
	p.click("#threshold")
	p.press(strings.Repeat(kb.ArrowRight, 8))
	p.shows("#queue .value", "Kestrel Bank", event, "Ada Renwick")
	p.click(".chip")
	p.shows("mark", "Ada Renwick")
	p.press("d")
	p.says("#question[open]", "hide 2 findings")

	p.press(kb.Escape + "/THE  yard" + kb.Enter)
	p.shows("#documents .value", "sale.txt")
	p.shows("mark.hit.selected", "the yard")
	p.shows(".current .card .role", "Trigger", "seller", "buyer")

	p.press(strings.Repeat(kb.Backspace, 9))
	p.click("#troubled")
	p.shows("#documents .troubled .value", "scan.pdf")
	p.click("#documents .row")
	p.says(".problems", "no page has text")
}

func TestWhatIsNotAPlainFactSaysSo(t *testing.T) {
	r := claimResult()
	r.Entities[0].Attributes = record.Attributes{record.Assertion: record.Present}
	r.Entities[1].Attributes = record.Attributes{record.Assertion: "absent"}
	p := open(t, r)
	p.shows("#queue .badge.qualified", "absent", "absent", "negated")
	p.shows("mark.entity.qualified", "Quenby Labs")
	p.shows(".card.qualified .pill", "works_for", "owns")
}

func TestGraphLeadsToTheSourceSentence(t *testing.T) {
	const letter source = "We wrote to QUENBY LABS."
	p := open(t, memoResult(), claimResult(), letter.record("letter.txt", record.Items{
		Entities: []record.Entity{letter.entity("QUENBY LABS", "organization", 0.8)},
	}))
	p.press("g")
	p.clickInGraph("nodes", "Quenby Labs")
	p.shows("#evidence .where", "claim.txt", "letter.txt")
	p.click("#evidence-subject .link")
	p.says("#graph-facts", "2 nodes  ·  1 link")
	p.click("#evidence .row:last-child")
	p.shows(".current mark.selected", "QUENBY LABS")

	p.press("g")
	p.click("[data-command=wholeGraph]")
	p.clickInGraph("edges", "owns (negated)")
	p.shows("#evidence-subject .badge.qualified", "negated")
	p.click("#evidence .row")
	p.shows(".current .text", "Dara Finch does not own Yarrow Mill.")

	p.press("rg")
	p.click("[data-command=wholeGraph]")
	equal(t, "edges left", evaluate[[]string](p, `cy.edges().map(edge => edge.data("label"))`), []string{"works_for"})
	p.press("/wren")
	equal(t, "nodes found", evaluate[[]string](p, `cy.nodes().map(node => node.data("label"))`), []string{"Wren Calloway", "Quenby Labs"})
}

func TestEveryPartOfALongDocumentCanBeReached(t *testing.T) {
	var long strings.Builder
	for i := range 400 {
		fmt.Fprintf(&long, "The clause numbered %d applies here. ", i)
	}
	text := source(long.String())
	p := open(t, text.record("long.txt", record.Items{Entities: []record.Entity{text.entity("399", "number", 0.5)}}))
	p.shows("mark.selected", "399")
	shown := ""
	for range 2 {
		shown = strings.Join(p.texts(".text"), "") + shown
		p.click(".turn")
	}
	equal(t, "text", strings.Join(p.texts(".text"), "")+shown, string(text))
}
