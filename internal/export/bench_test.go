//go:build unix

package export

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"chatie-local/record"
)

// BenchmarkMillionMentions times the whole of an export, from reading the results to closing the
// output. Peak memory is the process's, so give each format its own run to see its own peak.
func BenchmarkMillionMentions(b *testing.B) {
	const documents, sentences = 10_000, 50
	results := filepath.Join(b.TempDir(), "results.jsonl")
	file, err := os.Create(results)
	must(b, err)
	defer file.Close()
	buffer := bufio.NewWriter(file)
	for i := range documents {
		must(b, record.Write(buffer, inventedDocument(i, sentences)))
	}
	must(b, buffer.Flush())
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			before, _ := usage(b)
			for b.Loop() {
				_, err := file.Seek(0, 0)
				must(b, err)
				_, err = Write(format, filepath.Join(b.TempDir(), "out"), nil, record.Read(results, file), Options{})
				must(b, err)
			}
			after, peakMB := usage(b)
			b.ReportMetric((after-before).Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(peakMB, "peak-MB")
		})
	}
}

func usage(b *testing.B) (cpu time.Duration, peakMB float64) {
	var used syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	peakMB = float64(used.Maxrss) / 1e6
	if runtime.GOOS != "darwin" { // Elsewhere the unit is KiB.
		peakMB *= 1024
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), peakMB
}

// inventedDocument has two entities to a sentence and a relation in every other. Over 10,000
// documents, 250,000 people appear twice each, and 50,000 firms ten times each.
func inventedDocument(number, sentences int) *record.Record {
	r := &record.Record{ID: fmt.Sprintf("matters/%d.txt", number), Status: record.OK}
	var text strings.Builder
	add := func(name, label, following string) record.Mention {
		m := record.Mention{Text: name, Type: label, Page: 1, Offsets: &record.Offsets{Start: text.Len(), End: text.Len() + len(name)}}
		text.WriteString(name + following)
		r.Entities = append(r.Entities, record.Entity{Mention: m, Confidence: 0.93})
		return m
	}
	for i := range sentences {
		n := number*sentences + i
		person := add(inventedWord(n%500)+" "+inventedWord(1000+n%250_000/500), "person", " has since the spring (and before) advised ")
		firm := add(inventedWord(2000+n*7%50_000)+" Holdings Ltd", "organization", ", which leases the mill. ")
		if i%2 == 0 {
			r.Relations = append(r.Relations, record.Relation{Subject: person, Predicate: "advises", Object: firm, Page: 1, Confidence: 0.88})
		}
	}
	r.Text = text.String()
	return r
}

func inventedWord(n int) string {
	word := []byte("Ka")
	for ; n > 0; n /= 20 {
		word = append(word, "bcdfghjklmnpqrstvwxz"[n%20], 'o')
	}
	return string(word)
}
