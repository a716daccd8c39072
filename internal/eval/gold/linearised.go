package gold

import (
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

// aligner is the Model of REBEL's records, whose labels a program made by aligning Wikipedia with Wikidata.
const aligner = "REBEL"

var (
	sequenceMarks = strings.NewReplacer("<s>", "", "</s>", "", "<pad>", "")
	// REBEL puts spaces around these marks in its texts, but not in its triplets. Left in, they would end a sentence at "St . Ives".
	marks       = regexp.MustCompile(`[\[\].,!?()]`)
	spacedMarks = regexp.MustCompile(` ([\].,!?)])|([\[(]) `)
)

// readLinearised reads "<triplet> subject <subj> object <obj> relation", where further "<subj> object <obj> relation" share the subject.
func readLinearised(object gjson.Result) (record.Record, error) {
	r := withRelations(object.Get("id"), object.Get("[context,text].0").String())
	r.Model = aligner
	errForm := errors.New(`"triplets" is not of the form "<triplet> subject <subj> object <obj> relation"`)
	groups := strings.Split(sequenceMarks.Replace(object.Get("triplets").String()), "<triplet>")
	if strings.TrimSpace(groups[0]) != "" {
		return r, errForm
	}
	mention := func(value string) record.Mention {
		value = strings.TrimSpace(value)
		if spaced := strings.Join(strings.Fields(marks.ReplaceAllString(value, " $0 ")), " "); spaced != "" {
			r.Text = strings.ReplaceAll(r.Text, spaced, value)
		}
		return record.Mention{Text: value}
	}
	for _, group := range groups[1:] {
		parts := strings.Split(group, "<subj>")
		if len(parts) < 2 {
			return r, errForm
		}
		for _, part := range parts[1:] {
			value, predicate, found := strings.Cut(part, "<obj>")
			if !found || strings.Contains(predicate, "<obj>") {
				return r, errForm
			}
			r.Relations = append(r.Relations, record.Relation{Subject: mention(parts[0]), Predicate: strings.TrimSpace(predicate), Object: mention(value)})
		}
	}
	r.Text = strings.TrimSpace(spacedMarks.ReplaceAllString(r.Text, "$1$2"))
	return r, nil
}
