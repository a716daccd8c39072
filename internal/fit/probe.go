package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Probe reads labels off a sketch of the model's state, by ridge regression. A model often knows more
// than it says: its state tells types apart even where its answer favours one of them.
type Probe struct {
	// Weights has a row for each output, whose last number is the intercept.
	Weights [][]float32
}

// Read gives each output for a sketch.
func (p *Probe) Read(sketch []float32) []float64 {
	outputs := make([]float64, len(p.Weights))
	for i, weights := range p.Weights {
		outputs[i] = float64(weights[len(weights)-1])
		for j, x := range sketch {
			outputs[i] += float64(weights[j] * x)
		}
	}
	return outputs
}

// fitProbe also returns each row's outputs from a probe that did not see its fold. It picks the penalty that makes those best.
func fitProbe(sketches [][]float32, targets *mat.Dense, folds []int) (*Probe, *mat.Dense) {
	rows, outputs := targets.Dims()
	width := len(sketches[0])
	x := mat.NewDense(rows, width, nil)
	for i, sketch := range sketches {
		for j, value := range sketch {
			x.Set(i, j, float64(value))
		}
	}
	y := mat.DenseCopyOf(targets)
	xMeans, yMeans := center(x), center(y)
	var gram mat.SymDense
	gram.SymOuterK(1, x.T())
	var moments mat.Dense
	moments.Mul(x.T(), y)

	// Penalties are shares of the mean eigenvalue, so they suit any model and any number of examples.
	unit := max(1e-9, mat.Trace(&gram)/float64(width))
	shares := []float64{0.03, 0.3, 3}
	heldOut := make([]*mat.Dense, len(shares))
	for i := range heldOut {
		heldOut[i] = mat.NewDense(rows, outputs, nil)
	}
	for fold := range Folds {
		members := rowsOf(folds, fold)
		if len(members) == 0 {
			continue
		}
		xFold, yFold := pick(x, members), pick(y, members)
		var restGram mat.SymDense
		restGram.SymRankK(&gram, -1, xFold.T())
		var restMoments, predicted mat.Dense
		restMoments.Mul(xFold.T(), yFold)
		restMoments.Sub(&moments, &restMoments)
		for i, share := range shares {
			predicted.Mul(xFold, solveRidge(&restGram, &restMoments, share*unit))
			for at, row := range members {
				heldOut[i].SetRow(row, predicted.RawRowView(at))
			}
		}
	}
	best, leastError := 0, math.Inf(1)
	for i, predicted := range heldOut {
		if distance := floats.Distance(predicted.RawMatrix().Data, y.RawMatrix().Data, 2); distance < leastError {
			best, leastError = i, distance
		}
	}
	heldOut[best].Apply(func(_, j int, value float64) float64 { return value + yMeans[j] }, heldOut[best])
	return newProbe(solveRidge(&gram, &moments, shares[best]*unit), xMeans, yMeans), heldOut[best]
}

func newProbe(weights *mat.Dense, xMeans, yMeans []float64) *Probe {
	probe := &Probe{}
	for output, mean := range yMeans {
		column := mat.Col(nil, output, weights)
		row := make([]float32, 0, len(column)+1)
		for _, weight := range append(column, mean-floats.Dot(column, xMeans)) {
			row = append(row, float32(weight))
		}
		probe.Weights = append(probe.Weights, row)
	}
	return probe
}

func solveRidge(gram *mat.SymDense, moments *mat.Dense, penalty float64) *mat.Dense {
	penalized := mat.NewSymDense(gram.SymmetricDim(), nil)
	penalized.CopySym(gram)
	for i := range gram.SymmetricDim() {
		penalized.SetSym(i, i, gram.At(i, i)+penalty)
	}
	var factors mat.Cholesky
	var weights mat.Dense
	// A Gram matrix plus a share of its trace is positive definite and well conditioned, so neither step can fail.
	factors.Factorize(penalized)
	_ = factors.SolveTo(&weights, moments)
	return &weights
}

// center takes each column's mean from it, and returns the means.
func center(m *mat.Dense) []float64 {
	rows, columns := m.Dims()
	means := make([]float64, columns)
	for j := range means {
		means[j] = stat.Mean(mat.Col(nil, j, m), nil)
	}
	for i := range rows {
		floats.Sub(m.RawRowView(i), means)
	}
	return means
}

func rowsOf(folds []int, fold int) (rows []int) {
	for i, f := range folds {
		if f == fold {
			rows = append(rows, i)
		}
	}
	return rows
}

func pick(m *mat.Dense, rows []int) *mat.Dense {
	_, columns := m.Dims()
	picked := mat.NewDense(len(rows), columns, nil)
	for at, row := range rows {
		picked.SetRow(at, m.RawRowView(row))
	}
	return picked
}
