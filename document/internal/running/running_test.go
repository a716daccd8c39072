package running

import (
	"slices"
	"testing"
)

func TestOnlyLinesOnNearbyPagesRun(t *testing.T) {
	const dose, title = "Velorin 5 mg daily.", "Orlen v. Padwick"
	for name, c := range map[string]struct {
		lines map[int]string
		want  []int
	}{
		"now and then":                 {map[int]string{3: dose, 15: dose, 28: dose}, nil},
		"numbers that match the pages": {map[int]string{5: dose, 10: "Velorin 10 mg daily."}, nil},
		"right-hand pages":             {map[int]string{3: title, 5: title, 7: title}, []int{3, 5, 7}},
		"two parts far apart":          {map[int]string{1: title, 2: title, 3: title, 15: title, 28: title, 29: title, 30: title}, []int{1, 2, 3, 28, 29, 30}},
		"page numbers":                 {map[int]string{8: "Page 1", 9: "Page 2"}, []int{8, 9}},
	} {
		edges := make([][]string, 30)
		for page, line := range c.lines {
			edges[page-1] = []string{line}
		}
		var got []int
		for i, keys := range Find(edges) {
			if len(keys) > 0 {
				got = append(got, i+1)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: running on pages %v, want %v", name, got, c.want)
		}
	}
}
