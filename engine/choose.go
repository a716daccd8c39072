package engine

import (
	"cmp"
	"math"
	"slices"
)

// minDetour is the least share of probability for which a token not taken is remembered.
const minDetour = 1e-4

// option is an allowed token.
type option struct {
	token  int32
	piece  string
	weight float64
}

// choose picks among the allowed tokens one byte at a time, always towards the greatest sum of probability.
// So `",` and `"]` pool their votes for ending a value, and each byte of the answer gets a probability of its own.
func (w *writer) choose(row []float32, total float32) int32 {
	peak := float32(math.Inf(-1))
	for _, token := range w.allowed {
		peak = max(peak, row[token])
	}
	options := make([]option, len(w.allowed))
	for i, token := range w.allowed {
		options[i] = option{token, w.vocabulary.Piece(token), math.Exp(float64(row[token] - peak))}
	}
	mass := sum(options)
	logFit := min(0, math.Log(mass)+float64(peak-total))
	for depth := 0; ; depth++ {
		taken := w.heaviest(options, depth)
		if len(taken[0].piece) == depth {
			w.answer.decisions = append(w.answer.decisions, decision{at: len(w.text), logFit: logFit})
			return slices.MaxFunc(taken, func(a, b option) int { return cmp.Compare(a.weight, b.weight) }).token
		}
		if len(taken) < len(options) {
			made := decision{at: len(w.text) + depth, logProbability: math.Log(sum(taken) / mass)}
			for _, other := range options {
				if nextByte(other, depth) != nextByte(taken[0], depth) && len(other.piece) > depth && other.weight >= minDetour*mass {
					made.detours = append(made.detours, detour{other.piece[depth:], other.weight / mass})
				}
			}
			w.answer.decisions = append(w.answer.decisions, made)
		}
		options, mass = taken, sum(taken)
	}
}

// heaviest returns the likeliest run of options that agree on their byte at depth, or that end there.
func (w *writer) heaviest(options []option, depth int) []option {
	// Where a list may end, a token that stops short means "]": one that went on would have been a longer token.
	lenient := w.question.Lenience > 0 && w.matcher.ListMayEndAfter(options[0].piece[:depth])
	var best []option
	bestMass := -1.0
	for len(options) > 0 {
		next, count := nextByte(options[0], depth), 1
		for count < len(options) && nextByte(options[count], depth) == next {
			count++
		}
		mass := sum(options[:count])
		if lenient && (next == ']' || next < 0) {
			mass /= 1 + w.question.Lenience
		}
		if mass > bestMass {
			best, bestMass = options[:count], mass
		}
		options = options[count:]
	}
	return best
}

func nextByte(o option, depth int) int {
	if depth == len(o.piece) {
		return -1
	}
	return int(o.piece[depth])
}

func sum(options []option) (mass float64) {
	for _, o := range options {
		mass += o.weight
	}
	return mass
}
