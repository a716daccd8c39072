package review_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"chatie-local/internal/review"
	"chatie-local/record"
)

func TestRecordsThatCannotBeShownAreRefused(t *testing.T) {
	shifted := memoResult()
	shifted.Candidates.Entities[0].Start++
	for want, records := range map[string][]record.Record{
		"no record":                                 nil,
		`two records have the id "memo.txt"`:        {memoResult(), memoResult()},
		`record "memo.txt": candidates.entities[0]`: {shifted},
		"over 256 MiB":                              {{Text: strings.Repeat("a", 256<<20+1)}},
	} {
		var page bytes.Buffer
		err := review.Write(&page, records, nil)
		if err == nil || !strings.Contains(err.Error(), want) || page.Len() > 0 {
			t.Errorf("got %v and %d bytes, want only an error with %q", err, page.Len(), want)
		}
	}
}

// largeResults has 1,000 documents and 50,000 items: in each of 10 sentences, three entities and two relations.
func largeResults() []record.Record {
	records := make([]record.Record, 1000)
	for d := range records {
		var sentences []string
		var names [][3]string
		for s := range 10 {
			n := d*10 + s
			name := [3]string{fmt.Sprintf("Ada Renwick%dx", n), fmt.Sprintf("Kestrel%dx Bank", n%701), fmt.Sprintf("Lindmere%dx", n%53)}
			names = append(names, name)
			sentences = append(sentences, fmt.Sprintf("%s, acting under the agreement and with the consent of the board, joined %s. ",
				name[0], name[1]+" at its office in "+name[2]+" on the terms that the parties had settled in the month before"))
		}
		text := source(strings.Join(sentences, ""))
		var items record.Items
		for s, name := range names {
			confidence := float64(1+(d*7919+s*104729)%999) / 1000
			person, bank, town := text.entity(name[0], "person", confidence), text.entity(name[1], "organization", 1-confidence), text.entity(name[2], "location", 0.9)
			items.Entities = append(items.Entities, person, bank, town)
			items.Relations = append(items.Relations,
				record.Relation{Subject: person.Mention, Predicate: "works_for", Object: bank.Mention, Confidence: confidence},
				record.Relation{Subject: bank.Mention, Predicate: "based_in", Object: town.Mention, Confidence: 0.8})
		}
		records[d] = text.record(fmt.Sprintf("matter/%04d.txt", d), items)
	}
	return records
}

func BenchmarkWrite(b *testing.B) {
	records := largeResults()
	for b.Loop() {
		check(b, review.Write(io.Discard, records, nil))
	}
}

// BenchmarkPage times the browser up to the next painted frame. cpu-ms/op is its rendering process's CPU time.
func BenchmarkPage(b *testing.B) {
	records := largeResults()
	openPage := func(p *tab) {
		p.do(chromedp.Navigate(p.url))
		p.shows("#queue-count", "50,000 open")
	}
	for _, step := range []struct {
		name            string
		prepare, action func(*tab)
	}{
		{"open", func(*tab) {}, openPage},
		{"accept", openPage, func(p *tab) { p.press("a") }},
		{"graph", openPage, func(p *tab) { p.press("g") }},
	} {
		b.Run(step.name, func(b *testing.B) {
			seconds := 0.0
			for range b.N {
				b.StopTimer()
				p := blankTab(b, records)
				step.prepare(p)
				before := cpuSeconds(p)
				b.StartTimer()
				step.action(p)
				seconds += cpuSeconds(p) - before
			}
			b.ReportMetric(1000*seconds/float64(b.N), "cpu-ms/op")
		})
	}
}

// cpuSeconds waits for a frame, and reads the CPU time of the tab's process.
func cpuSeconds(p *tab) float64 {
	evaluate[any](p, "new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))")
	_, err := chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{})
	check(p, err)
	result, err := chromedp.Call(p.ctx, performance.GetMetrics, struct{}{})
	check(p, err)
	for _, metric := range result.Metrics {
		if metric.Name == "ProcessTime" {
			return metric.Value
		}
	}
	p.Fatal("Chromium reports no ProcessTime")
	return 0
}
