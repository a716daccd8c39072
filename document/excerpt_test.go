package document

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAnExcerptGivesItsWindowsMentions(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"Word", "word", " ", "  ", "\n", "\r\n", "\n\n", "-\n", "\u00ad\n", "\u00a0", ". ", "。", "林", "🩺", "\f", strings.Repeat("and so on ", 60),
	}), 1, 100)
	for seed := range 100 {
		d := New("", strings.Join(pieces.Example(seed), ""))
		for offset := seed % 7; seed%2 == 0 && offset < len(d.Text); offset += 90 {
			d.pages = append(d.pages, pageStart{offset, len(d.pages) + 1})
		}
		for window := range d.Windows() {
			var arrived Excerpt
			if sent, err := json.Marshal(window.Excerpt()); err != nil || json.Unmarshal(sent, &arrived) != nil {
				t.Fatal(err)
			}
			copied := arrived.Window()
			for i, r := range window.Text {
				for _, span := range [][2]int{{i, i + utf8.RuneLen(r)}, {0, i + utf8.RuneLen(r)}, {i, len(window.Text)}} {
					got, want := copied.Mention(span[0], span[1]), window.Mention(span[0], span[1])
					if !reflect.DeepEqual(got, want) || copied.Owns(span[0], span[1]) != window.Owns(span[0], span[1]) {
						t.Fatalf("seed %d, bytes %v of %q: got %+v, want %+v", seed, span, window.Text, got, want)
					}
				}
			}
		}
	}
}
