package record

import (
	"fmt"
	"strings"
	"testing"
)

func TestValidateCountsCodePointsInEveryField(t *testing.T) {
	for path, fields := range map[string]string{
		"entities[1]":                     `"entities": [{"text": "elsewhere"}, {%s}]`,
		"relations[0].subject":            `"relations": [{"subject": {%s}}]`,
		"relations[0].object":             `"relations": [{"object": {%s}}]`,
		`relations[0].qualifiers["dose"]`: `"relations": [{"qualifiers": {"dose": {%s}}}]`,
		"events[0].trigger":               `"events": [{"trigger": {%s}}]`,
		"events[0].arguments[0]":          `"events": [{"arguments": [{%s}]}]`,
		"candidates.entities[0]":          `"candidates": {"entities": [{%s}]}`,
	} {
		for offsets, valid := range map[Offsets]bool{{2, 5}: true, {3, 6}: false, {1, 4}: false, {-1, 2}: false, {5, 2}: false, {2, 2}: false} {
			mention := fmt.Sprintf(`"text": "Zoë", "start": %d, "end": %d`, offsets.Start, offsets.End)
			records, err := readAll(`{"text": "💊 Zoë", ` + fmt.Sprintf(fields, mention) + "}")
			if err != nil {
				t.Fatal(err)
			}
			err = records[0].Validate()
			if valid != (err == nil) || !valid && (!strings.HasPrefix(err.Error(), path+": ") || strings.Contains(err.Error(), "Zo")) {
				t.Errorf("%s at %v: %v", path, offsets, err)
			}
		}
	}
}

func TestValidateChecksReviewedRanges(t *testing.T) {
	r := Record{Text: "药物", Reviewed: []Offsets{{0, 2}, {0, 3}}}
	if err := r.Validate(); !strings.HasPrefix(fmt.Sprint(err), "reviewed[1]: ") {
		t.Error(err)
	}
}
