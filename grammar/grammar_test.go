package grammar_test

import (
	"slices"
	"strings"
	"testing"

	"chatie-local/grammar"
	"chatie-local/internal/scripted"
)

var vocabulary = scripted.NewChat("party", `["`, `."]`).Vocabulary

// follow feeds text one byte at a time, and returns nil if the shape refuses it.
func follow(shape grammar.Shape, text string) *grammar.Matcher {
	matcher := grammar.NewMatcher(vocabulary, shape)
	for i := range len(text) {
		token := vocabulary.Prefixes(text[i : i+1])[0]
		if !matcher.Allows(token) {
			return nil
		}
		matcher.Accept(token)
	}
	return matcher
}

func TestShapesAcceptAndRefuse(t *testing.T) {
	span := grammar.Span(grammar.NewSource(`Tolland's "big" D:\new at Tollandale, 给林小禾Velorin片 Ine`+"\u0300s ❤\uFE0F ", "Earlier text"))
	for _, test := range []struct {
		shape            grammar.Shape
		accepts, refuses []string
	}{
		{span, []string{`"Tolland"`, `"\"big\""`, `"D:\\new"`, `"小禾"`, `"Velorin"`, "\"Ine\u0300s\"", "\"❤\uFE0F\"", `"Earlier text"`, `"earlier"`},
			[]string{`""`, `"Toll"`, `"tollandale"`, `"andale"`, `"Tolland's "`, `" at"`, `"D:\new"`, `"Velo"`, `"Ine"`, `"❤"`, "\"❤\uFE0F Earlier\"", "\"\xe7\xbb\""}},
		{grammar.Choice("party", "party-in-interest", `dose "max"`, `in\out`, "💊"),
			[]string{`"party"`, `"party-in-interest"`, `"dose \"max\""`, `"in\\out"`, `"💊"`}, []string{`"part"`, `"party-"`, `"dose "`}},
		{grammar.Word(5), []string{`"a"`, `"is_in"`}, []string{`""`, `"_a"`, `"longer"`, `"Is"`}},
		{grammar.List(grammar.Choice("a", "b", "c"), 2), []string{`[]`, `["a","b"]`}, []string{`["a",]`, `["a","b","c"]`, `[ ]`}},
		{grammar.List(grammar.Choice("a", "b"), 9), []string{`["a","a"]`}, []string{`["a","a","b"]`}},
		{grammar.List(grammar.Span(grammar.NewSource("a b a")), 9), []string{`["a","a","b"]`}, []string{`["a","a","a","b"]`, `["b","b","a"]`}},
		{grammar.List(grammar.Object(grammar.Field{Key: "k", Shape: grammar.List(grammar.Choice("a", "b"), 9)}), 9),
			[]string{`[{"k":["a"]},{"k":["b"]},{"k":[]},{"k":["a","b"]}]`}, []string{`[{"k":["a"]},{"k":["a"]},{"k":[]}]`, `[{}]`}},
	} {
		for _, text := range slices.Concat(test.accepts, test.refuses) {
			matcher := follow(test.shape, text)
			if got := matcher != nil && matcher.Done(); got != slices.Contains(test.accepts, text) {
				t.Errorf("%s: accepted is %v", text, got)
			}
		}
	}
}

func TestALimitIsReported(t *testing.T) {
	list := grammar.List(grammar.Choice("a", "b"), 2)
	if follow(list, `["a"]`).CutShort() || !follow(list, `["a","b"]`).CutShort() {
		t.Error("only the full list was cut short")
	}
}

func TestForcedStopsWhereALongerTokenCouldCross(t *testing.T) {
	spans := grammar.List(grammar.Span(grammar.NewSource("Kestrel Inc. won")), 9)
	for _, test := range []struct {
		shape         grammar.Shape
		written, want string
	}{
		{spans, ``, ``},          // `["` is one token.
		{spans, `["Ke`, `strel`}, // The word must be finished.
		{spans, `["Kestrel I`, `nc`},
		{grammar.Choice("party"), ``, `"party"`},
		{grammar.Span(grammar.NewSource("林")), "\"\xe6", ""}, // A tokenizer cannot read half a character.
	} {
		tokens, err := follow(test.shape, test.written).Forced()
		var got strings.Builder
		for _, token := range tokens {
			got.WriteString(vocabulary.Piece(token))
		}
		if err != nil || got.String() != test.want {
			t.Errorf("after %q, forced %q, %v; want %q", test.written, got.String(), err, test.want)
		}
	}
}

func TestFindTakesWholeWordsOnly(t *testing.T) {
	got := grammar.NewSource("Mr Tolland left Tolland for Tollandale.", "Tolland").Find("Tolland")
	if want := []grammar.Place{{Start: 3, End: 10}, {Start: 16, End: 23}, {Text: 1, End: 7}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
