package review_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"chatie-local/internal/eval"
	"chatie-local/record"
)

// correctMemo turns memoResult into memoTruth, from the keyboard alone.
func correctMemo(p *tab) {
	p.press("j")  // Leave "She" held back.
	p.press("ar") // Accept "Lindmere", reject "Monday".
	p.press("tor" + kb.Enter)
	p.press("nolu brandt" + kb.Tab + kb.Tab + "p" + kb.Enter)
}

func score(t *testing.T, gold []record.Record, predictions ...record.Record) eval.Counts {
	result, err := eval.Score(record.NER, gold, eval.Run{Predictions: predictions}, eval.Options{})
	check(t, err)
	return result.Headline.Counts
}

func TestCorrectionsAreGoldForScoring(t *testing.T) {
	p := open(t, memoResult(), saleResult())
	correctMemo(p)
	p.press("d")
	gold := p.download("#download")
	want := memoTruth()
	want.Status = ""
	equal(t, "corrections", gold, []record.Record{want})
	equal(t, "score", score(t, gold, memoResult()), eval.Counts{Correct: 1, Predicted: 3, Gold: 4})
}

func TestOnlyReviewedSentencesAreLabelled(t *testing.T) {
	p := open(t, memoResult())
	correctMemo(p)
	p.click("#download")
	p.says("#question[open]", "Nothing is marked as reviewed")
	p.press(kb.Escape + "s" + kb.ArrowUp + "s")
	p.click("#download")
	p.says("#question[open]", "leaves out 1 decision ")
	gold := p.download("#question .primary")
	equal(t, "ranges", gold[0].Reviewed, []record.Offsets{{Start: 0, End: memo.mention("It rained", "").Start}})
	equal(t, "labels", gold[0].Items, memoTruth().Items)
	equal(t, "score", score(t, gold, memoResult()), eval.Counts{Correct: 1, Predicted: 2, Gold: 4})

	p.click(".sentence:last-child .tick")
	equal(t, "ranges once all are marked", p.download("#download")[0].Reviewed, nil)
}

func TestUndoTakesBackEveryKindOfChange(t *testing.T) {
	p := open(t, memoResult())
	before := p.texts("#queue .row, #types, #document-facts")
	correctMemo(p)
	p.press("sd" + strings.Repeat("u", 6))
	p.shows("#queue .row, #types, #document-facts", before...)
	p.shows("#queue .selected .value", "Lindmere")
}

func TestEditorRefusesInventedAndRepeatedSpans(t *testing.T) {
	p := open(t, memoResult())
	p.press("nnobody" + kb.Enter)
	equal(t, "complaint", evaluate[string](p, "document.activeElement.validationMessage"), "These words are not in the document.")
	p.press(kb.Escape)
	p.do(chromedp.WaitNotPresent(chromedp.CSS("#editor[open]")))
	p.press("nKestrel Bank" + kb.Enter)
	p.says("#editor[open] .fault", "already has")
}

func TestRelationsAndEventsCanBeCorrected(t *testing.T) {
	p := open(t, claimResult(), saleResult())
	p.press("e")
	p.click("#editor .form-row:nth-of-type(3) [name=words]")
	p.press(kb.End + strings.Repeat(kb.Backspace, len("Friday")) + "Stannet" + kb.Enter + "dj")
	p.press("t" + kb.End + kb.Tab + "witness" + kb.Enter + "n")
	p.click("#editor .switch button:last-child")
	p.press("Dara Finch" + kb.Tab + kb.Tab + kb.Tab + "Quenby Labs" + kb.Enter + "d")
	got := p.download("#download")

	wren, quenby := claim.mention("Wren Calloway", "witness"), claim.mention("Quenby Labs", "organization")
	negated := claimResult().Relations[1]
	negated.Confidence = 0
	equal(t, "relations", got[0].Relations, []record.Relation{
		{Subject: wren, Predicate: "works_for", Object: quenby},
		{Subject: claim.mention("Dara Finch", ""), Predicate: "owns", Object: claim.mention("Quenby Labs", "")},
		negated,
	})
	equal(t, "events", got[1].Items, record.Items{Events: []record.Event{{
		Type: "sale", Trigger: new(sale.mention("sold", "")),
		Arguments: []record.Argument{{Role: "seller", Mention: sale.mention("Corvane Ltd", "")}, {Role: "buyer", Mention: sale.mention("Stannet", "")}},
	}}})
}

func TestLeavingAsksAndWorkComesBackWithoutStoringText(t *testing.T) {
	p := open(t, memoResult())
	correctMemo(p)
	p.press("d")
	stored := evaluate[string](p, "JSON.stringify(localStorage).toLowerCase()")
	for _, word := range []string{"memo", "kestrel", "lindmere", "brandt", "monday"} {
		equal(t, word+" is stored", strings.Contains(stored, word), false)
	}

	loaded := chromedp.Events(p.ctx, page.LoadEventFired)
	dialog, err := chromedp.Run(p.ctx, chromedp.WaitEvent(page.JavascriptDialogOpening, nil,
		chromedp.Evaluate[chromedp.Void]("setTimeout(() => location.reload(), 100)")))
	check(t, err)
	equal(t, "dialog", string(dialog.Type), "beforeunload")
	_, err = chromedp.Call(p.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	check(t, err)
	for _, err := range loaded {
		check(t, err)
		break
	}
	p.says("#notice", "restored")
	equal(t, "labels", p.download("#download")[0].Items, memoTruth().Items)

	p.press("?")
	p.click("[data-command=discard]")
	p.click("#question .primary")
	equal(t, "stored", evaluate[int](p, "localStorage.length"), 0)
	p.shows("#queue .accepted, #queue .rejected")
}

func TestTypedWordsFindAWholeWordAcrossALineBreak(t *testing.T) {
	const text source = "Old Tollandale lies past Old\r\nTolland today."
	p := open(t, text.record("a", record.Items{Entities: []record.Entity{}}))
	p.press("nold tolland" + kb.Tab + kb.Tab + kb.Tab + "place" + kb.Enter + "d")
	want := text.entity("Old\r\nTolland", "place", 0)
	want.Normalized = "Old Tolland"
	equal(t, "entities", p.download("#download")[0].Entities, []record.Entity{want})
}

func TestLabelsWithoutOffsetsAreShownAndKept(t *testing.T) {
	items := record.Items{Relations: []record.Relation{
		{Subject: record.Mention{Text: "Wren Calloway"}, Predicate: "works_for", Object: record.Mention{Text: "Quenby"}},
	}}
	p := open(t, claim.record("gold", items))
	p.shows(".unplaced .value", "Wren Calloway", "Quenby")
	p.press("g")
	p.says("#graph-facts", "2 nodes  ·  1 link")
	p.press("gd")
	equal(t, "labels", p.download("#download")[0].Items, items)
}
