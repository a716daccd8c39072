package export

import (
	"cmp"
	"html"
	"io"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

const (
	// A text unit of ragUnitBytes is about GraphRAG's default chunk of 1,200 tokens.
	ragUnitBytes     = 4800
	ragBytesPerToken = 4
	// ragRowGroup bounds what the Parquet writer holds in memory.
	ragRowGroup = 50_000
)

// The last columns of entities and relationships are ours. GraphRAG passes over them.
type ragEntity struct {
	ID          string   `parquet:"id"`
	Number      int64    `parquet:"human_readable_id"`
	Title       string   `parquet:"title"`
	Type        string   `parquet:"type"`
	Description string   `parquet:"description"`
	TextUnits   []string `parquet:"text_unit_ids,list"`
	Frequency   int64    `parquet:"frequency"`
	Degree      int64    `parquet:"degree"`
	Assertion   string   `parquet:"assertion"`
	Confidence  float64  `parquet:"confidence,optional"`
	Evidence    string   `parquet:"evidence"`
}

type ragRelationship struct {
	ID             string   `parquet:"id"`
	Number         int64    `parquet:"human_readable_id"`
	Source         string   `parquet:"source"`
	Target         string   `parquet:"target"`
	Description    string   `parquet:"description"`
	Weight         float64  `parquet:"weight"`
	CombinedDegree int64    `parquet:"combined_degree"`
	TextUnits      []string `parquet:"text_unit_ids,list"`
	Predicate      string   `parquet:"predicate"`
	Assertion      string   `parquet:"assertion"`
	Confidence     float64  `parquet:"confidence,optional"`
	Evidence       string   `parquet:"evidence"`
}

type ragTextUnit struct {
	ID            string   `parquet:"id"`
	Number        int64    `parquet:"human_readable_id"`
	Text          string   `parquet:"text"`
	Tokens        int64    `parquet:"n_tokens"`
	DocumentID    string   `parquet:"document_id"`
	Entities      []string `parquet:"entity_ids,list"`
	Relationships []string `parquet:"relationship_ids,list"`
	// end is in code points.
	end int
}

type ragWriter struct {
	*graph.Graph
	units   map[*graph.Document][]*ragTextUnit
	nodes   map[string]*graph.Node
	titles  map[string]string
	degrees map[string]int64
}

func writeGraphRAG(out *folder, j *job) error {
	builder := graph.NewBuilder(j.Aliases)
	g := ragWriter{units: map[*graph.Document][]*ragTextUnit{}}
	var units []*ragTextUnit
	err := j.each(func(r *record.Record) error {
		if document := builder.Add(r); g.units[document] == nil {
			g.units[document] = textUnits(document, r.Text)
			units = append(units, g.units[document]...)
		}
		return nil
	})
	if err != nil {
		return err
	}
	g.Graph = builder.Graph()
	g.indexNodes()
	if err := writeParquet(out, "entities.parquet", g.Nodes, g.entity); err != nil {
		return err
	}
	if err := writeParquet(out, "relationships.parquet", g.Edges, g.relationship); err != nil {
		return err
	}
	// The units come last, since the other rows have been noted in them.
	return writeParquet(out, "text_units.parquet", units, func(unit *ragTextUnit, number int64) ragTextUnit {
		unit.Number = number
		return *unit
	})
}

func writeParquet[Source, Row any](out *folder, name string, sources []Source, row func(Source, int64) Row) error {
	return out.write(name, func(w io.Writer) error {
		table := parquet.NewGenericWriter[Row](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(ragRowGroup))
		for i, source := range sources {
			if _, err := table.Write([]Row{row(source, int64(i))}); err != nil {
				return err
			}
		}
		return table.Close()
	})
}

// textUnits cuts a text after a space where it can. The units, joined, are the text.
func textUnits(document *graph.Document, text string) []*ragTextUnit {
	var units []*ragTextUnit
	start, offset := 0, 0
	cut := func(at int) {
		units = append(units, &ragTextUnit{
			ID: document.ID + "-" + strconv.Itoa(len(units)), Text: text[start:at], DocumentID: document.Name,
			Tokens: int64((at - start + ragBytesPerToken - 1) / ragBytesPerToken), end: offset,
		})
		start = at
	}
	atBreak := false
	for at, r := range text {
		if size := at - start; size >= ragUnitBytes || atBreak && size >= ragUnitBytes*9/10 {
			cut(at)
		}
		offset, atBreak = offset+1, unicode.IsSpace(r) || r == '。'
	}
	if start < len(text) {
		cut(len(text))
	}
	return units
}

// indexNodes gives each node a title of its own, since GraphRAG joins its tables on titles, and counts its neighbours.
func (g *ragWriter) indexNodes() {
	g.nodes, g.titles, g.degrees = map[string]*graph.Node{}, map[string]string{}, map[string]int64{}
	bearers := map[string]int{}
	for _, node := range g.Nodes {
		title := ragTitle(qualified(node.Name, node.Support))
		g.nodes[node.ID], g.titles[node.ID] = node, title
		bearers[title]++
	}
	for id, title := range g.titles {
		if bearers[title] > 1 || title == "" {
			g.titles[id] = ragTitle(title + " [" + id + "]")
		}
	}
	joined := map[[2]string]bool{}
	for _, edge := range g.Edges {
		if pair := [2]string{min(edge.Source, edge.Target), max(edge.Source, edge.Target)}; !joined[pair] {
			joined[pair] = true
			g.degrees[edge.Source]++
			g.degrees[edge.Target]++
		}
	}
}

// ragTitle is a name that GraphRAG's clustering, which upper-cases, trims and unescapes names, leaves as it is.
func ragTitle(name string) string {
	title := cases.Upper(language.Und).String(printable(name))
	if html.UnescapeString(title) != title {
		return strings.Join(strings.Fields(strings.ReplaceAll(title, "&", "& ")), " ")
	}
	return title
}

// unitsOf lists the units that hold some evidence, and calls note once with each.
func (g *ragWriter) unitsOf(support graph.Support, note func(*ragTextUnit)) []string {
	var ids []string
	seen := map[*ragTextUnit]bool{}
	for _, evidence := range support.Evidence {
		units := g.units[evidence.Source]
		if evidence.Offsets != nil {
			units = units[sort.Search(len(units), func(i int) bool { return units[i].end > evidence.Start }):]
		}
		for _, unit := range units {
			if !seen[unit] {
				seen[unit], ids = true, append(ids, unit.ID)
				note(unit)
			}
			if evidence.Offsets != nil && unit.end >= evidence.End {
				break
			}
		}
	}
	return ids
}

func (g *ragWriter) entity(node *graph.Node, number int64) ragEntity {
	description := node.Name + ": " + cmp.Or(node.Type, string(node.Kind))
	if len(node.Aliases) > 0 {
		description += "; also written as " + strings.Join(node.Aliases, ", ")
	}
	units := g.unitsOf(node.Support, func(unit *ragTextUnit) { unit.Entities = append(unit.Entities, node.ID) })
	return ragEntity{
		node.ID, number, g.titles[node.ID], node.Type, ragDescription(description, node.Support), units,
		int64(len(units)), g.degrees[node.ID], node.Assertion, node.Confidence, evidenceText(node.Support),
	}
}

func (g *ragWriter) relationship(edge *graph.Edge, number int64) ragRelationship {
	description := g.nodes[edge.Source].Name + " " + edge.Predicate + " " + g.nodes[edge.Target].Name
	if len(edge.Qualifiers) > 0 {
		description += " (" + attributeList(edge.Qualifiers) + ")"
	}
	units := g.unitsOf(edge.Support, func(unit *ragTextUnit) { unit.Relationships = append(unit.Relationships, edge.ID) })
	return ragRelationship{
		edge.ID, number, g.titles[edge.Source], g.titles[edge.Target], ragDescription(description, edge.Support), float64(len(edge.Evidence)),
		g.degrees[edge.Source] + g.degrees[edge.Target], units, edge.Predicate, edge.Assertion, edge.Confidence, evidenceText(edge.Support),
	}
}

// ragDescription leads with the assertion: descriptions are all that GraphRAG's model reads.
func ragDescription(statement string, support graph.Support) string {
	if support.Assertion == "" {
		return statement
	}
	return "Not stated as a fact (assertion: " + support.Assertion + "): " + statement
}
