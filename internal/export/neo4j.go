package export

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"chatie-local/internal/graph"
)

// neo4jSeparator parts the members of an array. Neo4j's own is the semicolon, which names contain.
const neo4jSeparator = "\x1f"

// neo4jBuffer is neo4j-admin's default limit on the bytes in a row.
const neo4jBuffer = 4 << 20

// neo4jWriter writes the files of neo4j-admin's import, and an argument file that names them.
type neo4jWriter struct {
	*graph.Graph
	losses     Losses
	longestRow int
}

func writeNeo4j(out *folder, j *job) error {
	g, err := j.merge()
	if err != nil {
		return err
	}
	n := &neo4jWriter{Graph: g, losses: j.losses}
	arguments := []string{"--multiline-fields=true", "--array-delimiter=U+001F"}
	for _, file := range []struct {
		option, name, header string
		rows                 func(row func(...string))
	}{
		{"nodes", "nodes.csv", "id:ID,name,type,aliases:string[],assertion,confidence:double,mentions:int,:LABEL", n.nodes},
		{"nodes", "documents.csv", "id:ID,name,status,problems:string[],:LABEL", n.documents},
		{"relationships", "relationships.csv", ":START_ID,:END_ID,:TYPE,id,predicate,qualifiers,assertion,confidence:double,mentions:int,evidence", n.relationships},
		{"relationships", "mentions.csv", ":START_ID,:END_ID,:TYPE,page:int,start:int,end:int,confidence:double,attributes", n.mentions},
	} {
		if err := out.write(file.name, func(w io.Writer) error { return n.writeRows(w, file.header, file.rows) }); err != nil {
			return err
		}
		arguments = append(arguments, "--"+file.option+"="+file.name)
	}
	if doubled := 2 * n.longestRow; doubled > neo4jBuffer { // Quotation marks are written twice.
		arguments = append(arguments, fmt.Sprint("--read-buffer-size=", doubled))
	}
	return out.writeText("import.args", strings.Join(arguments, "\n")+"\n")
}

func (n *neo4jWriter) writeRows(w io.Writer, header string, rows func(row func(...string))) error {
	out := csv.NewWriter(w)
	row := func(cells ...string) {
		length := 0
		for _, cell := range cells {
			length += len(cell) + len(`"",`)
		}
		n.longestRow = max(n.longestRow, length)
		_ = out.Write(cells) // Error reports it below.
	}
	row(strings.Split(header, ",")...)
	rows(row)
	out.Flush()
	return out.Error()
}

func (n *neo4jWriter) array(members ...string) string {
	cleaned := make([]string, len(members))
	for i, member := range members {
		n.losses.add("unit separators (U+001F) in lists (a space stands for each)", strings.Count(member, neo4jSeparator))
		cleaned[i] = strings.ReplaceAll(member, neo4jSeparator, " ")
	}
	return strings.Join(cleaned, neo4jSeparator)
}

func (n *neo4jWriter) nodes(row func(...string)) {
	kinds := map[graph.Kind]string{graph.Entity: "Entity", graph.Event: "Event"}
	for _, node := range n.Nodes {
		labels := n.array(qualified(kinds[node.Kind], node.Support), qualified(cmp.Or(node.Type, untypedLabel), node.Support))
		row(node.ID, node.Name, node.Type, n.array(node.Aliases...), node.Assertion, exactConfidence(node.Confidence), countCell(len(node.Evidence)), labels)
	}
}

func (n *neo4jWriter) documents(row func(...string)) {
	for _, document := range n.Documents {
		row(document.ID, document.Name, string(document.Status), n.array(document.Problems...), "SourceDocument")
	}
}

func (n *neo4jWriter) relationships(row func(...string)) {
	for _, edge := range n.Edges {
		row(edge.Source, edge.Target, qualified(cmp.Or(edge.Predicate, untypedLabel), edge.Support), edge.ID, edge.Predicate,
			jsonText(edge.Qualifiers, len(edge.Qualifiers)), edge.Assertion, exactConfidence(edge.Confidence), countCell(len(edge.Evidence)), evidenceText(edge.Support))
	}
}

func (n *neo4jWriter) mentions(row func(...string)) {
	for _, node := range n.Nodes {
		for _, evidence := range node.Evidence {
			start, end := offsetCells(evidence.Offsets)
			row(node.ID, evidence.Source.ID, "MENTIONED_IN", countCell(evidence.Page), start, end,
				exactConfidence(evidence.Confidence), jsonText(evidence.Attributes, len(evidence.Attributes)))
		}
	}
}
