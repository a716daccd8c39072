package training

import (
	"maps"
	"slices"

	"chatie-local/record"
	"chatie-local/schema"
)

// votes counts the types seen under each key.
type votes map[string]map[string]int

func (v votes) add(key, entityType string) {
	if entityType == "" {
		return
	}
	if v[key] == nil {
		v[key] = map[string]int{}
	}
	v[key][entityType]++
}

// agreed is the type that has at least four votes in five, or "".
func (v votes) agreed(key string) string {
	total := 0
	for _, count := range v[key] {
		total += count
	}
	for _, name := range slices.Sorted(maps.Keys(v[key])) {
		if 5*v[key][name] >= 4*total {
			return name
		}
	}
	return ""
}

// inferTypes gives a type to the subjects and objects of records that label no entities, and counts them.
// It asks in turn the schema's relation, the same name elsewhere, the same end of the predicate elsewhere,
// and the general schema's relation of that meaning. What they give then types the same name in other triples.
func inferTypes(samples []*sample, labels *schema.Schema) (inferred int, err error) {
	general, err := schema.Load("general")
	if err != nil {
		return 0, err
	}
	declared, usual := map[string]string{}, map[string]string{}
	for _, r := range labels.Relations {
		declared["subject "+r.Name], declared["object "+r.Name] = r.SubjectType, r.ObjectType
	}
	for _, r := range general.Relations {
		for end, name := range map[string]string{"subject ": r.SubjectType, "object ": r.ObjectType} {
			if slices.ContainsFunc(labels.EntityTypes, func(t schema.EntityType) bool { return t.Name == name }) {
				usual[end+general.Predicate(r.Name)] = name
			}
		}
	}
	fill := func(guess func(m *record.Mention, end, predicate string) string) {
		eachEnd(samples, func(s *sample, m *record.Mention, end, predicate string) {
			if s.Entities == nil && m.Type == "" {
				if m.Type = guess(m, end, predicate); m.Type != "" {
					inferred++
				}
			}
		})
	}
	fill(func(_ *record.Mention, end, predicate string) string { return declared[end+predicate] })
	byName, byEnd := countTypes(samples)
	fill(func(m *record.Mention, _, _ string) string { return byName.agreed(m.Value()) })
	fill(func(_ *record.Mention, end, predicate string) string { return byEnd.agreed(end + predicate) })
	fill(func(_ *record.Mention, end, predicate string) string { return usual[end+general.Predicate(predicate)] })
	byName, _ = countTypes(samples)
	fill(func(m *record.Mention, _, _ string) string { return byName.agreed(m.Value()) })
	return inferred, nil
}

func eachEnd(samples []*sample, visit func(s *sample, m *record.Mention, end, predicate string)) {
	for _, s := range samples {
		for i := range s.Relations {
			r := &s.Relations[i]
			visit(s, &r.Subject, "subject ", r.Predicate)
			visit(s, &r.Object, "object ", r.Predicate)
		}
	}
}

func countTypes(samples []*sample) (byName, byEnd votes) {
	byName, byEnd = votes{}, votes{}
	for _, s := range samples {
		for _, e := range s.Entities {
			byName.add(e.Value(), e.Type)
		}
	}
	eachEnd(samples, func(_ *sample, m *record.Mention, end, predicate string) {
		byName.add(m.Value(), m.Type)
		byEnd.add(end+predicate, m.Type)
	})
	return byName, byEnd
}
