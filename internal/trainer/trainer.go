// Package trainer tunes a LoRA adapter on a prepared folder. It tokenizes and packs the conversations,
// and has the Python package in train/ do the arithmetic.
package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"chatie-local/internal/checksum"
	"chatie-local/internal/installed"
	"chatie-local/internal/privatefile"
	"chatie-local/models"
)

// maxValidationPacks bounds the time that each epoch's validation loss takes.
const maxValidationPacks = 32

// ErrRefused marks a fault in what was asked for, as opposed to one that arose on the way.
var ErrRefused = errors.New("refused")

type refusal struct{ error }

func (refusal) Is(target error) bool { return target == ErrRefused }

func refusef(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Options describe a run.
type Options struct {
	// Model is a GGUF, Base the same model's folder of safetensors, and Output the adapter to write.
	Model, Base, Output string
	Prepared            *Prepared
	Settings
	// GPU is a card's number or models.CPU. Empty means every card, or the CPU if there is none.
	GPU string
	// Overwrite lets the run replace an adapter, and drop the checkpoints of a different run.
	Overwrite bool
	// Log is told of progress.
	Log io.Writer
}

// Run is a run with its work folder locked.
type Run struct {
	Options
	work     work
	python   python
	identity models.Identity
	job      job
}

// Start checks the options, and writes down the job or finds it begun. The caller must Close the run.
func Start(ctx context.Context, options Options) (*Run, error) {
	r := &Run{Options: options, python: python{log: options.Log}}
	err := r.check()
	if err == nil {
		r.work, err = openWork(r.Output)
	}
	if err != nil {
		return nil, err
	}
	if err := r.plan(ctx); err != nil {
		return nil, errors.Join(err, r.Close(true))
	}
	return r, nil
}

// Close deletes the work folder or, with keep, leaves whatever a later run could resume from.
func (r *Run) Close(keep bool) error { return r.work.close(keep) }

// check does what takes no time.
func (r *Run) check() (err error) {
	if !exists(filepath.Join(r.Base, "config.json")) {
		return refusef("--base %s has no config.json; give the folder of the model as its publisher released it, with its .safetensors files", r.Base)
	}
	if info, err := os.Stat(r.Output); err == nil && !info.Mode().IsRegular() {
		return refusef("%s is not a file; give -o a name such as adapter.gguf", r.Output)
	}
	if !exists(converter()) {
		return fmt.Errorf("llama.cpp's converter is missing from %s; build or install chatie-local again", installed.Converter())
	}
	if r.python.path, err = findPython(); err != nil {
		return err
	}
	if r.python.variables, err = cardVariables(r.GPU); err != nil {
		return err
	}
	if r.Model, err = models.Locate(r.Model); err != nil {
		return err
	}
	if r.identity, err = models.Identify(r.Model); err != nil {
		return err
	}
	r.Base, err = filepath.Abs(r.Base)
	return err
}

func converter() string { return filepath.Join(installed.Converter(), "convert_lora_to_gguf.py") }

func (r *Run) plan(ctx context.Context) error {
	if exists(r.Output) && !r.Overwrite && !r.work.trained() {
		return refusef("%s exists; choose another -o, or add --overwrite", r.Output)
	}
	if err := r.python.unpack(r.work.path()); err != nil {
		return err
	}
	found, err := r.survey(ctx)
	if err != nil {
		return err
	}
	usual := defaultsFor(found.Parameters)
	train, validation, err := r.Prepared.packs(ctx, r.Model, usual.packTokens)
	if err != nil {
		return err
	}
	processes := max(1, found.Cards)
	r.job = job{
		Version: jobVersion, Base: r.Base, Model: checksum.Of(found.Parameters, found.Norms), Data: checksum.Of(train, r.Prepared.manifest),
		Recipe: usual.recipe(r.Settings, (len(train)+processes-1)/processes), CUDA: found.Cards > 0, BFloat16: found.BFloat16, Processes: processes,
	}
	if err := r.work.adopt(r.job, r.Overwrite); err != nil {
		return err
	}
	r.announce(found, train)
	return errors.Join(writeLines(r.work.path(trainPacks), train...), writeLines(r.work.path(validationPacks), validation...))
}

func (r *Run) announce(found survey, packs []pack) {
	tokens, answers := 0, 0
	for _, p := range packs {
		tokens, answers = tokens+len(p.Tokens), answers+len(p.Labels)
	}
	fmt.Fprintf(r.Log, "Tuning %s %s, at rank %d and a learning rate of %g.\n", r.identity.Name, found.method(), r.job.Recipe.Rank, r.job.Recipe.LearningRate)
	fmt.Fprintf(r.Log, "An epoch reads %d tokens and learns %d. The run has %d steps.\n", tokens, answers, r.job.Recipe.Steps)
}

// Train goes on from the last checkpoint to the end, and writes the adapter.
func (r *Run) Train(ctx context.Context) error {
	if r.work.trained() {
		fmt.Fprintln(r.Log, "An earlier run finished the training.")
	} else if err := r.python.command(ctx, r.launch()...).Run(); err != nil {
		return fmt.Errorf("the trainer stopped; once the cause above is mended, the same command resumes from the last checkpoint: %w", err)
	}
	fmt.Fprintln(r.Log, "Converting the adapter to GGUF.")
	if err := r.convert(ctx); err != nil {
		return fmt.Errorf("cannot convert the trained adapter, which is kept in %s: %w", r.work.path(peftFolder), err)
	}
	return nil
}

// launch gives each card a process. They meet on a free port of the loopback address.
func (r *Run) launch() []string {
	fit := []string{"-m", "chatie_train.fit", r.work.path()}
	if r.job.Processes == 1 {
		return fit
	}
	return append([]string{
		"-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", strconv.Itoa(r.job.Processes), "--num_machines", "1",
		"--main_process_ip", "127.0.0.1", "--main_process_port", "0", "--mixed_precision", "no", "--dynamo_backend", "no",
	}, fit...)
}

func (r *Run) convert(ctx context.Context) error {
	identity, err := json.Marshal(r.identity)
	if err != nil {
		return err
	}
	keys := map[string]string{"chatie.manifest": string(r.Prepared.manifest), "chatie.base": string(identity)}
	if err := writeLines(r.work.path(keysFile), keys); err != nil {
		return err
	}
	converted, labelled := r.work.path(convertedFile), r.work.path(labelledFile)
	if _, err := r.python.output(ctx, converter(), "--base", r.Base, "--outtype", "f16", "--outfile", converted, r.work.path(peftFolder)); err != nil {
		return err
	}
	if _, err := r.python.output(ctx, "-m", "chatie_train.label", converted, r.work.path(keysFile), labelled); err != nil {
		return err
	}
	file, err := os.Open(labelled)
	if err != nil {
		return err
	}
	defer file.Close()
	return privatefile.Write(r.Output, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}
