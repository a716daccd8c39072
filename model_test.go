package chatie_test

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/testenv"
	"chatie-local/record"
)

func TestEveryTaskOnARealModel(t *testing.T) {
	if testing.Short() {
		t.Skip("a real model is slow")
	}
	extractor := closeAfter(t, must(chatie.Open(t.Context(), testenv.Model(t), chatie.Options{})))
	const appointment, job = "Microsoft named Laura Chen chief scientist on Friday in Paris.", "Laura Chen works for Microsoft and lives in Paris."
	run := func(request chatie.Request) record.Items {
		request.MinConfidence = new(0.0)
		result := extract(t, extractor, cmp.Or(map[record.Task]string{record.RE: job, record.KG: job}[request.Task], appointment), request)
		if result.Status != record.OK {
			t.Errorf("%s: %q", request.Task, result.Problems)
		}
		return result.Items
	}
	isLaura := func(m record.Mention) bool { return m.Text == "Laura Chen" }
	linksLaura := func(r record.Relation) bool {
		return isLaura(r.Subject) && r.Predicate == "works_for" && r.Object.Text == "Microsoft"
	}

	found := run(chatie.Request{})
	if !slices.ContainsFunc(found.Entities, func(e record.Entity) bool { return isLaura(e.Mention) && e.Type == "person" && e.Confidence > 0.3 }) {
		t.Errorf("ner: %+v", found)
	}
	if again := run(chatie.Request{}); !reflect.DeepEqual(plainest(found), plainest(again)) {
		t.Errorf("ner gave %+v, then %+v", found, again)
	}
	if sampled := run(chatie.Request{Constrain: engine.GBNF}); !reflect.DeepEqual(plainest(found), plainest(sampled)) {
		t.Errorf("the matcher gave %+v, and llama.cpp's sampler %+v", found, sampled)
	}
	for _, task := range []record.Task{record.RE, record.KG} {
		if found := run(chatie.Request{Task: task}); !slices.ContainsFunc(found.Relations, linksLaura) {
			t.Errorf("%s: %+v", task, found)
		}
	}
	if found := run(chatie.Request{Task: record.EE}); !slices.ContainsFunc(found.Events, func(e record.Event) bool {
		return e.Type == "appointment" && slices.ContainsFunc(e.Arguments, func(a record.Argument) bool { return isLaura(a.Mention) })
	}) {
		t.Errorf("ee: %+v", found)
	}
}

// plainest keeps the entities that no rounding could tip.
func plainest(items record.Items) (sure []record.Mention) {
	for _, e := range items.Entities {
		if e.Text == "Laura Chen" || e.Text == "Microsoft" {
			sure = append(sure, e.Mention)
		}
	}
	return sure
}
