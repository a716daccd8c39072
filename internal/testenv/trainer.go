package testenv

import "testing"

// Trainer returns the Python that can train, and a very small real model as a folder of safetensors and as a GGUF.
func Trainer(t testing.TB) (python, base, model string) {
	base = variable(t, "CHATIE_TEST_BASE")
	return variable(t, "CHATIE_TRAIN_PYTHON"), base, base + ".gguf"
}
