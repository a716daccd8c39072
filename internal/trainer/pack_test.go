package trainer

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func (p pack) pathTo(index int32) []int32 {
	if index < 0 {
		return nil
	}
	return append(p.pathTo(p.Parents[index]), p.Tokens[index])
}

// randomPassages start with the same ten tokens. Beside them, it counts how often each conversation's last token is to be learnt.
func randomPassages(random *rand.Rand) (passages []passage, want map[string]int) {
	want = map[string]int{}
	for range 1 + random.IntN(12) {
		var p passage
		nodes, learnt := map[edge]int32{}, map[string]bool{}
		for range 1 + random.IntN(20) {
			tokens, written := []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, make([]bool, 10)
			for range 1 + random.IntN(12) {
				tokens, written = append(tokens, random.Int32N(3)), append(written, random.IntN(2) == 0)
				if written[len(written)-1] {
					learnt[fmt.Sprint(tokens)] = true
				}
			}
			p.merge(tokens, written, nodes)
		}
		for conversation := range learnt {
			want[conversation]++
		}
		passages = append(passages, p)
	}
	return passages, want
}

func TestPacksLearnEachAnswerTokenOnceAfterItsOwnPath(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		passages, want := randomPassages(random)
		limit, got := 45+random.IntN(200), map[string]int{}
		for _, p := range packPassages(passages, limit) {
			held := map[string]bool{}
			for i := range p.Tokens {
				held[fmt.Sprint(p.pathTo(int32(i)))] = true
			}
			if len(p.Tokens) > limit || len(held) < len(p.Tokens) {
				t.Fatalf("seed %d: a pack has %d tokens, %d of them distinct, and the limit is %d", seed, len(p.Tokens), len(held), limit)
			}
			for i, source := range p.Sources {
				got[fmt.Sprint(append(p.pathTo(source), p.Labels[i]))]++
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestAPathLongerThanAPackStaysWhole(t *testing.T) {
	var short, long passage
	short.merge([]int32{1, 2}, []bool{false, true}, map[edge]int32{})
	long.merge(slices.Repeat([]int32{1}, 100), append(make([]bool, 90), slices.Repeat([]bool{true}, 10)...), map[edge]int32{})
	if packs := packPassages([]passage{short, long}, 20); len(packs) != 2 || len(packs[0].Labels)*len(packs[1].Labels) != 10 {
		t.Errorf("got %v", packs)
	}
}

func TestRecipes(t *testing.T) {
	large := defaultsFor(7.6e9)
	if got := large.recipe(Settings{}, 1000); got != (recipe{64, 128, 3e-5, 0.03, 3000, 50}) || large.packTokens != 2048 {
		t.Errorf("a 7B model gets %+v", got)
	}
	if got := defaultsFor(3.6e8).recipe(Settings{Epochs: 1, Rank: 8, MaxSteps: 500}, 40); got != (recipe{8, 16, 1e-3, 0.03, 40, 4}) {
		t.Errorf("a small model gets %+v", got)
	}
}
