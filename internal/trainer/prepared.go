package trainer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"chatie-local/internal/training"
	"chatie-local/models"
	"chatie-local/tasks"
)

// Prepared is a folder that 'train prepare' wrote.
type Prepared struct {
	Folder   string
	Tuning   *tasks.Tuning
	manifest []byte
}

// ReadPrepared checks that a folder is whole, and that this program still asks its questions.
func ReadPrepared(folder string) (*Prepared, error) {
	p := &Prepared{Folder: folder}
	for _, name := range training.Files {
		if !exists(p.Path(name)) {
			return nil, refusef("%s has no %s; give a folder that 'train prepare' wrote", folder, name)
		}
	}
	var err error
	if p.manifest, err = os.ReadFile(p.Path(training.ManifestFile)); err != nil {
		return nil, err
	}
	if p.Tuning, err = tasks.ParseTuning(p.manifest); err != nil {
		return nil, refusef("cannot train on %s: %w", folder, err)
	}
	return p, nil
}

// Path is that of one of training.Files.
func (p *Prepared) Path(name string) string { return filepath.Join(p.Folder, name) }

// packs spells the rows in the tokens and chat template of a GGUF.
func (p *Prepared) packs(ctx context.Context, model string, packTokens int) (train, validation []pack, err error) {
	chat, closeChat, err := models.OpenChat(models.Parts(model)[0], "")
	if err != nil {
		return nil, nil, fmt.Errorf("cannot use %s: %w", model, err)
	}
	defer closeChat()
	passages, err := readPassages(ctx, p.Path(training.TrainFile), chat)
	if err != nil {
		return nil, nil, err
	}
	if train = packPassages(passages, packTokens); len(train) == 0 {
		return nil, nil, refusef("%s is empty; run 'train prepare' again", p.Path(training.TrainFile))
	}
	passages, err = readPassages(ctx, p.Path(training.ValidationFile), chat)
	validation = packPassages(passages, packTokens)
	return train, validation[:min(len(validation), maxValidationPacks)], err
}
