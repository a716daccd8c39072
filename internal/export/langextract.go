package export

import (
	"io"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

type langDocument struct {
	DocumentID  string           `json:"document_id"`
	Text        string           `json:"text"`
	Extractions []langExtraction `json:"extractions"`
}

// langExtraction has only keys that LangExtract's loader knows: any other breaks it.
type langExtraction struct {
	Class     string        `json:"extraction_class"`
	Text      string        `json:"extraction_text"`
	Interval  *langInterval `json:"char_interval"`
	Alignment *string       `json:"alignment_status"`
	Index     int           `json:"extraction_index"`
	// Attributes are strings, or lists of them.
	Attributes map[string]any `json:"attributes"`
}

type langInterval struct {
	Start int `json:"start_pos"`
	End   int `json:"end_pos"`
}

// writeLangExtract gives a relation or an event the range that covers its parts, and names them in attributes.
func writeLangExtract(w io.Writer, j *job) error {
	encoder := newJSONEncoder(w)
	return j.each(func(r *record.Record) error {
		text, entities := []rune(r.Text), graph.IndexEntities(r)
		extractions := []langExtraction{}
		add := func(class string, m record.Mention, values langValues) {
			extraction := langExtraction{Class: class, Text: m.Text, Index: len(extractions) + 1, Attributes: values.attributes()}
			if placed(m, len(text)) {
				extraction.Text, extraction.Interval, extraction.Alignment = string(text[m.Start:m.End]), &langInterval{m.Start, m.End}, new("match_exact")
			}
			extractions = append(extractions, extraction)
		}
		for _, e := range r.Entities {
			add(e.Type, e.Mention, newLangValues("entity", e.Page, e.Confidence, e.Attributes))
		}
		for _, link := range r.Relations {
			values := newLangValues("relation", link.Page, link.Confidence, link.Attributes)
			if assertion := entities.Assertion(link.Attributes, link.Subject, link.Object); assertion != "" {
				values[record.Assertion] = []string{assertion}
			}
			values.addMention("subject", link.Subject)
			values.addMention("object", link.Object)
			for slot, value := range link.Qualifiers {
				values.addMention("qualifier."+slot, value)
			}
			add(link.Predicate, record.Mention{Text: link.Subject.Text, Offsets: graph.Cover(link.Subject, link.Object)}, values)
		}
		for _, e := range r.Events {
			values := newLangValues("event", e.Page, e.Confidence, e.Attributes)
			if e.Trigger != nil {
				values.add("trigger", e.Trigger.Value())
			}
			for _, argument := range e.Arguments {
				values.add("role."+argument.Role, argument.Value())
			}
			add(e.Type, record.Mention{Offsets: graph.Cover(graph.EventMentions(e)...)}, values)
		}
		return encoder.Encode(langDocument{r.ID, r.Text, extractions})
	})
}

type langValues map[string][]string

func newLangValues(kind string, page int, confidence float64, attributes record.Attributes) langValues {
	values := langValues{"kind": {kind}}
	values.add("page", countCell(page))
	values.add("confidence", exactConfidence(confidence))
	for name, option := range attributes {
		values.add(name, option)
	}
	return values
}

func (v langValues) add(name, value string) {
	if value != "" {
		v[name] = append(v[name], value)
	}
}

func (v langValues) addMention(name string, m record.Mention) {
	v.add(name, m.Value())
	v.add(name+".type", m.Type)
}

func (v langValues) attributes() map[string]any {
	attributes := make(map[string]any, len(v))
	for name, values := range v {
		attributes[name] = values
		if len(values) == 1 {
			attributes[name] = values[0]
		}
	}
	return attributes
}
