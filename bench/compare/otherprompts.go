package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/grammar"
	"chatie-local/record"
)

// say puts the user's words to the model and returns its reply. Right is the reply that the gold would give.
type say func(words, right string, options map[string]any) (string, error)

// method is a peer's way of getting a record's rows. Given the right replies, it also writes out the examples.
type method struct {
	opening string
	talk    func(r record.Record, ask say) ([][]string, error)
}

// paperMethod follows ChatIE's paper: one growing chat for each sentence, with whole questions, the list of types
// in the first of them, and Markdown tables for answers.
func paperMethod(w *work) method {
	names, described, _ := w.labels()
	task := w.request.Task
	header := "| " + strings.Join(columns[task], " | ") + " |\n|" + strings.Repeat(" --- |", len(columns[task]))
	return method{talk: func(r record.Record, ask say) (rows [][]string, err error) {
		var present []string
		tables := map[string]string{}
		for _, row := range rowsOf(task, r) {
			if tables[row[0]] += "\n| " + strings.Join(row, " | ") + " |"; !slices.Contains(present, row[0]) {
				present = append(present, row[0])
			}
		}
		list := "Here is a list of types: [" + strings.Join(described, ", ") + "]\n\n"
		if slices.ContainsFunc(w.examples[1:], func(example record.Record) bool { return example.ID == r.ID }) {
			list = "" // Once is enough for the examples, and spares the server a long prefix.
		}
		found, err := ask(fmt.Sprintf("Here is a sentence: \"%s\"\n\n%sWhich of these types does the sentence contain? "+
			"If it contains none, answer: none. Answer as a list, such as [type 1, type 2].", r.Text, list),
			"["+strings.Join(present, ", ")+"]", map[string]any{"n_predict": 64})
		for _, name := range names {
			if err != nil || !slices.Contains(strings.FieldsFunc(strings.ReplaceAll(found, ", ", ","), func(r rune) bool { return strings.ContainsRune("[],'\"\n", r) }), name) {
				continue
			}
			var table string
			table, err = ask(fmt.Sprintf("From the same sentence, find everything of the type '%s', and give one row for each. "+
				"If there is nothing, answer: none. Answer as a table with the columns (%s).", name, strings.Join(columns[task], ", ")),
				header+tables[name], map[string]any{"n_predict": 256})
			for line := range strings.Lines(table) {
				if row := strings.Split(strings.Trim(line, "| \n"), " | "); row[0] == name {
					rows = append(rows, row)
				}
			}
		}
		return rows, err
	}}
}

// jsonMethod is one request for each sentence, held to a JSON schema.
func jsonMethod(w *work) method {
	names, described, roles := w.labels()
	task := w.request.Task
	// The label comes after the value that it describes, as models expect.
	order := map[record.Task][]int{record.NER: {1, 0}, record.RE: {1, 0, 2}, record.KG: {1, 0, 2}, record.EE: {0, 1, 2, 3}}[task]
	object := func(cell func(column int) string) string {
		var members []string
		for _, column := range order {
			members = append(members, grammar.Quote(columns[task][column])+": "+cell(column))
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	properties := object(func(column int) string {
		if choices := map[string][]string{columns[task][0]: names, "role": roles}[columns[task][column]]; choices != nil {
			return `{"enum": ` + jsonOf(choices) + "}"
		}
		return `{"type": "string"}`
	})
	schema := rawJSON(`{"type": "array", "maxItems": 16, "items": {"type": "object", "properties": ` + properties + `, "required": ` + jsonOf(columns[task]) + "}}")
	return method{
		opening: "Extract from each text a JSON array of objects with the keys " + strings.Join(columns[task], ", ") +
			". Copy values from the text. The labels are:\n- " + strings.Join(described, "\n- ") + "\n\n",
		talk: func(r record.Record, ask say) (rows [][]string, err error) {
			var right []string
			for _, row := range rowsOf(task, r) {
				right = append(right, object(func(column int) string { return grammar.Quote(row[column]) }))
			}
			reply, err := ask("Text: "+r.Text, "["+strings.Join(right, ", ")+"]", map[string]any{"json_schema": schema})
			for _, item := range gjson.Parse(reply).Array() { // This reads what it can of an answer that was cut short.
				var row []string
				for _, column := range columns[task] {
					row = append(row, item.Get(column).Str)
				}
				rows = append(rows, row)
			}
			return rows, err
		},
	}
}

// examples are the turns that come before a record's, the last one open.
func (m method) examples(w *work) []string {
	turns := []string{m.opening}
	for _, example := range w.examples {
		_, _ = m.talk(example, func(words, right string, _ map[string]any) (string, error) {
			turns[len(turns)-1] += words
			turns = append(turns, right, "")
			return right, nil
		})
	}
	return turns
}

// extractor warms the server for a method.
func (m method) extractor(ctx context.Context, s *server, w *work) (extract, error) {
	prefix, err := s.chat().Prefix(m.examples(w)...)
	if err != nil {
		return nil, err
	}
	return func(gold []record.Record) ([]record.Record, error) {
		results := make([]record.Record, len(gold))
		return results, s.onSlots(func(yield func(func(int) error) bool) {
			for i, r := range gold {
				yield(func(slot int) error {
					prompt := prefix.Continue()
					rows, err := m.talk(r, func(words, right string, options map[string]any) (string, error) {
						prompt.Say(words)
						prompt.EndTurn()
						prompt.Settle()
						reply, err := s.complete(ctx, slot, slices.Concat(prefix.Tokens(), prompt.Tokens()), right, options)
						prompt.Say(reply)
						prompt.EndTurn()
						return reply, err
					})
					results[i] = recordOf(w.request.Task, r.Text, rows)
					results[i].ID = r.ID
					return err
				})
			}
		})
	}, s.warm(ctx, prefix.Tokens())
}
