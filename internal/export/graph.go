package export

import (
	"io"

	"chatie-local/internal/graph"
	"chatie-local/record"
)

// merge builds the graph of all the records.
func (j *job) merge() (*graph.Graph, error) {
	builder := graph.NewBuilder(j.Aliases)
	err := j.each(func(r *record.Record) error {
		builder.Add(r)
		return nil
	})
	return builder.Graph(), err
}

// writeGraph writes one JSON object, a line to each document, node and edge.
func writeGraph(w io.Writer, j *job) error {
	g, err := j.merge()
	if err != nil {
		return err
	}
	if err := writeJSONField(w, `{"documents":`, g.Documents); err != nil {
		return err
	}
	if err := writeJSONField(w, `,"nodes":`, g.Nodes); err != nil {
		return err
	}
	if err := writeJSONField(w, `,"edges":`, g.Edges); err != nil {
		return err
	}
	_, err = io.WriteString(w, "}\n")
	return err
}

func writeJSONField[T any](w io.Writer, opening string, elements []T) error {
	if _, err := io.WriteString(w, opening); err != nil {
		return err
	}
	array := newJSONArray(w)
	for _, element := range elements {
		if err := array.add(element); err != nil {
			return err
		}
	}
	return array.end()
}

// qualified is a name or a type as graph tools show and match it, so that neither a picture nor a
// query takes "not employed by" for "employed by".
func qualified(label string, support graph.Support) string {
	if support.Assertion == "" {
		return label
	}
	return label + " (" + support.Assertion + ")"
}

func evidenceText(support graph.Support) string {
	return jsonText(support.Evidence, len(support.Evidence))
}
