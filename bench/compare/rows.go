package main

import (
	"slices"
	"strings"

	"chatie-local/record"
)

// The peers answer with rows of strings. The first column is always the label.
var columns = map[record.Task][]string{
	record.NER: {"type", "name"},
	record.RE:  {"predicate", "subject", "object"},
	record.KG:  {"predicate", "subject", "object"},
	record.EE:  {"event", "trigger", "role", "value"},
}

func rowsOf(task record.Task, r record.Record) (rows [][]string) {
	switch task {
	case record.NER:
		for _, e := range r.Entities {
			rows = append(rows, []string{e.Type, e.Text})
		}
	case record.EE:
		for _, e := range r.Events {
			for _, argument := range e.Arguments {
				rows = append(rows, []string{e.Type, triggerOf(e), argument.Role, argument.Text})
			}
		}
	default:
		for _, link := range r.Relations {
			rows = append(rows, []string{link.Predicate, link.Subject.Text, link.Object.Text})
		}
	}
	return rows
}

func triggerOf(e record.Event) string {
	if e.Trigger == nil {
		return ""
	}
	return e.Trigger.Text
}

// recordOf drops values that are not in the text, which helps a peer's precision. A graph keeps them: its gold is often not verbatim.
func recordOf(task record.Task, text string, rows [][]string) record.Record {
	r := record.Record{Text: text}
	for _, row := range rows {
		if len(row) != len(columns[task]) || slices.Contains(row, "") || task != record.KG && !strings.Contains(text, row[len(row)-1]) {
			continue
		}
		first := record.Mention{Text: row[1]}
		switch task {
		case record.NER:
			first.Type = row[0]
			r.Entities = append(r.Entities, record.Entity{Mention: first})
		case record.EE:
			r.Events = append(r.Events, record.Event{Type: row[0], Trigger: &first, Arguments: []record.Argument{{Role: row[2], Mention: record.Mention{Text: row[3]}}}})
		default:
			if task == record.KG || strings.Contains(text, row[1]) {
				r.Relations = append(r.Relations, record.Relation{Subject: first, Predicate: row[0], Object: record.Mention{Text: row[2]}})
			}
		}
	}
	return r
}

// labels lists the work's labels, the same with their descriptions, and all event roles.
func (w *work) labels() (names, described, roles []string) {
	add := func(name string, notes ...string) {
		names = append(names, name)
		described = append(described, strings.Join(slices.DeleteFunc(append([]string{name}, notes...), func(note string) bool { return note == "" }), "; "))
	}
	switch labels := w.settings.Schema; w.request.Task {
	case record.NER:
		for _, t := range labels.EntityTypes {
			add(t.Name, t.Description)
		}
	case record.EE:
		for _, e := range labels.Events {
			first := len(roles)
			for _, role := range e.Roles {
				roles = append(roles, role.Name)
			}
			add(e.Name, e.Description, "roles: "+strings.Join(roles[first:], ", "))
		}
	default:
		for _, r := range labels.Relations {
			add(r.Name, r.Description, strings.Trim(r.SubjectType+" -> "+r.ObjectType, " ->"))
		}
	}
	slices.Sort(roles)
	return names, described, slices.Compact(roles)
}
