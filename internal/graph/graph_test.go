package graph

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"chatie-local/record"
)

var markup = regexp.MustCompile(`\[([^\]|]+)\|([^\]]*)\]`)

// marked makes a record from a text in which [Ada|person] is an entity.
func marked(id, source string) *record.Record {
	r := &record.Record{ID: id, Text: markup.ReplaceAllString(source, "$1")}
	for _, at := range markup.FindAllStringSubmatchIndex(source, -1) {
		start := utf8.RuneCountInString(markup.ReplaceAllString(source[:at[0]], "$1"))
		text := source[at[2]:at[3]]
		offsets := &record.Offsets{Start: start, End: start + utf8.RuneCountInString(text)}
		r.Entities = append(r.Entities, record.Entity{Mention: record.Mention{Text: text, Type: source[at[4]:at[5]], Offsets: offsets}})
	}
	return r
}

func build(aliases Aliases, records ...*record.Record) *Graph {
	builder := NewBuilder(aliases)
	for _, r := range records {
		builder.Add(r)
	}
	return builder.Graph()
}

// summary gives each node's name and how many mentions it has.
func summary(g *Graph) string {
	var nodes []string
	for _, node := range g.Nodes {
		nodes = append(nodes, fmt.Sprintf("%s×%d", node.Name, len(node.Evidence)))
	}
	return strings.Join(nodes, ", ")
}

func documents(sources string) []*record.Record {
	var records []*record.Record
	for i, source := range strings.Split(sources, " // ") {
		records = append(records, marked(fmt.Sprint("doc", i), source))
	}
	return records
}

// In these cases " // " parts two documents.
var merges = []struct{ name, sources, want string }{
	{"case, spacing and punctuation", `[Harrow Vale, Ltd.|org] // [HARROW  VALE LTD|org] // [The Harrow-Vale Ltd|org]`, "Harrow Vale, Ltd.×3"},
	{"types stay apart", `Mr [Tolland|person] left [Tolland|place].`, "Tolland×1, Tolland×1"},
	{"an untyped mention borrows a type", `[Velorin|] and [Velorin|drug]`, "Velorin×2"},
	{"an untyped mention with two types to choose from", `[Kirrin|] [Kirrin|place] [Kirrin|drug]`, "Kirrin×1, Kirrin×1, Kirrin×1"},

	{"a defined term", `[Harrow Vale Ltd|org] ("[Lessor|org]") lets. The [LESSOR|org] pays.`, "Harrow Vale Ltd×3"},
	{"a defined term after a phrase", `[Brill Inc|org], a [Delaware|place] corporation (the “[Buyer|org]”)`, "Brill Inc×2, Delaware×1"},
	{"two terms", `[Brill Inc|org] ("[BI|org]" or the "[Buyer|org]")`, "Brill Inc×3"},
	{"a Chinese defined term", `[青岚网络有限公司|机构]（以下简称[青岚公司|机构]）起诉。`, "青岚网络有限公司×2"},
	{"the Company of two contracts", `[Brill Inc|org] (the "Company"). [the Company|org] // [Venn LLP|org] (the "Company"). The [Company|org]`, "Brill Inc×2, Venn LLP×2"},
	{"the Company, undefined", `[The Company|org] pays the [Company|org]. // Then the [Company|org] // [the company|org]`, "The Company×2, Company×1, the company×1"},
	{"a term whose meaning was not extracted", `Brill ("[Receiving Side|org]") // "[Receiving Side|org]" means Venn // [Receiving Side|org]`, "Receiving Side×1, Receiving Side×1, Receiving Side×1"},
	{"a term defined twice", `[Brill Inc|org] ("[Seller|org]"); [Venn LLP|org] ("[Seller|org]")`, "Brill Inc×1, Seller×2, Venn LLP×1"},
	{"a term for a group", `[Brill Inc|org] and [Venn LLP|org] (the "[Sellers|org]")`, "Brill Inc×1, Venn LLP×1, Sellers×1"},
	{"a term for a group, said so", `[Venn LLP|org] (together, the "[Sellers|org]")`, "Venn LLP×1, Sellers×1"},
	{"two definitions in one sentence", `[Brill Inc|org] ("[Seller|org]") and [Venn LLP|org] ("[Buyer|org]")`, "Brill Inc×2, Venn LLP×2"},
	{"a term after an address", `[Ada Reed|person] of [Leeds|place] ("[Tenant|person]")`, "Ada Reed×1, Leeds×1, Tenant×1"},
	{"a term that two names could claim", `[Brill Inc|org], a subsidiary of [Venn LLP|org] ("[Seller|org]")`, "Brill Inc×1, Venn LLP×1, Seller×1"},
	{"terms defined as each other", `[Brill|org] ("[Venn|org]"); [Venn|org] ("[Brill|org]")`, "Venn×4"},

	{"an abbreviation", `[atrial fibrillation|problem] ([AF|problem]); [AF|problem] // [amniotic fluid|problem] ([AF|problem]) // [AF|problem]`, "atrial fibrillation×3, amniotic fluid×2, AF×1"},
	{"an abbreviation first", `[AF|problem] ([atrial fibrillation|problem])`, "atrial fibrillation×2"},
	{"an abbreviation whose meaning was not extracted", `multiple sclerosis ([MS|problem]) // mitral stenosis ([MS|problem])`, "MS×1, MS×1"},
	{"a bracket that is no abbreviation", `[anaemia|problem] ([CKD|problem])`, "anaemia×1, CKD×1"},
	{"an abbreviation with an article", `the [FDA|org] // the [FDA|org]`, "FDA×2"},

	{"a surname", `[Renwick|person] is Dr [Ada Renwick|person], [Dr. Renwick|person], [A. Renwick|person] or [Ada|person]. // [Ada Renwick|PERSON]`, "Ada Renwick×6"},
	{"two people with one surname", `[Ada Reed|person], [Tom Reed|person] and [Reed|person]`, "Ada Reed×1, Tom Reed×1, Reed×1"},
	{"namesakes of two types", `[Ada Reed|judge], [Tom Reed|witness] and [Reed|witness]`, "Ada Reed×1, Tom Reed×1, Reed×1"},
	{"a surname in two documents", `[Reed|person] // [Reed|person] // [Ada Reed|person] // [A. Reed|person] // [A. Reed|person]`, "Reed×1, Reed×1, Ada Reed×1, A. Reed×1, A. Reed×1"},
	{"Mr and Mrs", `[Tom Reed|person]; Mr [Reed|person] and Mrs. [Reed|person]; [Mr Reed|person]`, "Tom Reed×1, Reed×2, Reed×1"},
	{"Mr and Mrs with defined terms", `Mr [Reed|person] ("[Seller|person]"); Mrs [Reed|person] ("[Buyer|person]")`, "Reed×1, Seller×1, Reed×1, Buyer×1"},
	{"Mrs beside a man's name", `[Tom Reed|person] met [Mrs Reed|person]`, "Tom Reed×1, Mrs Reed×1"},
	{"any title beside an untitled name", `[Tom Reed|person] met [Ms Reed|person] // [Ada Vale|person] met Mr [Vale|person]`, "Tom Reed×1, Ms Reed×1, Ada Vale×1, Vale×1"},
	{"one title for both", `Ms [Ada Reed|person] left. [Ms Reed|person]`, "Ada Reed×2"},
	{"a person and her company", `[Ada Reed|party] sued [Ada Reed Consulting LLC|party] // [Tom Vale|party], [Tom Vale Ltd|party]`, "Ada Reed×1, Ada Reed Consulting LLC×1, Tom Vale×1, Tom Vale Ltd×1"},
	{"a name that goes on after its legal form", `[Brill Inc|org] funds the [Brill Inc Pension Plan|org] // [Venn|org], [Venn S.A. Trust|org]`, "Brill Inc×1, Brill Inc Pension Plan×1, Venn×1, Venn S.A. Trust×1"},
	{"a party's first word", `[Kestrel|party], [Kestrel Labs Ltd|party] // the [Kestrel Labs Ltd|party]`, "Kestrel Labs Ltd×3"},
	{"father and son", `[Tom Reed|person] and [Tom Reed Jr.|person]`, "Tom Reed×1, Tom Reed Jr.×1"},
	{"somebody's relative", `[Reed|person] and [Reed's Mother|person]; [Venn|party] and the [Estate of Venn|party]`, "Reed×1, Reed's Mother×1, Venn×1, Estate of Venn×1"},
	{"Chinese names", `[林小禾|人物]和[王某|人物] // [林小禾|人物]和[王某|人物]`, "林小禾×2, 王某×1, 王某×1"},
	{"an organisation's first words", `[Kestrel|org], [Kestrel Labs|org], [Kestrel Labs Ltd|org]`, "Kestrel Labs Ltd×3"},
	{"two organisations with one first word", `[Kestrel|org], [Kestrel Labs|org], [Kestrel Bank|org]`, "Kestrel×1, Kestrel Labs×1, Kestrel Bank×1"},
	{"an organisation's last word", `[Orlen|org] and the [University of Orlen|org]`, "Orlen×1, University of Orlen×1"},
	{"other types have no short names", `[Hepatitis|problem], [Hepatitis B|problem], [Kansas|place], [Kansas City|place]`, "Hepatitis×1, Hepatitis B×1, Kansas×1, Kansas City×1"},
}

func TestMerges(t *testing.T) {
	for _, test := range merges {
		t.Run(test.name, func(t *testing.T) {
			if got := summary(build(nil, documents(test.sources)...)); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestSpellingKey(t *testing.T) {
	same := [][2]string{
		{"U.S.A.", "usa"}, {"J. P. Venn", "JP Venn"}, {"5mg", "5 mg"}, {"COVID-19", "Covid 19"}, {"O’Mallin", "O'Mallin"},
		{"Ine\u0300s", "Inès"}, {"Health Care", "healthcare"}, {"林 小禾", "林小禾"}, {"ＡＢＣ", "abc"}, {"Straße", "STRASSE"},
		{"co\u00adop", "co-op"}, {"May 1, 2020", "May 1 2020"}, {"HER2 (−)", "HER2-"}, {"Harrow - Vale", "Harrow Vale"}, {"U.S.-based", "US based"},
	}
	different := [][2]string{
		{"1.5 mg", "15 mg"}, {".5 mg", "5 mg"}, {"1,000", "1.000"}, {"1-2", "12"}, {"1 2", "12"}, {"-5", "5"}, {"5%", "5"}, {"$5", "£5"},
		{"HER2-", "HER2"}, {"HER2+", "HER2"}, {"C#", "C"}, {"10²", "102"}, {"Ann A. Lee", "Anna Lee"}, {"?", "!"}, {"5'", `5"`},
		{"HER2(-)", "HER2"}, {"HER2 -", "HER2"}, {"ER-/PR+", "ER/PR+"}, {"ER-PR+", "ER/PR+"}, {"ER-/PR-", "ER/PR-"}, {"(-5)", "5"},
		{"12(1)", "121"}, {"1/12/20", "11/2/20"},
	}
	for _, pair := range same {
		if spellingKey(pair[0]) != spellingKey(pair[1]) {
			t.Errorf("%q and %q stay apart", pair[0], pair[1])
		}
	}
	for _, pair := range different {
		if spellingKey(pair[0]) == spellingKey(pair[1]) {
			t.Errorf("%q and %q are joined", pair[0], pair[1])
		}
	}
}

func TestIDsDoNotDependOnOtherDocuments(t *testing.T) {
	var all []*record.Record
	for _, test := range merges {
		for _, r := range documents(test.sources) {
			r.Relations = []record.Relation{{Subject: r.Entities[0].Mention, Predicate: "near", Object: r.Entities[len(r.Entities)-1].Mention}}
			all = append(all, r)
		}
	}
	ids := func(records ...*record.Record) []string {
		g := build(nil, records...)
		var ids []string
		for _, node := range g.Nodes {
			ids = append(ids, node.ID)
		}
		for _, edge := range g.Edges {
			ids = append(ids, edge.ID)
		}
		return ids
	}
	var alone []string
	for _, r := range all {
		alone = append(alone, ids(r)...)
	}
	slices.Reverse(all)
	if together := slices.Sorted(slices.Values(ids(all...))); !slices.Equal(together, slices.Compact(slices.Sorted(slices.Values(alone)))) {
		t.Error("the ids of the whole graph are not those of its documents taken alone")
	}
}

func TestDoubtfulFindingsAreNotPlainFacts(t *testing.T) {
	r := marked("note", `[Ada Reed|person]: [gout|problem], no [gout|problem], [gout|problem]`)
	r.Entities[2].Attributes = record.Attributes{record.Assertion: "absent"}
	r.Entities[3].Attributes = record.Attributes{record.Assertion: record.Present}
	has := func(entity int, attributes record.Attributes) record.Relation {
		return record.Relation{Subject: r.Entities[0].Mention, Predicate: "has", Object: r.Entities[entity].Mention, Attributes: attributes}
	}
	negated := record.Attributes{record.Assertion: record.Negated}
	r.Relations = []record.Relation{has(1, nil), has(3, nil), has(1, negated), has(2, nil)}
	r.Events = []record.Event{{Type: "admission", Attributes: negated, Arguments: []record.Argument{{Role: "patient", Mention: r.Entities[0].Mention}}}}
	r.Candidates.Relations = []record.Relation{{Subject: r.Entities[0].Mention, Predicate: "doubts", Object: r.Entities[1].Mention}}

	g := build(nil, r)
	var got []string
	for _, node := range g.Nodes {
		got = append(got, fmt.Sprint(node.Name, "/", node.Assertion, "/", len(node.Evidence)))
	}
	for _, edge := range g.Edges {
		got = append(got, fmt.Sprint(edge.Predicate, "/", edge.Assertion, "/", len(edge.Evidence)))
	}
	want := []string{"Ada Reed//1", "gout//2", "gout/absent/1", "admission/negated/1", "has//2", "has/negated/1", "has/absent/1", "patient/negated/1"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEvidence(t *testing.T) {
	entities := marked("note", `[Velorin|drug] treats [gout|problem]`)
	entities.Entities[0].Page, entities.Entities[0].Confidence = 2, 0.7
	relations := &record.Record{ID: entities.ID, Text: entities.Text}
	for _, dose := range []string{"5 mg", "5mg", "10 mg"} {
		relations.Relations = append(relations.Relations, record.Relation{
			Subject: entities.Entities[0].Mention, Predicate: "treats", Object: entities.Entities[1].Mention,
			Qualifiers: map[string]record.Mention{"dose": {Text: dose}}, Confidence: 0.6,
		})
	}
	g := build(nil, entities, relations)
	if len(g.Documents) != 1 || summary(g) != "Velorin×1, gout×1" || len(g.Edges) != 2 {
		t.Fatalf("two runs on one document gave %d documents, %s and %d edges", len(g.Documents), summary(g), len(g.Edges))
	}
	for _, test := range []struct {
		Support
		want string
	}{{g.Nodes[0].Support, "note 2 {0 7} 0.7"}, {g.Edges[0].Support, "note 2 {0 19} 0.6"}} {
		evidence := test.Evidence[0]
		if got := fmt.Sprintf("%s %d %v %v", evidence.Document, evidence.Page, *evidence.Offsets, test.Confidence); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestDocumentsWithOneIDStayApart(t *testing.T) {
	if got := summary(build(nil, marked("-", `[Reed|person] came`), marked("-", `[Reed|person] left`))); got != "Reed×1, Reed×1" {
		t.Error(got)
	}
}

func TestDescriptionsAndSurnamesStayInTheirDocument(t *testing.T) {
	for source, want := range map[string]int{
		`[his wife|person]`: 2, `[HIS WIFE|person]`: 2, `[his wife|]`: 2, `[the patient's mother|person]`: 2, `[the patient's mother|]`: 2,
		`[Reed's Mother|person]`: 2, `[treating physician|person]`: 2, `the [Senior Partner|person]`: 2, `[the Receiving Party|party]`: 2,
		`[Receiving Party|org]`: 2, `[van Dijk|person]`: 2, `[Van Dijk|person]`: 2, `[Reed-Vale|person]`: 2,
		`[Ada van Dijk|person]`: 1, `[REED, ADA|person]`: 1, `[Ada d'Arcy|person]`: 1, `[آدا ريد|person]`: 1, `[HER 2|test]`: 1, `[Crohn's disease|problem]`: 1,
	} {
		if got := len(build(nil, marked("a", source), marked("b", source)).Nodes); got != want {
			t.Errorf("%s in two documents gave %d nodes, want %d", source, got, want)
		}
	}
}

func TestRunsOnOneDocumentShareTheirEntities(t *testing.T) {
	const source = `[Ada Reed|person] came. [Reed|person] has no [gout|problem]`
	entities, relations := marked("note", source), marked("note", source)
	entities.Entities[2].Attributes = record.Attributes{"Assertion": "Absent"}
	relations.Relations = []record.Relation{{Subject: relations.Entities[1].Mention, Predicate: "has", Object: relations.Entities[2].Mention}}
	for _, own := range [][]record.Entity{nil, relations.Entities[1:]} {
		relations.Entities = own
		for _, g := range []*Graph{build(nil, entities, relations), build(nil, relations, entities)} {
			if summary(g) != "Ada Reed×2, gout×1" || g.Nodes[1].Assertion != "absent" || len(g.Edges) != 1 || g.Edges[0].Assertion != "absent" {
				t.Errorf("got %s, with the edge %+v", summary(g), g.Edges[0])
			}
		}
	}
}
