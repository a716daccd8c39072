package eval

import (
	"math/rand/v2"
	"slices"
)

const resamples = 1000

// tally is a Measure with the part that each record has in it.
type tally struct {
	Measure
	parts []tallyPart
}

type tallyPart struct {
	record int
	Counts
}

func (t *tally) count(record int, counts Counts) {
	t.add(counts, 1)
	if len(t.parts) == 0 || t.parts[len(t.parts)-1].record != record {
		t.parts = append(t.parts, tallyPart{record: record})
	}
	t.parts[len(t.parts)-1].add(counts, 1)
}

// tallies makes a tally for each name that it is asked for.
type tallies struct {
	list   []*tally
	byName map[string]*tally
}

func (ts *tallies) named(name string) *tally {
	if ts.byName == nil {
		ts.byName = map[string]*tally{}
	}
	if ts.byName[name] == nil {
		ts.byName[name] = &tally{Measure: Measure{Name: name}}
		ts.list = append(ts.list, ts.byName[name])
	}
	return ts.byName[name]
}

func measures(list []*tally) []Measure {
	result := make([]Measure, len(list))
	for i, t := range list {
		result[i] = t.Measure
	}
	return result
}

// bootstrap sets the rates and their intervals. It draws whole records, since the items of one are not independent.
func bootstrap(list []*tally, records int, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	samples := make([]struct{ precision, recall, f1 []float64 }, len(list))
	drawn := make([]int, records)
	for range resamples {
		clear(drawn)
		for range records {
			drawn[random.IntN(records)]++
		}
		for i, t := range list {
			var counts Counts
			for _, part := range t.parts {
				counts.add(part.Counts, drawn[part.record])
			}
			// A sample that lacks a rare type says nothing about it, and must not count as 0.
			precision, recall, f1 := counts.rates()
			s := &samples[i]
			if counts.Predicted > 0 {
				s.precision = append(s.precision, precision)
			}
			if counts.Gold > 0 {
				s.recall = append(s.recall, recall)
			}
			if counts.Predicted+counts.Gold > 0 {
				s.f1 = append(s.f1, f1)
			}
		}
	}
	for i, t := range list {
		t.Precision, t.Recall, t.F1 = t.rates()
		s := samples[i]
		t.PrecisionInterval, t.RecallInterval, t.F1Interval = central95(s.precision), central95(s.recall), central95(s.f1)
	}
}

func central95(samples []float64) Interval {
	if len(samples) == 0 {
		return Interval{}
	}
	slices.Sort(samples)
	tail := len(samples) / 40
	return Interval{samples[tail], samples[len(samples)-1-tail]}
}
