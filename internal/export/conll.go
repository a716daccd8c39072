package export

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

	"chatie-local/document"
	"chatie-local/record"
)

func writeCoNLL(w io.Writer, j *job) error {
	return j.each(func(r *record.Record) error {
		j.losses.add("relations", len(r.Relations))
		j.losses.add(lostEvents, len(r.Events))
		_, err := io.WriteString(w, "-DOCSTART- O\n\n"+taggedTokens(r, j.losses))
		return err
	})
}

func taggedTokens(r *record.Record, losses Losses) string {
	text := []rune(r.Text)
	owners := flatEntities(r.Entities, text, losses)
	wordEnds, sentenceStarts := boundaries(r.Text, len(text))
	var out strings.Builder
	var previous *record.Entity
	pendingBreak := false
	for start := 0; start < len(text); {
		pendingBreak = pendingBreak || sentenceStarts[start] && out.Len() > 0
		if separates(text[start]) {
			start++
			continue
		}
		owner, end := owners[start], start+1
		for end < len(text) && !wordEnds[end] && owners[end] == owner && !separates(text[end]) {
			end++
		}
		continues := owner != nil && owner == previous
		if pendingBreak && !continues {
			out.WriteByte('\n')
		}
		out.WriteString(string(text[start:end]) + " " + bioTag(owner, continues) + "\n")
		start, previous, pendingBreak = end, owner, false
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	return out.String()
}

func separates(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r)
}

func bioTag(owner *record.Entity, continues bool) string {
	if owner == nil {
		return "O"
	}
	label := strings.Join(strings.FieldsFunc(cmp.Or(owner.Type, untypedLabel), separates), "_")
	if continues {
		return "I-" + label
	}
	return "B-" + label
}

// flatEntities gives each code point at most one entity. The longest wins, then the most confident.
func flatEntities(entities []record.Entity, text []rune, losses Losses) []*record.Entity {
	usable := slices.DeleteFunc(slices.Clone(entities), func(e record.Entity) bool {
		return !placed(e.Mention, len(text)) || strings.TrimFunc(e.Text, separates) == ""
	})
	losses.add(lostUnplaced, len(entities)-len(usable))
	slices.SortStableFunc(usable, func(a, b record.Entity) int {
		return cmp.Or((b.End-b.Start)-(a.End-a.Start), cmp.Compare(b.Confidence, a.Confidence))
	})
	owners := make([]*record.Entity, len(text))
	for i, entity := range usable {
		// Earlier spans are no shorter, so one that overlaps this one holds an end of it.
		if owners[entity.Start] != nil || owners[entity.End-1] != nil {
			losses.add("entities that overlap another", 1)
			continue
		}
		losses.add(lostAttributes, len(entity.Attributes))
		for at := entity.Start; at < entity.End; at++ {
			owners[at] = &usable[i]
		}
	}
	return owners
}

// boundaries marks the code point offsets at which a word ends, and those at which a sentence starts.
func boundaries(text string, length int) (wordEnds, sentenceStarts []bool) {
	wordEnds, sentenceStarts = make([]bool, length+1), make([]bool, length+1)
	for at, tokens := 0, words.FromString(text); tokens.Next(); {
		at += utf8.RuneCountInString(tokens.Value())
		wordEnds[at] = true
	}
	for window := range document.New("", text).Windows() {
		_, first := utf8.DecodeRuneInString(window.Text)
		if window.Owns(0, first) { // The overlapping parts of a long sentence stay one sentence.
			sentenceStarts[window.Mention(0, first).Start] = true
		}
	}
	return wordEnds, sentenceStarts
}
