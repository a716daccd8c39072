package document

import (
	"fmt"
	"strings"
	"testing"
)

// readAndSplit gives the number of windows in a file.
func readAndSplit(b *testing.B, name string) (windows int) {
	for d := range find(b, Options{}, name).Documents(b.Context()) {
		if d.Err != nil {
			b.Fatal(d.Err)
		}
		for range d.Windows() {
			windows++
		}
	}
	return windows
}

func benchmarkFile(b *testing.B, name, unit string, size int) {
	writeFiles(b, map[string]string{name: strings.Repeat(unit, size/len(unit))})
	b.SetBytes(int64(size))
	for b.Loop() {
		b.ReportMetric(float64(readAndSplit(b, name)), "windows")
	}
}

func BenchmarkText(b *testing.B) {
	for _, c := range [][2]string{
		{"prose", sampleProse},
		{"wrapped", wrap(sampleProse, 72) + "It was signed by both parties in Janu-\nary.\n"},
		{"chinese", "护士在诊所给林小禾服用药片，随后离开。"},
		{"endless", "and so on "},
	} {
		for _, megabytes := range []int{5, 50} {
			b.Run(fmt.Sprintf("%s/%dMB", c[0], megabytes), func(b *testing.B) { benchmarkFile(b, "a.txt", c[1], megabytes*1e6) })
		}
	}
}

func BenchmarkJSONL(b *testing.B) {
	line := fmt.Sprintf("{\"text\":%q}\n", sampleProse)
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) { benchmarkFile(b, "a.jsonl", line, count*len(line)) })
	}
}

func BenchmarkPDF(b *testing.B) {
	lines := strings.Split(wrap(strings.Repeat(sampleProse, 5), 90), "\n")
	pages := make([]string, 200)
	for i := range pages {
		pages[i] = textAt(72, 740, lines...)
	}
	mustReadPDF(b, buildPDF("", "", "")) // Starts the sandbox.
	writeFiles(b, map[string]string{"a.pdf": string(buildPDF("", "", pages...))})
	for b.Loop() {
		readAndSplit(b, "a.pdf")
	}
	b.ReportMetric(float64(b.N*len(pages))/b.Elapsed().Seconds(), "pages/s")
}
