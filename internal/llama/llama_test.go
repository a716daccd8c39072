package llama

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"

	"chatie-local/internal/testenv"
)

func TestLogSumExp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, length := range []int{1, 15, 16, 17, 1000, 151936} {
		row, exact := make([]float32, length), make([]float64, length)
		for i := range row {
			if row[i] = float32(random.NormFloat64() * 6); i%7 == 3 {
				row[i] = float32(math.Inf(-1))
			}
			exact[i] = float64(row[i])
		}
		if got, want := LogSumExp(row), floats.LogSumExp(exact); math.Abs(float64(got)-want) > 1e-4 {
			t.Errorf("length %d: got %v, want %v", length, got, want)
		}
	}
}

func BenchmarkLogSumExp(b *testing.B) {
	row := make([]float32, 151936)
	for b.Loop() {
		LogSumExp(row)
	}
}

func TestAClosedModelRefusesToTokenize(t *testing.T) {
	model, err := LoadVocabulary(testenv.Source("models/ggml-vocab-llama-spm.gguf"))
	if err != nil {
		t.Fatal(err)
	}
	model.Close()
	if _, err := model.Tokenize("late"); err == nil {
		t.Error("no error")
	}
}

func TestWhatWouldAbortIsAnError(t *testing.T) {
	model, err := Load(t.Context(), filepath.Join(testenv.TinyModels(t), "gemma2.gguf"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	if _, err := model.NewContext(ContextOptions{Cells: 512, Batch: 128, Threads: 1}); err == nil {
		t.Error("a batch smaller than the count of sequences was accepted")
	}
	c, err := model.NewContext(ContextOptions{Cells: 512, Batch: 300, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	manyRows := make([]Entry, 300)
	for i := range manyRows {
		manyRows[i] = Entry{Position: int32(i), WantsLogits: true}
	}
	for name, batch := range map[string][]Entry{
		"empty": nil, "too long": make([]Entry, 301), "too many rows": manyRows, "bad token": {{Token: 1 << 30}}, "bad id": {{Sequence: MaxSequences}},
	} {
		if _, err := c.Decode(t.Context(), batch); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Decode(cancelled, manyRows[:9]); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled decode gave %v", err)
	}
	_, end, _ := model.Edges()
	for _, token := range []int32{end, 500, -1, 1 << 30} {
		grammar, err := model.NewGrammar(`root ::= "never"`)
		if err != nil || grammar.Accept(token) == nil {
			t.Errorf("token %d was accepted: %v", token, err)
		}
		grammar.Close()
	}
}
