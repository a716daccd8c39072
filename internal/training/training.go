// Package training turns labelled records into the conversations that a model is tuned on.
package training

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"chatie-local/document"
	"chatie-local/record"
	"chatie-local/tasks"
)

// Source is the records of one file.
type Source struct {
	Name    string
	Records []record.Record
	// Silver says that a machine labelled them all. Without it, only those that name a model count as silver.
	Silver bool
}

// Range includes both ends.
type Range struct{ Least, Most int }

func (r Range) holds(n int) bool { return r.Least <= n && n <= r.Most }

func (r Range) String() string { return fmt.Sprintf("%d-%d", r.Least, r.Most) }

// Options say which records to use, and how.
type Options struct {
	// Characters and Triples filter silver sets of relations, but not this program's own results.
	Characters, Triples Range
	// Floor is the least confidence of a model's item that is taken as right.
	Floor float64
	// MaxSilver is the most silver documents to train on, and CuratedWeight how often each curated one is repeated beside them.
	MaxSilver, CuratedWeight int
	// Validation is the share of documents to hold out.
	Validation float64
	Seed       uint64
}

// Defaults have the filters and sizes of "Building Knowledge Graphs with Local LLMs".
var Defaults = Options{
	Characters: Range{100, 1500}, Triples: Range{2, 15}, Floor: 0.5, MaxSilver: 3000, CuratedWeight: 3, Validation: 0.1, Seed: 1,
}

// ErrNothing is the error of records that leave nothing to train on.
var ErrNothing = errors.New("there is nothing to train on")

// sample is a document that passed the filters.
type sample struct {
	record.Record
	silver bool
}

// preparation is a folder being made.
type preparation struct {
	Options
	settings tasks.Settings
	tuning   *tasks.Tuning
	teacher  *tasks.Teacher
	random   *rand.Rand
	report   *Report
}

// Prepare writes a folder for the trainer. If the settings have no language, it is that of most of the text.
// The report is also returned with ErrNothing, and the folder is then left as it was.
func Prepare(ctx context.Context, folder string, settings tasks.Settings, sources []Source, options Options) (*Report, error) {
	p := &preparation{Options: options, settings: settings, random: rand.New(rand.NewPCG(options.Seed, 0)), report: newReport()}
	texts, err := p.gather(sources)
	if err != nil {
		return nil, err
	}
	samples := slices.Concat(texts...)
	if p.settings.Language == "" {
		p.settings.Language = mainLanguage(samples)
	}
	if p.tuning, err = tasks.NewTuning(p.settings); err != nil {
		return nil, err
	}
	if p.teacher, err = tasks.NewTeacher(p.tuning); err != nil {
		return nil, err
	}
	p.teacher.Floor, p.teacher.KnowsAssertions = options.Floor, slices.ContainsFunc(samples, marksAssertion)
	if settings.Task == record.KG {
		if p.report.InferredTypes, err = inferTypes(samples, settings.Schema); err != nil {
			return nil, err
		}
	}
	train, validation := p.split(texts)
	return p.report, p.write(ctx, folder, train, validation)
}

func mainLanguage(samples []*sample) string {
	bytes := map[string]int{}
	for _, s := range samples {
		bytes[document.Language(s.Text)] += len(s.Text)
	}
	if bytes["zh"] > bytes["en"] {
		return "zh"
	}
	return "en"
}

func marksAssertion(s *sample) bool {
	return slices.ContainsFunc(s.Relations, func(r record.Relation) bool { return !r.Attributes.PlainFact() }) ||
		slices.ContainsFunc(s.Events, func(e record.Event) bool { return !e.Attributes.PlainFact() })
}

// split holds out curated documents if there are enough, since a score on silver ones only measures agreement with a machine.
// A text goes wholly to one side, by its first version.
func (p *preparation) split(texts []versions) (train, validation []*sample) {
	const enoughCurated, maxValidation = 20, 500
	p.random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	pool := slices.DeleteFunc(slices.Clone(texts), func(v versions) bool { return v[0].silver })
	if len(pool) < enoughCurated && 2*len(pool) < len(texts) {
		pool = slices.DeleteFunc(slices.Clone(texts), func(v versions) bool { return !v[0].silver })
	}
	held := map[*sample]bool{}
	if p.Validation > 0 && len(texts) > 1 {
		for _, text := range pool[:min(max(1, int(p.Validation*float64(len(pool)))), maxValidation)] {
			validation, held[text[0]] = append(validation, text[0]), true
			for _, other := range text[1:] {
				held[other] = p.drop(repeated)
			}
		}
	}
	var silver []*sample
	for _, s := range slices.Concat(texts...) {
		switch {
		case held[s]:
		case !s.silver:
			train = append(train, s)
		case len(silver) < p.MaxSilver:
			silver = append(silver, s)
		default:
			p.report.Dropped.Documents["silver beyond --max-silver"]++
		}
	}
	return append(train, silver...), validation // Of two labellings of a sentence, the first is taught.
}
