package trainer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"chatie-local/models"
)

// survey is what train/chatie_train/survey.py finds in the base's folder and on this machine.
type survey struct {
	Parameters int64       `json:"parameters"`
	Norms      [][]float32 `json:"norms"`
	Cards      int         `json:"cards"`
	BFloat16   bool        `json:"bfloat16"`
}

// survey refuses a base that is not the model of the GGUF, whose adapter would load but give nonsense.
func (r *Run) survey(ctx context.Context) (found survey, err error) {
	text, err := r.python.output(ctx, "-m", "chatie_train.survey", r.Base, strconv.Itoa(models.IdentityValues))
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	switch {
	case err != nil:
		return found, fmt.Errorf("cannot read %s with %s; if a module is missing, run 'chatie-local train setup': %w", r.Base, r.python.path, err)
	case found.Parameters == 0:
		return found, refusef("--base %s has no model*.safetensors; copy the publisher's weights into it", r.Base)
	case !r.identity.ConvertedFrom(found.Norms):
		return found, refusef("--base %s is not the model of %s (%s): their weights differ; give the folder that the GGUF was converted from, "+
			"and mind that a model and its \"Instruct\" version are two models", r.Base, r.Model, r.identity.Name)
	case found.Cards == 0:
		return found, found.checkCPU(r.GPU, models.Inspect())
	}
	return found, nil
}

// checkCPU refuses a run on the CPU that was meant for a card, or whose weights alone would not fit.
func (s survey) checkCPU(gpu string, machine models.Machine) error {
	weights := 4 * s.Parameters
	if s.BFloat16 {
		weights /= 2
	}
	switch {
	case gpu != models.CPU && machine.Driver != "":
		return refusef("PyTorch finds no card to use, though NVIDIA's driver %s is installed; check --gpu and CUDA_VISIBLE_DEVICES, update the driver, "+
			"set %s to a Python whose PyTorch suits it, or train on the CPU with --gpu none", machine.Driver, pythonVariable)
	case gpu != models.CPU && gpu != "":
		return refusef("PyTorch finds no card %s; check nvidia-smi, or train on the CPU with --gpu none", gpu)
	case weights > machine.FreeBytes:
		return refusef("on the CPU the weights alone need %.1f GB of memory and %.1f GB are free; close other programs, or use a GPU or a smaller model",
			float64(weights)/1e9, float64(machine.FreeBytes)/1e9)
	}
	return nil
}

func (s survey) method() string {
	precision := "float32"
	if s.BFloat16 {
		precision = "bfloat16"
	}
	if s.Cards == 0 {
		return "by LoRA on the CPU, in " + precision
	}
	return fmt.Sprintf("by QLoRA on %d GPU(s), in %s", s.Cards, precision)
}

// cardVariables hides from Python every card but the chosen one, which is counted among those that are visible now.
func cardVariables(gpu string) ([]string, error) {
	const variable = "CUDA_VISIBLE_DEVICES"
	card, err := strconv.Atoi(gpu)
	switch {
	case gpu == "":
		return nil, nil
	case gpu == models.CPU:
		return []string{variable + "="}, nil
	case err != nil || card < 0:
		return nil, refusef("--gpu takes a card's number, from 0, or 'none'")
	}
	if listed, set := os.LookupEnv(variable); set {
		visible := strings.Split(listed, ",")
		if card >= len(visible) {
			return nil, refusef("%s lists no card %d; change it or --gpu", variable, card)
		}
		gpu = visible[card]
	}
	return []string{variable + "=" + gpu}, nil
}
