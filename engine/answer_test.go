package engine_test

import (
	"math"
	"slices"
	"testing"

	"chatie-local/engine"
	"chatie-local/grammar"
	"chatie-local/internal/scripted"
	"chatie-local/internal/shadow"
)

// odds gives, for what has been written of the line, the probability of each next token.
type odds map[string]map[string]float64

func askWithOdds(t *testing.T, question engine.Question, model odds) (answer *engine.Answer) {
	t.Helper()
	chat := scripted.NewChat("Ada", "Bo", "party", "-x", "Zed", "```json\n")
	backend := shadow.New(scripted.NewBlank(chat.Vocabulary.Size(), scripted.Limits), func(history []int32, row []float32) {
		_, line := scripted.Locate(chat, history)
		for piece, probability := range model[line] {
			tokens := chat.Vocabulary.Prefixes(piece)
			row[tokens[len(tokens)-1]] = float32(30 + math.Log(probability))
		}
	})
	e := engine.New(backend, scripted.Limits)
	prefix, err := chat.Prefix("Text: x", "")
	if err == nil {
		_, _ = e.Run(t.Context(), slices.Values([]engine.Job{{Prefix: prefix, Talk: func(c engine.Conversation) { answer, err = c.Ask(question) }}}))
	}
	if err != nil || e.Close() != nil {
		t.Fatal(err, e.Close())
	}
	return answer
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-3 {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

var names = grammar.List(grammar.Span(grammar.NewSource("Ada met Bo")), 9)

func TestTokensThatMeanTheSamePoolTheirProbability(t *testing.T) {
	answer := askWithOdds(t, engine.Question{Text: "Q:", Shape: names}, odds{
		`Q:`:             {` ["`: 0.8, ` [`: 0.2},
		`Q: ["`:          {`Ada`: 0.3, `Bo`: 0.1, `Zed`: 0.6},
		`Q: ["Ada`:       {` `: 0.4, `","`: 0.35, `"]`: 0.25}, // Going on is the likeliest token, but not the likeliest choice.
		`Q: ["Ada","`:    {`Bo`: 1},
		`Q: ["Ada","Bo`:  {`"]`: 1},
		`Q: ["Ada","Bo"`: {`]`: 1},
	})
	if answer.Written != " [\"Ada\",\"Bo\"]\n" {
		t.Fatalf("wrote %q", answer.Written)
	}
	ada, bo := answer.Items()[0], answer.Items()[1]
	near(t, "Ada's entry", ada.Entry(), 0.8)
	near(t, "Ada's probability", ada.Probability(), 0.75*0.6)
	near(t, "Ada's fit", ada.Fit(), 0.4)
	near(t, "Bo's entry", bo.Entry(), 0.35/0.6)
}

func TestLenienceKeepsAListGoing(t *testing.T) {
	model := odds{`Q:`: {` ["`: 0.4, ` [`: 0.6}, `Q: [`: {`]`: 1}, `Q: ["`: {`Bo`: 1}, `Q: ["Bo`: {`"]`: 1}}
	for lenience, want := range map[float64]string{0: " []\n", 1: " [\"Bo\"]\n"} {
		if got := askWithOdds(t, engine.Question{Text: "Q:", Shape: names, Lenience: lenience}, model).Written; got != want {
			t.Errorf("lenience %v wrote %q, want %q", lenience, got, want)
		}
	}
}

func TestOddsOfOptionsThatBeginAlike(t *testing.T) {
	options := []string{"party", "party-x", "Ada", "Bo"}
	answer := askWithOdds(t, engine.Question{Text: "Q:", Shape: grammar.Choice(options...)}, odds{
		`Q:`: {` "`: 1}, `Q: "`: {`party`: 0.7, `Ada`: 0.3}, `Q: "party`: {`"`: 0.4, `-x`: 0.6},
	})
	for i, want := range []float64{0.28, 0.42, 0.3, 0} {
		near(t, options[i], answer.Odds(options)[i], want)
	}
}

func TestFreeAnswersAreJudgedNotRepaired(t *testing.T) {
	for written, want := range map[string][2]bool{
		` ["Ada"]`: {true, true}, "```json\n[\"Ada\"]\n```": {true, true}, `{"a":1}`: {true, false}, `- Ada`: {}, `["Ada"`: {}, ``: {},
	} {
		if answer := engine.ParseAnswer(written, names); answer.Valid != want[0] || answer.Conforms != want[1] || want[1] != (len(answer.Items()) == 1) {
			t.Errorf("%q: %+v", written, answer)
		}
	}
}
