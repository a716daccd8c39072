package eval

import (
	"math"
	"slices"
)

const (
	calibrationBins = 10
	curveSteps      = 100
)

// CurvePoint is what the run would score if it kept exactly the items and candidates at or over Threshold.
type CurvePoint struct {
	Threshold float64 `json:"threshold"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Calibration compares the confidence of the scored items with how often they are right.
type Calibration struct {
	// ECE is the expected calibration error: the gap between the two in each bin, weighted by its items.
	ECE  float64 `json:"ece"`
	Bins []Bin   `json:"bins"`
}

// Bin is the items in one tenth of the range of confidence. Empty bins are left out.
type Bin struct {
	Items      int     `json:"items"`
	Confidence float64 `json:"confidence"`
	Accuracy   float64 `json:"accuracy"`
}

func judgeConfidence(comparisons []comparison, gold int) (heldBack int, curve []CurvePoint, calibration *Calibration) {
	var all, kept []fact
	for _, c := range comparisons {
		all, kept = append(all, c.predicted...), append(kept, c.kept()...)
	}
	if slices.ContainsFunc(all, func(f fact) bool { return f.confidence > 0 }) {
		curve = thresholdCurve(all, gold)
	}
	return len(all) - len(kept), curve, calibrate(kept)
}

// step is the number of whole steps under a confidence. The margin keeps 0.29 from counting as 0.28999.
func step(confidence float64, steps int) int {
	return int(min(max(confidence, 0), 1)*float64(steps) + 1e-9)
}

func thresholdCurve(facts []fact, gold int) []CurvePoint {
	var steps [curveSteps + 1]Counts
	for _, f := range facts {
		steps[step(f.confidence, curveSteps)].add(Counts{Predicted: 1, Correct: f.credit}, 1)
	}
	var curve []CurvePoint
	sum := Counts{Gold: gold}
	for i, counts := range slices.Backward(steps[:]) {
		if counts.Predicted > 0 {
			sum.add(counts, 1)
			precision, recall, f1 := sum.rates()
			curve = append(curve, CurvePoint{float64(i) / curveSteps, precision, recall, f1})
		}
	}
	return curve
}

// calibrate leaves out facts with no confidence, and returns nil if that is all of them.
func calibrate(facts []fact) *Calibration {
	var sums [calibrationBins]Bin
	total := 0
	for _, f := range facts {
		if f.confidence > 0 {
			sum := &sums[min(step(f.confidence, calibrationBins), calibrationBins-1)]
			sum.Items++
			sum.Confidence += f.confidence
			sum.Accuracy += f.credit
			total++
		}
	}
	if total == 0 {
		return nil
	}
	calibration := &Calibration{}
	for _, sum := range sums {
		if sum.Items > 0 {
			calibration.ECE += share(math.Abs(sum.Confidence-sum.Accuracy), total)
			calibration.Bins = append(calibration.Bins, Bin{sum.Items, share(sum.Confidence, sum.Items), share(sum.Accuracy, sum.Items)})
		}
	}
	return calibration
}
