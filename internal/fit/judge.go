package fit

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// minOfEach is the fewest right and the fewest wrong options from which a judge is learnt.
const minOfEach = 20

// Sample is one candidate, with the labels that it might take.
type Sample struct {
	// Sketch is the model's state when asked about the candidate, and Cues describe its words.
	Sketch  []float32
	Cues    []Feature
	Options []Option
	Fold    int
}

// Option is one label for a candidate.
type Option struct {
	Label string
	// Signals are what the model said for it, such as log-probabilities.
	Signals []Feature
	Right   bool
}

// Judge turns what is known of a candidate into the probability that each of its labels is right.
// A probe on the sketch and a regression on the cues each give an opinion; Blend weighs these with the signals.
type Judge struct {
	// Outputs numbers the probe's output for each label. Output 0 is for any label at all.
	Outputs     map[string]int
	Probe       *Probe
	Cues, Blend Logistic
	// Threshold is the confidence above which keeping an item raises the expected F1.
	Threshold float64
}

// Confidences has one number for each of the sample's options.
func (j *Judge) Confidences(sample Sample) []float64 {
	return j.confidences(j.blendFeatures(sample, j.Probe.Read(sample.Sketch), j.Cues))
}

func (j *Judge) confidences(options [][]Feature) []float64 {
	confidences := make([]float64, len(options))
	for i, features := range options {
		confidences[i] = Sigmoid(j.Blend.Score(features))
	}
	return confidences
}

// NewJudge learns from samples, among which missed more right answers were never proposed. It also returns
// the confidences that it would have given them unseen. The judge is nil if there is too little to learn from.
func NewJudge(samples []Sample, missed int) (*Judge, [][]float64) {
	j := &Judge{Outputs: map[string]int{}}
	var cueCases []Case
	right := 0
	for _, sample := range samples {
		for _, option := range sample.Options {
			cueCases = append(cueCases, Case{cueFeatures(sample, option), option.Right, sample.Fold})
			if option.Right {
				right++
				j.Outputs[option.Label] = cmp.Or(j.Outputs[option.Label], len(j.Outputs)+1)
			}
		}
	}
	if min(right, len(cueCases)-right) < minOfEach {
		return nil, nil
	}
	readings := j.learnProbe(samples)
	cues := CrossFit(cueCases, 1)
	j.Cues = cues[Folds]

	var cases []Case
	features := make([][][]Feature, len(samples))
	for i, sample := range samples {
		features[i] = j.blendFeatures(sample, readings.RawRowView(i), cues[sample.Fold])
		for k, option := range sample.Options {
			cases = append(cases, Case{Features: features[i][k], Right: option.Right})
		}
	}
	j.Blend = newTable(cases).fit(Folds, 0.5)
	j.Threshold = j.bestF1(cases, right+missed) / 2 // For calibrated confidences, the best threshold is half the best F1.
	unseen := make([][]float64, len(samples))
	for i := range samples {
		unseen[i] = j.confidences(features[i])
	}
	return j, unseen
}

func (j *Judge) learnProbe(samples []Sample) (readings *mat.Dense) {
	targets := mat.NewDense(len(samples), len(j.Outputs)+1, nil)
	sketches, folds := make([][]float32, len(samples)), make([]int, len(samples))
	for i, sample := range samples {
		sketches[i], folds[i] = sample.Sketch, sample.Fold
		for _, option := range sample.Options {
			if option.Right {
				targets.Set(i, 0, 1)
				targets.Set(i, j.Outputs[option.Label], 1)
			}
		}
	}
	j.Probe, readings = fitProbe(sketches, targets, folds)
	return readings
}

func cueFeatures(sample Sample, option Option) []Feature {
	label := Named(1, "label", option.Label)
	features := append(make([]Feature, 0, 2*len(sample.Cues)+1), label)
	for _, cue := range sample.Cues {
		features = append(features, cue, cue.Under(label))
	}
	return features
}

func (j *Judge) blendFeatures(sample Sample, reading []float64, cues Logistic) [][]Feature {
	// A reading is near 0 or 1. This brings it to the scale of log-odds, so that one penalty suits all weights.
	const scale = 4
	readings := make([]float64, len(sample.Options))
	for i, option := range sample.Options {
		if output, known := j.Outputs[option.Label]; known {
			readings[i] = reading[output]
		}
	}
	options := make([][]Feature, len(sample.Options))
	for i, option := range sample.Options {
		options[i] = append([]Feature{
			Named(scale, "bias"), Named(1, "label", option.Label),
			Named(scale*readings[i], "probe"), Named(scale*reading[0], "probe any"),
			Named(scale*(readings[i]-slices.Max(readings)), "probe behind"),
			Named(cues.Score(cueFeatures(sample, option)), "cues"),
		}, option.Signals...)
	}
	return options
}

func (j *Judge) bestF1(cases []Case, gold int) (best float64) {
	slices.SortStableFunc(cases, func(a, b Case) int { return cmp.Compare(j.Blend.Score(b.Features), j.Blend.Score(a.Features)) })
	right := 0
	for i, c := range cases {
		if c.Right {
			right++
		}
		best = max(best, 2*float64(right)/float64(i+1+gold))
	}
	return best
}
