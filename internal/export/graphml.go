package export

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"chatie-local/internal/graph"
)

// graphMLKeys lists name and type in the order of the values that are written.
var (
	graphMLSupportKeys = [][2]string{{"assertion", "string"}, {"confidence", "double"}, {"mentions", "int"}, {"evidence", "string"}}
	graphMLKeys        = map[string][][2]string{
		"node": append([][2]string{{"label", "string"}, {"name", "string"}, {"kind", "string"}, {"type", "string"}, {"aliases", "string"}}, graphMLSupportKeys...),
		"edge": append([][2]string{{"label", "string"}, {"predicate", "string"}, {"qualifiers", "string"}}, graphMLSupportKeys...),
	}
)

func writeGraphML(w io.Writer, j *job) error {
	g, err := j.merge()
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, graphMLOpening()); err != nil {
		return err
	}
	var line bytes.Buffer
	element := func(tag, attributes string, support graph.Support, values ...string) error {
		values = append(values, support.Assertion, exactConfidence(support.Confidence), strconv.Itoa(len(support.Evidence)), evidenceText(support))
		line.Reset()
		line.WriteString("    <" + tag + " " + attributes + ">")
		for i, key := range graphMLKeys[tag] {
			if values[i] != "" {
				for _, part := range []string{`<data key="`, tag, "_", key[0], `">`, xmlText(values[i], j.losses), "</data>"} {
					line.WriteString(part)
				}
			}
		}
		line.WriteString("</" + tag + ">\n")
		_, err := line.WriteTo(w)
		return err
	}
	for _, n := range g.Nodes {
		err := element("node", `id="`+n.ID+`"`, n.Support, qualified(n.Name, n.Support), n.Name, string(n.Kind), n.Type, jsonText(n.Aliases, len(n.Aliases)))
		if err != nil {
			return err
		}
	}
	for _, e := range g.Edges {
		ends := `id="` + e.ID + `" source="` + e.Source + `" target="` + e.Target + `"`
		if err := element("edge", ends, e.Support, qualified(e.Predicate, e.Support), e.Predicate, jsonText(e.Qualifiers, len(e.Qualifiers))); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "  </graph>\n</graphml>\n")
	return err
}

func graphMLOpening() string {
	var out strings.Builder
	out.WriteString("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n")
	for _, tag := range []string{"node", "edge"} {
		for _, key := range graphMLKeys[tag] {
			fmt.Fprintf(&out, "  <key id=\"%s_%s\" for=%q attr.name=%q attr.type=%q/>\n", tag, key[0], tag, key[0], key[1])
		}
	}
	return out.String() + "  <graph id=\"G\" edgedefault=\"directed\">\n"
}
