package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"

	chatie "chatie-local"
	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/internal/eval"
	"chatie-local/internal/eval/gold"
	"chatie-local/record"
	"chatie-local/schema"
	"chatie-local/tasks"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:        "eval",
		Usage:       "extract from labelled records and score the results",
		UsageText:   "chatie-local -m MODEL eval ner|re|ee|kg --gold FILE [options]",
		Description: "Repeat -m, or list several values for --strategy and --constrain, to compare them in one report.",
		Flags: slices.Concat(modelFlags(), labelFlags(), askingFlags(), []cli.Flag{
			&cli.StringFlag{Name: "gold", Usage: "read the texts and their right answers from `FILE`; docs/scoring.md lists the formats"},
			&cli.IntFlag{Name: "limit", Usage: "use only the first `N` records"},
			&cli.BoolFlag{Name: "wordings", Usage: "also run each other wording of the questions"},
			&cli.BoolFlag{Name: "swap-entities", Usage: "also run with each entity swapped for another of its type, to expose memorised test data"},
			&cli.StringFlag{Name: "stats", Usage: "write the last run's token counts and times to `FILE`, as JSON"},
		}, scoringFlags(), reportFlags()),
		Action: runEval,
	}
}

// trial is one row of the report.
type trial struct {
	name string
	gold []record.Record
	// requests has one for each ontology, or one under "" for an ordinary schema.
	requests map[string]chatie.Request
}

func runEval(c *cli.Context) error {
	task, err := taskOperand(c)
	if err != nil {
		return err
	}
	paths, err := modelPaths(c)
	if err != nil {
		return err
	}
	options, err := scoringOptions(c)
	if err != nil {
		return err
	}
	read := filesRead(c, paths...)
	to, err := newReport(c, read)
	if err = errors.Join(err, checkStatsPath(c, read)); err != nil {
		return err
	}
	trials, err := newTrials(c, task)
	if err != nil {
		return err
	}
	options.Schema = trials[0].requests[""].Schema
	if _, err := eval.Score(task, trials[0].gold, eval.Run{}, options); err != nil { // Faulty labels should cost no run.
		return err
	}
	var results []eval.Result
	for _, path := range paths {
		runs, err := runTrials(c, path, trials)
		if err != nil {
			return err
		}
		for i, run := range runs {
			result, err := eval.Score(task, trials[i].gold, run, options)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
	}
	return to.write(c, results)
}

func newTrials(c *cli.Context, task record.Task) (trials []trial, err error) {
	if c.String("gold") == "" || c.Int("limit") < 0 {
		return nil, usagef("give the labelled records with --gold, and to --limit, if at all, a positive number")
	}
	labelled, err := gold.Load(c.String("gold"))
	if err != nil {
		return nil, err
	}
	if limit := c.Int("limit"); limit > 0 {
		labelled = labelled[:min(limit, len(labelled))]
	}
	requests, err := requestsByOntology(c, task, labelled)
	if err != nil {
		return nil, err
	}
	if count := dropSeenExamples(requests, labelled); count > 0 {
		fmt.Fprintf(c.App.ErrWriter, "chatie-local: warning: left out %s with the text of a gold record, which would inflate the score\n", counted(count, "example"))
	}
	var swapped []record.Record
	if c.Bool("swap-entities") {
		swapped = eval.SwapEntities(labelled, c.Uint64("seed"))
		if slices.EqualFunc(labelled, swapped, func(a, b record.Record) bool { return a.Text == b.Text }) {
			return nil, usagef("--swap-entities would change no text: it needs two different names of one type")
		}
	}
	wordings := 1
	if c.Bool("wordings") {
		wordings = tasks.Wordings
	}
	for _, strategy := range listedOr(c, "strategy", string(tasks.ChatIE)) {
		for _, constrain := range listedOr(c, "constrain", string(engine.Matcher)) {
			for wording := range wordings {
				next := trial{strategy, labelled, map[string]chatie.Request{}}
				if c.IsSet("constrain") {
					next.name += ", " + constrain
				}
				if wording > 0 {
					next.name += fmt.Sprint(", wording ", wording+1)
				}
				for ontology, request := range requests {
					request.Strategy, request.Constrain, request.Wording = tasks.Strategy(strategy), engine.Constraint(constrain), wording
					if err := request.Check(); err != nil {
						return nil, err
					}
					next.requests[ontology] = request
				}
				if trials = append(trials, next); swapped != nil {
					trials = append(trials, trial{next.name + ", swapped", swapped, next.requests})
				}
			}
		}
	}
	return trials, nil
}

// dropSeenExamples takes out the examples, the schema's too, that have a gold record's text, and counts them.
func dropSeenExamples(requests map[string]chatie.Request, labelled []record.Record) (count int) {
	plain := func(r record.Record) string { return strings.Join(strings.Fields(strings.ToLower(r.Text)), "") }
	tested := map[string]bool{}
	for _, r := range labelled {
		tested[plain(r)] = true
	}
	unseen := func(examples []record.Record) []record.Record {
		kept := slices.DeleteFunc(slices.Clone(examples), func(r record.Record) bool { return tested[plain(r)] })
		count += len(examples) - len(kept)
		return kept
	}
	for ontology, request := range requests {
		request.Examples = unseen(request.Examples)
		if request.Schema != nil {
			request.Schema = new(*request.Schema)
			request.Schema.Examples = unseen(request.Schema.Examples)
		}
		requests[ontology] = request
	}
	return count
}

func listedOr(c *cli.Context, flag, usual string) []string {
	if joined := joinedChoice(c, flag); joined != "" {
		return strings.Split(joined, ",")
	}
	return []string{usual}
}

// requestsByOntology gives each record, and each example, the ontology whose name its id starts with.
func requestsByOntology(c *cli.Context, task record.Task, labelled []record.Record) (map[string]chatie.Request, error) {
	ontologies, _ := schema.Ontologies(c.String("schema")) // Loading the schema reports what is wrong with it.
	if len(ontologies) == 0 {
		request, err := newRequest(c, task, c.String("schema"))
		return map[string]chatie.Request{"": request}, err
	}
	requests := map[string]chatie.Request{}
	for _, r := range labelled {
		ontology := ontologyOf(r.ID, ontologies)
		if ontology == "" {
			return nil, usagef("the id %q starts with the name of no ontology in %s; pick one with --schema 'FILE#NAME'", r.ID, c.String("schema"))
		}
		if _, made := requests[ontology]; !made {
			request, err := newRequest(c, task, c.String("schema")+"#"+ontology)
			if err != nil {
				return nil, err
			}
			request.Examples = slices.DeleteFunc(request.Examples, func(e record.Record) bool { return ontologyOf(e.ID, ontologies) != ontology })
			requests[ontology] = request
		}
	}
	return requests, nil
}

// ontologyOf is the longest of the names that an id starts with.
func ontologyOf(id string, names []string) (longest string) {
	for _, name := range names {
		if strings.HasPrefix(id, name) && len(name) > len(longest) {
			longest = name
		}
	}
	return longest
}

func runTrials(c *cli.Context, modelPath string, trials []trial) (runs []eval.Run, err error) {
	extractor, err := openModel(c, modelPath)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, extractor.Close()) }()
	for _, t := range trials {
		run := eval.Run{Name: strings.TrimSuffix(extractor.Model().Name, ".gguf") + ", " + t.name}
		if err := t.run(c, extractor, &run); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (t trial) run(c *cli.Context, extractor *chatie.Extractor, run *eval.Run) error {
	bar := newBar(c, t.name, int64(len(t.gold)), progressbar.OptionShowCount())
	ontologies := slices.Sorted(maps.Keys(t.requests))
	var total chatie.Stats
	for _, ontology := range ontologies {
		task, err := extractor.Prepare(c.Context, t.requests[ontology])
		if err != nil {
			return err
		}
		var documents []*document.Document
		for _, r := range t.gold {
			if ontologyOf(r.ID, ontologies) == ontology {
				documents = append(documents, document.New(r.ID, r.Text))
			}
		}
		for result, err := range task.ExtractAll(c.Context, slices.Values(documents), chatie.Hooks{}) {
			if err != nil {
				return err
			}
			run.Predictions = append(run.Predictions, *result)
			_ = bar.Add(1)
		}
		addStats(&total, task.Stats())
	}
	run.Seconds = total.ExtractSeconds
	return writeStats(c.String("stats"), total)
}

// addStats counts a further task of the same model, which was loaded once.
func addStats(total *chatie.Stats, task chatie.Stats) {
	total.AddWork(task)
	total.Documents += task.Documents
	total.Windows += task.Windows
	total.FitSeconds += task.FitSeconds
	total.PrefixSeconds += task.PrefixSeconds
	total.ExtractSeconds += task.ExtractSeconds
	total.LoadSeconds, total.Device = task.LoadSeconds, task.Device
}
