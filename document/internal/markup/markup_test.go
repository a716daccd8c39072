package markup

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func buildDOCX(t testing.TB, body string) []byte {
	t.Helper()
	const part = `<root xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">%s</root>`
	const link = `<Relationship Type="x/%s" Target="%s"/>`
	var file bytes.Buffer
	zipped := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels": "<R>" + fmt.Sprintf(link, "officeDocument", "/word/main.xml") + "</R>",
		"word/_rels/main.xml.rels": "<R>" + fmt.Sprintf(link, "header", "top.xml") + fmt.Sprintf(link, "header", "top.xml") +
			fmt.Sprintf(link, "footnotes", "notes.xml") + "</R>",
		"word/main.xml":  fmt.Sprintf(part, body),
		"word/top.xml":   fmt.Sprintf(part, paragraph("Header")),
		"word/notes.xml": fmt.Sprintf(part, paragraph("Note")),
	} {
		w, err := zipped.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, content)
	}
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func paragraph(text string) string { return "<p><r><t>" + text + "</t></r></p>" }

func tableRow(cells ...string) string {
	return "<tr><tc>" + strings.Join(cells, "</tc><tc>") + "</tc></tr>"
}

var wordCases = map[string]string{
	`<p><r><t>5×10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>9</t></r><r><t>/L, 2</t></r></p>`:                                                  "5×10⁹/L, 2",
	`<p><pPr><rPr><vertAlign val="superscript"/></rPr></pPr><r><rPr><rPrChange><rPr><vertAlign val="superscript"/></rPr></rPrChange></rPr><t>9</t></r></p>`: "9",
	`<p><sSup><e><r><t>10</t></r></e><sup><r><t>3</t></r></sup></sSup><r><t>=1000</t></r></p>`:                                                              "10³=1000",
	`<p><r><rPr><strike/></rPr><t>30</t></r><r><rPr><strike val="0"/></rPr><t>6</t></r><r><t>0</t></r></p>`:                                                 "30 60",
	`<p><t>shall </t><del><delText>not </delText></del><moveFrom><t>x</t></moveFrom><ins><t>pay</t></ins><moveTo><t>.</t></moveTo></p>`:                     "shall pay.",
	`<p><pPr><tabs><tab/></tabs><rPr><del/></rPr></pPr><t>one </t></p>` + paragraph("line"):                                                                 "one line",
	`<p><t>5 </t><sym font="Symbol" char="F06D"/><t>g</t><instrText>PAGE</instrText><tab/><t>b</t></p>`:                                                     "5 μg\tb",
	`<p><t>a</t><Choice><txbxContent>` + paragraph("box") + `</txbxContent></Choice><Fallback><t>box</t></Fallback><t>b</t></p>`:                            "ab\n\nbox",
	`<p><ffData><checkBox><default val="0"/><checked/></checkBox></ffData>` +
		`<ffData><ddList><result val="1"/><listEntry val="No"/><listEntry val="Yes"/></ddList></ffData></p>`: "☒Yes",
	"<tbl>" + tableRow(paragraph("a")+paragraph("b"), "", paragraph("c")) + tableRow(paragraph("d"), paragraph("e")) + "</tbl>": "a b | | c\nd | e",
}

func TestDOCX(t *testing.T) {
	for body, want := range wordCases {
		if got, problems, err := DOCX(buildDOCX(t, body)); got != want+"\n\nNote\n\nHeader" || problems != nil || err != nil {
			t.Errorf("want %q, got %q, %q, %v", want, got, problems, err)
		}
	}
	for body, want := range map[string]string{
		"<altChunk/>": "embedded", "<p><r><blip/></r></p>": "scan", paragraph("a") + "<chart/>": "chart", paragraph("a") + "<relIds/>": "SmartArt",
	} {
		if _, problems, _ := DOCX(buildDOCX(t, body)); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%s gave %q", body, problems)
		}
	}
}

func TestHTMLKeepsNumbersApart(t *testing.T) {
	for page, want := range map[string]string{
		"<del>30</del><ins>60</ins> days": "60 days", "<s>30</s>60 days": "30 60 days", "5×10<sup>9</sup>/L": "5×10⁹/L",
		"$500<sup><a>1</a></sup> on the 1<sup>st</sup>": "$500¹ on the 1st", "CO<sub>2</sub>": "CO2",
	} {
		if got, err := HTML(page); got != want || err != nil {
			t.Errorf("want %q, got %q, %v", want, got, err)
		}
	}
}

func TestDOCXRefusals(t *testing.T) {
	var huge bytes.Buffer
	zipped := zip.NewWriter(&huge)
	_, err := zipped.CreateRaw(&zip.FileHeader{Name: "_rels/.rels", UncompressedSize64: maxUnzippedBytes + 1})
	if err := errors.Join(err, zipped.Close()); err != nil {
		t.Fatal(err)
	}
	for want, file := range map[error][]byte{
		errTooDeep:  buildDOCX(t, strings.Repeat("<del>", maxWordDepth)),
		errNotDOCX:  buildDOCX(t, "<p>"),
		errUnzipped: huge.Bytes(),
	} {
		if _, _, err := DOCX(file); !errors.Is(err, want) {
			t.Errorf("want %v, got %v", want, err)
		}
	}
}

func TestHTML(t *testing.T) {
	const page = `<title>Visit</title><style>p{}</style><p>BP < 120 and
		<a href="x">a &gt; 3</a><br> next<script>no()</script><table><tr><td>Aspirin<td>81<tr><td>K<td>4.1</table><ul><li>one<li>two`
	const want = "Visit\n\nBP < 120 and a > 3\nnext\n\nAspirin | 81\nK | 4.1\n\none\n\ntwo"
	if got, err := HTML(page); got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := HTML(strings.Repeat("<div>", 513)); err == nil {
		t.Error("nesting past the limit was read")
	}
}

func FuzzDOCX(f *testing.F) {
	for body := range wordCases {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if text, _, _ := DOCX(buildDOCX(t, body)); !utf8.ValidString(text) {
			t.Fatalf("got %q", text)
		}
	})
}
