package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"chatie-local/record"
	"chatie-local/schema"
)

// Generated sentences let the benchmark run where there is no labelled data. Their F1 shows that a contender
// did the work, not how well it would read real text.
var (
	patterns = []string{
		"{person} was named finance director of {organization} on {date}, after six years as its auditor in {location}.",
		"In a statement on {date}, {organization} said that it had named {person} to run its troubled division in {location}.",
		"{organization}, which is based in {location}, declined to say why the talks had broken down for a second time.",
		"Sales rose slightly in the third quarter, but the outlook for the rest of the year is still uncertain.",
		"{person}, who lives in {location}, told the inquiry that nobody had warned the residents before {date}.",
	}
	fillers = map[string][][]string{
		"person":       {{"Ines", "Marek", "Tomoko", "Owen", "Farida", "Luis"}, {"Calloway", "Brandt", "Okapi", "Varlow", "Dunmore", "Ettle"}},
		"organization": {{"Corvane", "Stannet", "Solvane", "Quenby", "Yarrow"}, {"Holdings", "Bank", "Shipping", "Labs"}},
		"location":     {{"Lyon", "Osaka", "Denver", "Cape Town", "Bergen", "New Delhi"}},
		"date":         {{"2", "14", "27"}, {"March", "July", "November"}},
	}
)

// generate uses four entity types of the general schema, or with manyTypes adds others that never occur.
func (w *work) generate(manyTypes bool, count int) error {
	labels, err := schema.Load("general")
	if err != nil {
		return err
	}
	labels.EntityTypes = slices.DeleteFunc(labels.EntityTypes, func(t schema.EntityType) bool { return fillers[t.Name] == nil })
	labels.Examples = nil
	labels.Relations = slices.DeleteFunc(labels.Relations, func(r schema.Relation) bool { return fillers[r.ObjectType] == nil })
	if manyTypes {
		for name := range strings.FieldsSeq(`drug disease gene protein enzyme virus symptom procedure statute treaty verdict patent
			licence vessel aircraft vehicle weapon tool material mineral planet star river mountain animal plant food colour language
			religion sport instrument song film book award currency unit software algorithm website holiday war storm`) {
			labels.EntityTypes = append(labels.EntityTypes, schema.EntityType{Label: schema.Label{Name: name}})
		}
	}
	const examples = 8
	random := rand.New(rand.NewPCG(2, 2))
	for i := range examples + count {
		w.gold = append(w.gold, generateRecord(random, i))
	}
	w.request.Schema, w.request.Examples, w.gold = labels, w.gold[:examples], w.gold[examples:]
	return nil
}

func generateRecord(random *rand.Rand, number int) record.Record {
	r := record.Record{ID: fmt.Sprint(number), Text: patterns[number%len(patterns)]}
	r.Items = record.Items{Entities: []record.Entity{}, Relations: []record.Relation{}, Events: []record.Event{}}
	named := map[string]record.Mention{}
	for _, kind := range []string{"person", "organization", "location", "date"} {
		var words []string
		for _, options := range fillers[kind] {
			words = append(words, options[random.IntN(len(options))])
		}
		if named[kind] = (record.Mention{Text: strings.Join(words, " "), Type: kind}); strings.Contains(r.Text, "{"+kind+"}") {
			r.Text = strings.ReplaceAll(r.Text, "{"+kind+"}", named[kind].Text)
			r.Entities = append(r.Entities, record.Entity{Mention: named[kind]})
		}
	}
	for _, link := range [][4]string{
		{"named", "person", "works_for", "organization"}, {"based in", "organization", "based_in", "location"}, {"lives in", "person", "lives_in", "location"},
	} {
		if strings.Contains(r.Text, link[0]) {
			r.Relations = append(r.Relations, record.Relation{Subject: named[link[1]], Predicate: link[2], Object: named[link[3]]})
		}
	}
	if strings.Contains(r.Text, "named") {
		r.Events = []record.Event{{Type: "appointment", Trigger: &record.Mention{Text: "named"}, Arguments: []record.Argument{
			{Role: "person", Mention: named["person"]}, {Role: "organization", Mention: named["organization"]}, {Role: "time", Mention: named["date"]},
		}}}
	}
	return r
}
