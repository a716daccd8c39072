// Package fit learns from a user's labelled examples how far to trust each thing that a model proposes.
package fit

import (
	"math"

	"gonum.org/v1/gonum/optimize"
)

// Folds is how many parts the examples are cut into, so that each can be scored by what the others taught.
const Folds = 5

// Feature is a hashed name with a value. Hashing keeps users' words out of what is stored.
type Feature struct {
	Key   uint64
	Value float64
}

// Named makes a feature whose name has several parts.
func Named(value float64, parts ...string) Feature {
	key := uint64(14695981039346656037)
	for _, part := range parts {
		for _, b := range []byte(part) {
			key = (key ^ uint64(b)) * fnvPrime
		}
		key *= fnvPrime
	}
	return Feature{key, value}
}

const fnvPrime = 1099511628211

// Under is the feature's twin that applies only with one label.
func (f Feature) Under(label Feature) Feature { return Feature{f.Key*fnvPrime ^ label.Key, f.Value} }

// Logistic is a logistic regression: a weight for each feature.
type Logistic map[uint64]float64

// Case is what a regression learns from.
type Case struct {
	Features []Feature
	Right    bool
	Fold     int
}

// Score is the log-odds of being right.
func (l Logistic) Score(features []Feature) (score float64) {
	for _, f := range features {
		score += l[f.Key] * f.Value
	}
	return score
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(score float64) float64 { return 1 / (1 + math.Exp(-score)) }

// CrossFit returns one regression for each fold, which has not seen that fold, and last one of all the cases.
func CrossFit(cases []Case, penalty float64) []Logistic {
	table := newTable(cases)
	models := make([]Logistic, Folds+1)
	for fold := range models {
		models[fold] = table.fit(fold, penalty)
	}
	return models
}

// table is cases with their features numbered.
type table struct {
	cases   []Case
	columns [][]int32
	keys    []uint64
}

func newTable(cases []Case) *table {
	t := &table{cases: cases, columns: make([][]int32, len(cases))}
	numbers := map[uint64]int32{}
	for i, c := range cases {
		t.columns[i] = make([]int32, len(c.Features))
		for j, f := range c.Features {
			number, known := numbers[f.Key]
			if !known {
				number = int32(len(t.keys))
				numbers[f.Key], t.keys = number, append(t.keys, f.Key)
			}
			t.columns[i][j] = number
		}
	}
	return t
}

// fit minimises log loss plus penalty/2 times the squared weights, over the cases outside one fold.
func (t *table) fit(heldOut int, penalty float64) Logistic {
	model := Logistic{}
	if len(t.keys) == 0 {
		return model
	}
	gradient := make([]float64, len(t.keys))
	problem := optimize.Problem{
		Func: func(weights []float64) float64 { return t.loss(weights, gradient, heldOut, penalty) },
		Grad: func(out, _ []float64) { copy(out, gradient) }, // The optimizer asks for it right after Func, at the same point.
	}
	// The only error is a line search that can do no better, which still leaves the best point found.
	result, _ := optimize.Minimize(problem, make([]float64, len(t.keys)),
		&optimize.Settings{MajorIterations: 100, GradientThreshold: 1e-2}, &optimize.LBFGS{Store: 6})
	for i, weight := range result.X {
		if math.Abs(weight) > 1e-3 {
			model[t.keys[i]] = weight
		}
	}
	return model
}

func (t *table) loss(weights, gradient []float64, heldOut int, penalty float64) (loss float64) {
	for i, weight := range weights {
		loss += penalty * weight * weight / 2
		gradient[i] = penalty * weight
	}
	for i, c := range t.cases {
		if c.Fold == heldOut {
			continue
		}
		margin, sign := 0.0, -1.0
		if c.Right {
			sign = 1
		}
		for j, column := range t.columns[i] {
			margin += sign * weights[column] * c.Features[j].Value
		}
		loss += math.Log1p(math.Exp(-math.Abs(margin))) + max(0, -margin)
		slope := -sign * Sigmoid(-margin)
		for j, column := range t.columns[i] {
			gradient[column] += slope * c.Features[j].Value
		}
	}
	return loss
}
