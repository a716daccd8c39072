package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"chatie-local/record"
)

func windowTexts(text string) []string {
	var texts []string
	for w := range New("", text).Windows() {
		texts = append(texts, w.Text)
	}
	return texts
}

// mentionsOf gives every owned occurrence of value.
func mentionsOf(d *Document, value string) []record.Mention {
	var found []record.Mention
	for w := range d.Windows() {
		if i := strings.Index(w.Text, value); i >= 0 && w.Owns(i, i+len(value)) {
			found = append(found, w.Mention(i, i+len(value)))
		}
	}
	return found
}

func TestSentences(t *testing.T) {
	// Each is split at ¶, which stands for a space.
	for _, marked := range []string{
		"In Orlen Corp. v. Padwick et al. (No. 14-77), Dr. Imbe prescribed 0.5 mg b.i.d. with vitamin D.¶Padwick recovered.",
		"John D. Padwick sued Orlen Inc.¶The court agreed.¶See 12 Cal. App. 4th 55, 57. Id. at 58.",
		"Gave 81 mg.¶pH was 7.3.¶Take it b.i.d.¶Pt. agrees.",
		"He said .¶Then , U.S. troops left .¶\" We are done . \"¶Nobody came .",
		"1. Governing Law. Ohio law applies.¶2. Either party may end it.",
		"Is it so?¶\"Stop!\" she said.¶(It was late.)¶They went . . . home.",
		"Table 2. Doses by weight.¶It costs $3.50 at example.com.¶Velorin is cheaper.",
		"Duties include the following items: ¶• filing papers¶• paying fees",
	} {
		want := strings.Split(strings.ReplaceAll(marked, " ¶", "¶"), "¶")
		if got := windowTexts(strings.ReplaceAll(marked, "¶", " ")); !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "",
		" \n\t\u00a0\r\n":       "",
		"-----\n\n* * *\n\n...": "",
		"他走了。“真的吗？”她问。好！":                                     "他走了。¶“真的吗？”她问。¶好！",
		"护士在诊所给林小\n禾服用药片。":                                    "护士在诊所给林小禾服用药片。",
		"1.\n\nThe buyer pays.":                               "1. The buyer pays.",
		"# Visit\nAda came.":                                  "# Visit¶Ada came.",
		"- aspirin\n- warfarin.":                              "- aspirin¶- warfarin.",
		"Allergies: none\nSmoker: no\nPlan: rest at home.":    "Allergies: none¶Smoker: no¶Plan: rest at home.",
		"aspirin 81 mg daily\nmetoprolol 25 mg bid\nno fever": "aspirin 81 mg daily¶metoprolol 25 mg bid¶no fever",
		"Drug | Dose\nTavex | 5 mg\nVelorin | 10 mg.":         "Drug | Dose¶Tavex | 5 mg¶Velorin | 10 mg.",
		"She was treated for years for hyper-\ntension under a strict and long non-\ncompete clause that was signed 2020-\n01-05.": "She was treated for years for hypertension under a strict and long non-compete clause that was signed 2020-01-05.",
	} {
		if got := strings.Join(windowTexts(text), "¶"); got != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

const sampleProse = `SUPPLY AGREEMENT

1. Parties. Harrow Vale Holdings Inc. of Leeds agrees to supply Quenby Labs with such quantities of Velorin as Dr. Imbe may order from time to time. Neither party may assign this agreement without the written consent of the other, which shall not be withheld.

2. Price. The price is set out in Exhibit A. Olu Brandt will review it each year with the Marchetti Underwriting Syndicate and will report any change to both parties within thirty days of the review.
(a) Invoices are payable within sixty days of the date on which they are received by the buyer at its registered office.
(b) Late sums bear interest at the rate that the parties have agreed in the schedule to this agreement.
`

func wrap(text string, width int) string {
	var out strings.Builder
	for paragraph := range strings.Lines(text) {
		column := 0
		for word := range strings.FieldsSeq(paragraph) {
			size := utf8.RuneCountInString(word)
			if column > 0 && column+1+size > width {
				out.WriteString("\n")
				column = 0
			} else if column > 0 {
				out.WriteString(" ")
				column++
			}
			out.WriteString(word)
			column += size
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestCopiesGiveTheSameWindows(t *testing.T) {
	want := windowTexts(sampleProse)
	if len(want) != 7 {
		t.Fatalf("the clean copy gave %q", want)
	}
	for width := 40; width <= 100; width++ {
		for _, lineEnd := range []string{"\n", "\r\n", "\r", "\n\n"} {
			text := strings.NewReplacer("\n", lineEnd).Replace(wrap(sampleProse, width))
			if got := windowTexts(text); !slices.Equal(got, want) {
				t.Fatalf("width %d, line end %q: %q", width, lineEnd, got)
			}
		}
	}
	if got := windowTexts(strings.ReplaceAll(sampleProse, " ", "  ")); !slices.Equal(got, want) {
		t.Errorf("with doubled spaces: %q", got)
	}
}

func TestMentionOffsets(t *testing.T) {
	const emoji = "🩺\u2764\uFE0F Ine\u0300s Varlow joined Quenby Labs."
	endless := strings.Repeat("and so on ", 5000) + "signed by Wren Calloway"
	for _, c := range []struct {
		text, value, normalized string
		start, end              int
	}{
		{emoji, "Ine\u0300s Varlow", "", 4, 16},
		{emoji, "Quenby Labs", "", 24, 35},
		{"Lessor:\r\nHarrow Vale\r\nHoldings signs.", "Harrow Vale Holdings", "Harrow Vale Holdings", 9, 30},
		{"好。护士在𠮷川诊所给药。", "𠮷川诊所", "", 5, 9},
		{endless, "Wren Calloway", "", 50010, 50023},
	} {
		found := mentionsOf(New("", c.text), c.value)
		if len(found) != 1 || *found[0].Offsets != (record.Offsets{Start: c.start, End: c.end}) || found[0].Normalized != c.normalized {
			t.Errorf("%q: got %+v", c.value, found)
		}
	}
}

func TestNoNameIsCutOrRepeated(t *testing.T) {
	const name = "Marchetti Underwriting Syndicate"
	for _, filler := range []string{"and so on ", "等", "x"} {
		runes := []rune(strings.Repeat(filler, 2000))
		for n := 200; n < 2000; n++ {
			d := New("", string(runes[:n])+" "+name+" paid Olu Brandt "+string(runes[:400]))
			if found := mentionsOf(d, name); len(found) != 1 || found[0].Start != n+1 {
				t.Fatalf("after %d of %q: %+v", n, filler, found)
			}
			for w := range d.Windows() {
				if strings.HasPrefix(w.Text, "Underwriting") && w.Owns(0, 12) ||
					strings.HasSuffix(w.Text, "Underwriting") && w.Owns(0, len(w.Text)) {
					t.Fatalf("after %d of %q: a span at a cut edge is owned", n, filler)
				}
			}
		}
	}
}

func TestStartsParagraph(t *testing.T) {
	var got []bool
	for w := range New("", "One came. Two left.\n\n- red\n- blue\n").Windows() {
		got = append(got, w.StartsParagraph)
	}
	if !slices.Equal(got, []bool{true, false, true, false}) {
		t.Errorf("got %v", got)
	}
}

func TestRunningLinesBetweenFormFeeds(t *testing.T) {
	var text strings.Builder
	for page, name := range []string{"Ash", "Birch", "Cedar"} {
		fmt.Fprintf(&text, "Orlen v. Padwick, page %d\n\nHoldings paid %s.\nThen %s wrote to Harrow\n\f", page+1, name, name)
	}
	d := New("", text.String())
	if names, headers := mentionsOf(d, "Harrow Holdings"), mentionsOf(d, "Padwick"); len(names) != 2 || len(headers) != 1 {
		t.Errorf("got %q", windowTexts(d.Text))
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{"": "en", "Ada met 林小禾 in Leeds today.": "en", "护士服用Velorin片。": "zh"} {
		if got := Language(text); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

// checkWindows holds for any text: each letter is owned exactly once, and maps to its place and back.
func checkWindows(t *testing.T, d *Document) {
	t.Helper()
	runes := []rune(d.Text)
	owners := make([]int, len(runes))
	for w := range d.Windows() {
		if w.Text != strings.Join(strings.Fields(w.Text), " ") || len(w.Text) > maxWindow || !utf8.ValidString(w.Text) {
			t.Fatalf("untidy window %q", w.Text)
		}
		for i, r := range w.Text {
			next := i + utf8.RuneLen(r)
			if !unicode.IsLetter(r) || !w.Owns(i, next) {
				continue
			}
			m := w.Mention(i, next)
			if start, end, ok := w.Locate(*m.Offsets); m.Text != string(r) || runes[m.Start] != r || !ok || start != i || end != next {
				t.Fatalf("%q at %d of %q maps to %+v and back to %d-%d", r, i, w.Text, m, start, end)
			}
			owners[m.Start]++
		}
		whole := w.Mention(0, len(w.Text))
		if _, _, ok := w.Locate(record.Offsets{Start: whole.Start, End: whole.End + 1}); ok {
			t.Fatalf("%q locates a span that ends outside it", w.Text)
		}
	}
	for i, r := range runes {
		if unicode.IsLetter(r) && owners[i] != 1 && (owners[i] > 1 || !strings.Contains(d.Text, "\f")) {
			t.Fatalf("letter %d has %d owners in %q", i, owners[i], d.Text)
		}
	}
}

func TestWindowsCoverAnyText(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"Word", "word", " ", "  ", "\n", "\r\n", "\n\n", "-\n", "\u00ad\n", "\u00a0", ". ", "。", "林", "🩺", "(", ")", `"`, "1.", "•", ":", " | ",
		strings.Repeat("and so on ", 30),
	}), 1, 200)
	for seed := range 300 {
		checkWindows(t, New("", strings.Join(pieces.Example(seed), "")))
	}
}

func FuzzWindows(f *testing.F) {
	f.Add(wrap(sampleProse, 50))
	f.Add(strings.Repeat("等等，", 200))
	f.Add("A 1\nhy\u00ad\r\nphen\u00a0 (a) “x.” 。\fA 2\nb -\n• c")
	f.Fuzz(func(t *testing.T, text string) { checkWindows(t, New("", text)) })
}
