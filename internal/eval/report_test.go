package eval

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"chatie-local/record"
)

func written(t *testing.T, write func(io.Writer, []Result) error, results ...Result) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, results); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestHTMLKeepsTextAsTextAndLoadsNothing(t *testing.T) {
	const markup = `"><script src="x"></script>`
	gold := withEntities(entity("Heron", markup, 0))
	predicted := withEntities(entity("Heron", markup, 0.8), record.Entity{Mention: record.Mention{Text: markup, Type: "x"}, Confidence: 0.4})
	r := mustScore(t, record.NER, gold, predicted, Options{})
	r.Name = markup
	page := written(t, WriteHTML, r, mustScore(t, record.NER, gold, gold, Options{}))
	if found := regexp.MustCompile(`<script|src="|url\(|https?:|ZgotmplZ|NaN`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
	equal(t, "plots", strings.Count(page, "<svg"), 3)
	for _, want := range []string{"&lt;/script&gt; [x]", "threshold 0.80: precision 100.0", "<strong>66.7</strong>", "<strong>100.0</strong>"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestTableAlignsWideLabelsAndSendsNoControlCodes(t *testing.T) {
	gold := withEntities(entity("Heron", "组织机构", 0), entity("Ada", "per\x1b[2J", 0))
	text := written(t, WriteTable, mustScore(t, record.NER, gold, gold, Options{}))
	equal(t, "escape", strings.Contains(text, "\x1b"), false)
	_, byType, _ := strings.Cut(text, "By type\n")
	lines := strings.Split(byType, "\n")
	for _, line := range lines[1:3] {
		equal(t, line, uniseg.StringWidth(line), uniseg.StringWidth(lines[0]))
	}
}

func TestJSONReadsBack(t *testing.T) {
	r := mustScore(t, record.NER, copies(3), copies(2), Options{})
	var back []Result
	if err := json.Unmarshal([]byte(written(t, WriteJSON, r)), &back); err != nil {
		t.Fatal(err)
	}
	equal(t, "results", back, []Result{r})
}
