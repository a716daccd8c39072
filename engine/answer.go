package engine

import (
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/grammar"
)

// Answer is the model's JSON, with how likely each part of it was.
type Answer struct {
	Value
	// Written is all that the model wrote.
	Written string
	// Valid JSON that Conforms to the shape is certain under a grammar. Otherwise Value is empty.
	Valid, Conforms bool
	// CutShort says that the answer was ended by a limit, not by the model.
	CutShort bool
	// Sketch is the log-probability of evenly spaced tokens at the answer's first choice. Logits are a linear
	// function of the model's last hidden state, so this is a projection of what it makes of the question.
	Sketch    []float32
	decisions []decision
}

// decision is what the model made of one byte of an answer.
type decision struct {
	at int
	// logProbability is that of the byte among those that the grammar allowed, and logFit that of the model
	// writing anything allowed at all.
	logProbability, logFit float64
	detours                []detour
}

// detour is how a token that was not taken would have gone on from a decision.
type detour struct {
	text        string
	probability float64
}

// ParseAnswer reads an answer that came with no probabilities, and takes it as certain.
func ParseAnswer(written string, shape grammar.Shape) *Answer {
	answer := &Answer{}
	answer.parse(written, shape)
	return answer
}

func (a *Answer) parse(written string, shape grammar.Shape) {
	start, end := unfence(written)
	json := gjson.Parse(written[start:end])
	json.Index = start
	a.Written, a.Valid = written, gjson.Valid(written[start:end])
	a.Conforms = a.Valid && shape.Fits(json)
	if a.answer = a; a.Conforms {
		a.json = json
	}
}

// unfence finds the text inside white space and the Markdown fence that models put around free JSON.
func unfence(text string) (start, end int) {
	const space = " \t\r\n"
	inner := strings.TrimLeft(text, space)
	if fenced, ok := strings.CutPrefix(inner, "```"); ok {
		inner = strings.TrimLeft(strings.TrimPrefix(fenced, "json"), space)
	}
	start = len(text) - len(inner)
	return start, start + len(strings.TrimRight(inner, space+"`"))
}

// Value is a part of an answer.
type Value struct {
	json   gjson.Result
	answer *Answer
}

// Text is a string's content.
func (v Value) Text() string { return v.json.Str }

// Items are an array's items, or an object's values.
func (v Value) Items() []Value {
	var items []Value
	v.json.ForEach(func(_, item gjson.Result) bool {
		items = append(items, Value{item, v.answer})
		return true
	})
	return items
}

// Field is an object's member.
func (v Value) Field(key string) (field Value) {
	v.json.ForEach(func(name, member gjson.Result) bool {
		field = Value{member, v.answer}
		return name.Str != key
	})
	return field
}

// Entry is the probability that the model would start this item of a list, and not end the list.
func (v Value) Entry() float64 { return v.probability(v.json.Index-1, v.json.Index+1) }

// Probability is that of the value, once begun, among the values that the grammar allowed.
func (v Value) Probability() float64 { return v.probability(v.json.Index+1, v.end()) }

// Fit is the probability that the model would have kept to the grammar unaided. It is low when the
// model wanted to write something that is not in the text, and was held to a real span instead.
func (v Value) Fit() float64 {
	logFit := 0.0
	for _, made := range v.answer.decisions {
		if v.json.Index < made.at && made.at < v.end() {
			logFit += made.logFit
		}
	}
	return math.Exp(logFit)
}

func (v Value) end() int { return v.json.Index + len(v.json.Raw) }

func (v Value) probability(start, end int) float64 {
	logProbability := 0.0
	for _, made := range v.answer.decisions {
		if start <= made.at && made.at < end {
			logProbability += made.logProbability
		}
	}
	return math.Exp(logProbability)
}

// Detour is a string that the model might have written in a value's place.
type Detour struct {
	// Start is the string as far as one token past the parting of the ways, in JSON and with its opening quote.
	Start       string
	Probability float64
}

// Detours lists the ways not taken within a string.
func (v Value) Detours() []Detour {
	var detours []Detour
	for _, made := range v.answer.decisions {
		if v.json.Index < made.at && made.at < v.end() && len(made.detours) > 0 {
			reached := v.probability(v.json.Index+1, made.at)
			for _, other := range made.detours {
				detours = append(detours, Detour{v.answer.Written[v.json.Index:made.at] + other.text, reached * other.probability})
			}
		}
	}
	return detours
}

// LeadsTo reports whether the detour agrees with text as far as it goes.
func (d Detour) LeadsTo(text string) bool {
	quoted := grammar.Quote(text)
	return strings.HasPrefix(quoted, d.Start) || strings.HasPrefix(d.Start, quoted)
}

// Odds gives each option of a choice its probability. Options that begin alike share the probability of that beginning.
func (v Value) Odds(options []string) []float64 {
	odds := make([]float64, len(options))
	for i, option := range options {
		if option == v.Text() {
			odds[i] = v.Probability()
		}
	}
	var reached []int
	for _, other := range v.Detours() {
		reached = reached[:0]
		for i, option := range options {
			if other.LeadsTo(option) {
				reached = append(reached, i)
			}
		}
		for _, i := range reached {
			odds[i] += other.Probability / float64(len(reached))
		}
	}
	return odds
}
