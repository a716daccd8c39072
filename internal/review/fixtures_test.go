package review_test

import (
	"strings"
	"unicode/utf8"

	"chatie-local/record"
)

// source is a document's text, in which fixtures find their mentions.
type source string

func (s source) mention(words, kind string) record.Mention {
	before, _, found := strings.Cut(string(s), words)
	if !found {
		panic("the fixture lacks " + words)
	}
	start := utf8.RuneCountInString(before)
	return record.Mention{Text: words, Type: kind, Offsets: &record.Offsets{Start: start, End: start + utf8.RuneCountInString(words)}}
}

func (s source) entity(words, kind string, confidence float64) record.Entity {
	return record.Entity{Mention: s.mention(words, kind), Confidence: confidence}
}

func (s source) record(id string, items record.Items) record.Record {
	return record.Record{Version: record.Version, ID: id, Status: record.OK, Text: string(s), Items: items}
}

const memo source = "Ada Renwick joined Kestrel Bank. She met Olu Brandt in Lindmere. It rained on Monday."

// memoResult has a wrong item, a wrong type, a right candidate and a wrong one, and misses Olu Brandt.
func memoResult() record.Record {
	r := memo.record("memo.txt", record.Items{Entities: []record.Entity{
		memo.entity("Ada Renwick", "person", 0.97),
		memo.entity("Kestrel Bank", "location", 0.6),
		memo.entity("Monday", "organization", 0.55),
	}})
	r.Candidates.Entities = []record.Entity{memo.entity("Lindmere", "location", 0.3), memo.entity("She", "person", 0.1)}
	return r
}

func memoTruth() record.Record {
	return memo.record("memo.txt", record.Items{Entities: []record.Entity{
		memo.entity("Ada Renwick", "person", 0),
		memo.entity("Kestrel Bank", "organization", 0),
		memo.entity("Olu Brandt", "person", 0),
		memo.entity("Lindmere", "location", 0),
	}})
}

const claim source = "The hearing was short. Wren Calloway works for Quenby Labs. Dara Finch does not own Yarrow Mill."

func claimResult() record.Record {
	wren, quenby := claim.entity("Wren Calloway", "person", 0.9), claim.entity("Quenby Labs", "organization", 0.95)
	return claim.record("claim.txt", record.Items{
		Entities: []record.Entity{wren, quenby},
		Relations: []record.Relation{
			{Subject: wren.Mention, Predicate: "works_for", Object: quenby.Mention, Confidence: 0.92},
			{
				Subject: claim.mention("Dara Finch", "person"), Predicate: "owns", Object: claim.mention("Yarrow Mill", "organization"),
				Confidence: 0.99, Attributes: record.Attributes{record.Assertion: record.Negated},
			},
		},
	})
}

const sale source = "Corvane Ltd sold the yard to Stannet on Friday."

func saleResult() record.Record {
	return sale.record("sale.txt", record.Items{Events: []record.Event{{
		Type: "sale", Trigger: new(sale.mention("sold", "")), Confidence: 0.8,
		Arguments: []record.Argument{
			{Role: "seller", Mention: sale.mention("Corvane Ltd", ""), Confidence: 0.9},
			{Role: "buyer", Mention: sale.mention("Friday", ""), Confidence: 0.7},
		},
	}}})
}
