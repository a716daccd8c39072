package gold

import (
	"github.com/tidwall/gjson"

	"chatie-local/record"
)

func withEvents(id, text gjson.Result) record.Record {
	return record.Record{ID: id.String(), Text: text.String(), Items: record.Items{Events: []record.Event{}}}
}

func newEvent(eventType gjson.Result, trigger record.Mention) record.Event {
	event := record.Event{Type: eventType.String(), Arguments: []record.Argument{}}
	if trigger.Text != "" {
		event.Trigger = &trigger
	}
	return event
}

func readDuEE(object gjson.Result) (record.Record, error) {
	r := withEvents(object.Get("id"), object.Get("text"))
	for _, e := range object.Get("event_list").Array() {
		event := newEvent(e.Get("event_type"), placed(e.Get("trigger"), e.Get("trigger_start_index")))
		for _, a := range e.Get("arguments").Array() {
			event.Arguments = append(event.Arguments, record.Argument{
				Role: a.Get("role").String(), Mention: placed(a.Get("argument"), a.Get("argument_start_index")),
			})
		}
		r.Events = append(r.Events, event)
	}
	return r, nil
}

// readCASIE makes each mention of an event one event, typed by its subtype.
func readCASIE(object gjson.Result) (record.Record, error) {
	r := withEvents(object.Get("sourcefile"), object.Get("content"))
	for _, e := range object.Get("cyberevent.hopper.#.events|@flatten").Array() {
		event := newEvent(e.Get("subtype"), placed(e.Get("nugget.text"), e.Get("nugget.startOffset")))
		for _, a := range e.Get("argument").Array() {
			event.Arguments = append(event.Arguments, record.Argument{
				Role: a.Get("role.type").String(), Mention: placed(a.Get("text"), a.Get("startOffset")),
			})
		}
		r.Events = append(r.Events, event)
	}
	return r, nil
}

// readPHEE names a sub-role after its main role, as in Treatment.Drug, and makes each fragment an argument.
func readPHEE(object gjson.Result) (record.Record, error) {
	r := withEvents(object.Get("id"), object.Get("context"))
	for _, e := range object.Get("annotations.0.events").Array() {
		event := newEvent(e.Get("event_type"), placed(e.Get("Trigger.text.0.0"), e.Get("Trigger.start.0.0")))
		eachPHEERole(e, func(role string, main gjson.Result) {
			event.Arguments = append(event.Arguments, pheeFragments(role, main)...)
			eachPHEERole(main, func(subRole string, sub gjson.Result) {
				event.Arguments = append(event.Arguments, pheeFragments(role+"."+subRole, sub)...)
			})
			for _, combination := range main.Get("Combination").Array() {
				event.Arguments = append(event.Arguments, pheeFragments("Combination.Drug", combination.Get("Drug"))...)
			}
		})
		r.Events = append(r.Events, event)
	}
	return r, nil
}

func eachPHEERole(parent gjson.Result, visit func(role string, spans gjson.Result)) {
	parent.ForEach(func(key, spans gjson.Result) bool {
		if spans.IsObject() && key.String() != "Trigger" {
			visit(key.String(), spans)
		}
		return true
	})
}

func pheeFragments(role string, spans gjson.Result) []record.Argument {
	var arguments []record.Argument
	starts := spans.Get("start|@flatten").Array()
	for i, text := range spans.Get("text|@flatten").Array() {
		var start gjson.Result
		if i < len(starts) {
			start = starts[i]
		}
		arguments = append(arguments, record.Argument{Role: role, Mention: placed(text, start)})
	}
	return arguments
}
