package trainer

import "cmp"

// Settings replace the defaults for a model's size, where they are not zero.
type Settings struct {
	Epochs, Rank, MaxSteps int
	LearningRate           float64
}

// recipe is read by Recipe in train/chatie_train/job.py.
type recipe struct {
	Rank               int     `json:"rank"`
	Alpha              int     `json:"alpha"`
	LearningRate       float64 `json:"learning_rate"`
	Warmup             float64 `json:"warmup"`
	Steps              int     `json:"steps"`
	StepsPerCheckpoint int     `json:"steps_per_checkpoint"`
}

type defaults struct {
	Settings
	packTokens int
}

// defaultsFor gives a large model the recipe of "Building Knowledge Graphs with Local LLMs". A small one has
// more to learn, and is tuned on less text, so it takes more and longer steps.
func defaultsFor(parameters int64) defaults {
	const largeFrom = 3.5e9
	if parameters >= largeFrom {
		return defaults{Settings{Epochs: 3, Rank: 64, LearningRate: 3e-5}, 2048}
	}
	return defaults{Settings{Epochs: 5, Rank: 16, LearningRate: 1e-3}, 640}
}

func (d defaults) recipe(chosen Settings, stepsPerEpoch int) recipe {
	const warmup, checkpoints, maxStepsPerCheckpoint = 0.03, 10, 50
	rank, steps := cmp.Or(chosen.Rank, d.Rank), cmp.Or(chosen.Epochs, d.Epochs)*stepsPerEpoch
	steps = min(steps, cmp.Or(chosen.MaxSteps, steps))
	return recipe{
		Rank: rank, Alpha: 2 * rank, LearningRate: cmp.Or(chosen.LearningRate, d.LearningRate), Warmup: warmup,
		Steps: steps, StepsPerCheckpoint: min(max(1, steps/checkpoints), maxStepsPerCheckpoint),
	}
}
