package gold

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

// placed is a mention that starts at a code point, or has no offsets if start is not a number.
func placed(text, start gjson.Result) record.Mention {
	m := record.Mention{Text: text.String()}
	if start.Type == gjson.Number {
		m.Offsets = &record.Offsets{Start: int(start.Int()), End: int(start.Int()) + utf8.RuneCountInString(m.Text)}
	}
	return m
}

func withRelations(id gjson.Result, text string) record.Record {
	return record.Record{ID: id.String(), Text: text, Items: record.Items{Relations: []record.Relation{}}}
}

// readDuIE takes an object's "@value" as the object and its other slots as qualifiers. In version 1 it is a string.
func readDuIE(object gjson.Result) (record.Record, error) {
	r := withRelations(object.Get("id"), object.Get("text").String())
	for _, spo := range object.Get("spo_list").Array() {
		relation := record.Relation{
			Subject:   record.Mention{Text: spo.Get("subject").String(), Type: spo.Get("subject_type").String()},
			Predicate: spo.Get("predicate").String(),
		}
		slots, types := spo.Get("object"), spo.Get("object_type")
		if !slots.IsObject() {
			relation.Object = record.Mention{Text: slots.String(), Type: types.String()}
		}
		for slot, text := range slots.Map() {
			mention := record.Mention{Text: text.String(), Type: types.Get(gjson.Escape(slot)).String()}
			switch {
			case slot == "@value":
				relation.Object = mention
			case mention.Text == "": // The slot is not filled.
			case relation.Qualifiers == nil:
				relation.Qualifiers = map[string]record.Mention{slot: mention}
			default:
				relation.Qualifiers[slot] = mention
			}
		}
		r.Relations = append(r.Relations, relation)
	}
	return r, nil
}

// readCoType reads NYT11 and its kin, which list unrelated pairs as "None" and may wrap the sentence in quotes.
func readCoType(object gjson.Result) (record.Record, error) {
	text := strings.TrimSpace(object.Get("sentText").String())
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	r := withRelations(object.Get("id"), text)
	for _, pair := range object.Get(`relationMentions.#(label!="None")#`).Array() {
		r.Relations = append(r.Relations, plainRelation(pair, "em1Text", "label", "em2Text"))
	}
	return r, nil
}

func readText2KG(object gjson.Result) (record.Record, error) {
	r := withRelations(object.Get("id"), object.Get("sent").String())
	for _, triple := range object.Get("triples").Array() {
		r.Relations = append(r.Relations, plainRelation(triple, "sub", "rel", "obj"))
	}
	return r, nil
}

func plainRelation(source gjson.Result, subject, predicate, object string) record.Relation {
	return record.Relation{
		Subject:   record.Mention{Text: source.Get(subject).String()},
		Predicate: source.Get(predicate).String(),
		Object:    record.Mention{Text: source.Get(object).String()},
	}
}

func readREBEL(object gjson.Result) (record.Record, error) {
	r := withRelations(object.Get("docid"), object.Get("text").String())
	r.Model = aligner
	for _, triple := range object.Get("triples").Array() {
		r.Relations = append(r.Relations, record.Relation{
			Subject:   placed(triple.Get("subject.surfaceform"), triple.Get("subject.boundaries.0")),
			Predicate: triple.Get("predicate.surfaceform").String(),
			Object:    placed(triple.Get("object.surfaceform"), triple.Get("object.boundaries.0")),
		})
	}
	return r, nil
}
