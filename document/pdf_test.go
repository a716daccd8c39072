package document

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// buildPDF makes a letter-size page of each content stream. PDFium rebuilds the missing cross-reference table.
func buildPDF(pageExtra, trailerExtra string, pages ...string) []byte {
	var kids, objects strings.Builder
	for i, content := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", 10+2*i)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R %s>> endobj\n",
			10+2*i, 11+2*i, pageExtra)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 11+2*i, len(content), content)
	}
	value := textAt(0, 5, "Wren Calloway")
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
4 0 obj <</Type/XObject/Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</F 3 0 R>>>>/Length %d>> stream
%s
endstream endobj
%strailer <</Root 1 0 R %s>>
%%%%EOF`, len(pages), &kids, len(value), value, &objects, trailerExtra)
}

// textAt draws lines downwards from x, y.
func textAt(x, y int, lines ...string) string {
	var content strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&content, "BT /F 10 Tf %d %d Td (%s) Tj ET\n", x, y-12*i, line)
	}
	return content.String()
}

func mustReadPDF(t testing.TB, file []byte) *Document {
	t.Helper()
	d, err := readPDF(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestPDFReadingOrder(t *testing.T) {
	left := []string{"The patient was treated for hyper-", "tension at the clinic in the spring and", "was then referred to Harrow Vale"}
	right := []string{"Hospital for tests that lasted a week", "and showed nothing of any concern", "to those who had ordered them."}
	var columns, table string
	for i, cells := range [][2]string{{"Drug", "Dose"}, {"Tavex", "5 mg"}, {"Velorin", "10 mg"}} {
		columns += textAt(72, 700-12*i, left[i]) + textAt(250, 700-12*i, right[i])
		table += textAt(72, 700-12*i, cells[0]) + textAt(250, 700-12*i, cells[1])
	}
	const prose = "The patient was treated for hypertension at the clinic in the spring and was then referred to " +
		"Harrow Vale Hospital for tests that lasted a week and showed nothing of any concern to those who had ordered them."
	caption := textAt(72, 700, "HARROW VALE", "HOLDINGS LIMITED,", "Plaintiff and payer") + textAt(300, 700, "ORDER GRANTING", "THE APPLICATION", "AND COSTS")
	for name, c := range map[string][2]string{
		"columns drawn row by row": {columns, prose},
		"turned on its side":       {"0 1 -1 0 792 0 cm " + columns, prose},
		"table":                    {table, "Drug Dose¶Tavex 5 mg¶Velorin 10 mg"},
		"caption":                  {caption, "HARROW VALE HOLDINGS LIMITED,¶Plaintiff and payer¶ORDER GRANTING THE APPLICATION AND COSTS"},
	} {
		if got := strings.Join(windowTexts(mustReadPDF(t, buildPDF("", "", c[0])).Text), "¶"); got != c[1] {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPDFPleading(t *testing.T) {
	var lineNumbers strings.Builder
	for n := range 28 {
		lineNumbers.WriteString(textAt(50, 720-24*n, fmt.Sprint(n+1)))
	}
	var pages []string
	for i, body := range []string{"The court has read the papers filed by Harrow Vale", "Holdings and finds for Olu Brandt on all counts.", "So ordered."} {
		content := textAt(100, 770, fmt.Sprintf("Orlen v. Padwick Page %d of 3 ID %d", i+1, i+365)) + textAt(300, 30, fmt.Sprint(i+1))
		pages = append(pages, content+lineNumbers.String()+textAt(80, 720, body))
	}
	d := mustReadPDF(t, buildPDF("", "", pages...))
	const want = "The court has read the papers filed by Harrow Vale Holdings and finds for Olu Brandt on all counts.¶" +
		"So ordered.¶Orlen v. Padwick Page 1 of 3 ID 365¶1"
	if got := strings.Join(windowTexts(d.Text), "¶"); got != want || d.Problems != nil {
		t.Fatalf("got %q, %q", got, d.Problems)
	}
	for value, page := range map[string]int{"Harrow Vale Holdings": 1, "Olu Brandt": 2, "ordered": 3, "Padwick": 1} {
		if got := mentionsOf(d, value)[0].Page; got != page {
			t.Errorf("%s is on page %d", value, got)
		}
	}
}

func TestPDFScans(t *testing.T) {
	const image = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
	stamped := image + textAt(100, 770, "Case 1:20-cv-1 Document 4 Filed 01/05/20")
	recognised := image + textAt(72, 700, strings.Split(wrap(sampleProse, 80), "\n")...)
	d := mustReadPDF(t, buildPDF("", "", image, stamped, recognised, "", image))
	if len(d.Problems) != 1 || !strings.HasPrefix(d.Problems[0], "pages 1-2, 5: likely a scan") {
		t.Errorf("got %q", d.Problems)
	}
}

func TestPDFFormField(t *testing.T) {
	const field = "/Annots[<</Type/Annot/Subtype/Widget/FT/Tx/F 4/Rect[105 695 305 715]/AP<</N 4 0 R>>>>]"
	if d := mustReadPDF(t, buildPDF(field, "", textAt(72, 700, "Name:"))); len(mentionsOf(d, "Name: Wren Calloway")) != 1 {
		t.Errorf("got %q", d.Text)
	}
}

func TestPDFRefusals(t *testing.T) {
	key := strings.Repeat("k", 32)
	for want, file := range map[string][]byte{
		"encrypted": buildPDF("", "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O("+key+")/U("+key+")>>", ""),
		"damaged":   buildPDF("", "", "")[:40],
		"limit":     buildPDF("", "", make([]string, 20_001)...),
	} {
		if _, err := readPDF(t.Context(), file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzPDFLayout(f *testing.F) {
	f.Add(textAt(72, 700, "1", "2 a-", "b") + "0 1 -1 0 792 0 cm " + textAt(300, 700, "c"))
	f.Fuzz(func(t *testing.T, content string) {
		if d := mustReadPDF(t, buildPDF("", "", content, content)); !utf8.ValidString(d.Text) {
			t.Fatalf("got %q", d.Text)
		}
	})
}
