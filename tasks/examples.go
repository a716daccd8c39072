package tasks

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/record"
	"chatie-local/schema"
)

const (
	// exampleTokens bounds the examples in a prompt: each token of it slows every later token a little.
	exampleTokens = 640
	// maxShown is the most examples shown, and maxConsidered the most sentences that they are chosen from.
	maxShown      = 12
	maxConsidered = 2000
)

const nothing = "nothing"

// demonstration is a sentence of an example.
type demonstration struct {
	*sentence
	// lessons name what it would teach: labels, roles, attributes, or that a sentence may hold nothing.
	lessons []string
}

// placeExample splits an example into passages and places its labels.
func (p *part) placeExample(example *record.Record) iter.Seq[[]*sentence] {
	return func(yield func([]*sentence) bool) {
		for passage := range p.group(reviewedWindows(example)) {
			sentences := p.newSentences(passage)
			for _, s := range sentences {
				s.place(example)
			}
			if !yield(sentences) {
				return
			}
		}
	}
}

// reviewedWindows leaves out the sentences that nobody labelled.
func reviewedWindows(example *record.Record) iter.Seq[document.Window] {
	return func(yield func(document.Window) bool) {
		afterGap := false
		for window := range document.New(example.ID, example.Text).Windows() {
			whole := window.Mention(0, len(window.Text))
			window.StartsParagraph = window.StartsParagraph || afterGap
			afterGap = example.Reviewed != nil &&
				!slices.ContainsFunc(example.Reviewed, func(o record.Offsets) bool { return o.Start <= whole.Start && whole.End <= o.End })
			if !afterGap && !yield(window) {
				return
			}
		}
	}
}

// writePrompt sets the part's turns: instructions, then as many examples as fit, then the opening of a new text.
func (p *part) writePrompt(chat *engine.Chat, limit int) (err error) {
	teacher, examples := p.teacher()
	p.countWritings(examples)
	opening, closing := teacher.instructions()+"\n\n", ""
	if teacher != p {
		closing = p.words.newLabels + "\n\n" + p.instructions() + "\n\n"
	}
	p.turns = []string{p.instructions() + "\n\n" + p.words.text}
	if p.prefix, err = chat.Prefix(p.turns...); err != nil {
		return err
	}
	room := exampleTokens
	if len(p.Examples) > 0 { // Long instructions mean many labels, and these need more examples.
		room = max(room, len(p.prefix.Tokens()))
	}
	limit = min(limit, len(p.prefix.Tokens())+room)
	turns := []string{opening}
	for _, shown := range teacher.choose(examples) {
		longer := slices.Clone(turns)
		longer[len(longer)-1] += p.words.text + " " + shown.windows[0].Text
		longer = append(longer, joinLines(shown.teach(len(turns)/2)), closing+p.words.text)
		prefix, err := chat.Prefix(longer...)
		if err != nil || len(prefix.Tokens()) > limit {
			continue // A shorter example may still fit.
		}
		p.turns, p.prefix, turns = longer, prefix, append(slices.Clone(longer[:len(longer)-1]), "")
		p.shown = append(p.shown, shown.windows[0].Text)
	}
	return nil
}

// teacher finds examples to show: the user's, else the schema's, else those of a built-in schema. If the built-in
// lacks some of the labels, its examples are shown under its own instructions, only to teach the form of an answer.
func (p *part) teacher() (teacher *part, examples []record.Record) {
	if p.Strategy == Naive || p.Strategy == SchemaOnly {
		return p, nil
	}
	if len(p.Examples) > 0 {
		return p, p.Examples
	}
	if examples, _ = p.schema.CheckExamples(p.Task, p.schema.Examples); len(examples) > 0 {
		if native := InLanguage(examples, p.Language); len(native) > 0 {
			examples = native
		}
		return p, examples
	}
	return p.borrow()
}

// InLanguage keeps the records that are written in a language.
func InLanguage(records []record.Record, language string) []record.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r record.Record) bool { return document.Language(r.Text) != language })
}

func (p *part) borrow() (teacher *part, examples []record.Record) {
	const fewestLabels = 4
	asked := p.task.kinds[0]
	var donor *schema.Schema
	var shared []string
	for _, name := range schema.Builtin() {
		builtin, _ := schema.Load(name)
		if builtin.Examples = InLanguage(builtin.Examples, p.Language); len(builtin.Examples) == 0 {
			continue
		}
		common := slices.DeleteFunc(labelNames(builtin)[asked], func(label string) bool {
			return !slices.ContainsFunc(p.names[asked], func(own string) bool { return strings.EqualFold(own, label) })
		})
		if donor == nil || len(common) > len(shared) {
			donor, shared = builtin, common
		}
	}
	if teacher = p; len(shared) < len(p.names[asked]) {
		labels := distinct(append(shared, labelNames(donor)[asked]...))
		narrowed := *donor
		if p.Task == record.KG {
			narrowed.Relations = nil
		}
		lent, _ := narrowed.Only(p.Task, labels[:max(fewestLabels, len(shared))]) // The labels are the donor's own.
		teacher = p.newPart(lent)
	}
	examples, _ = teacher.schema.CheckExamples(p.Task, donor.Examples)
	return teacher, examples
}

// choose orders the sentences worth showing. Each is the one that teaches most, for its length, of what those before it have not.
func (p *part) choose(examples []record.Record) (chosen []demonstration) {
	var pool []demonstration
	common := map[string]float64{}
	for i, considered := 0, 0; i < len(examples) && considered < maxConsidered; i++ {
		for passage := range p.placeExample(&examples[i]) {
			if considered += len(passage); considered > maxConsidered {
				break
			}
			lessons := passage[0].lessons()
			for _, lesson := range lessons {
				common[lesson]++
			}
			if len(lessons) > 0 {
				pool = append(pool, demonstration{passage[0], lessons})
			}
		}
	}
	taught := map[string]float64{}
	worth := func(d demonstration) (gain float64) {
		for _, lesson := range d.lessons {
			gain += math.Sqrt(common[lesson]) * math.Pow(0.6, taught[lesson])
		}
		// A fragment is cheap but unlike real text, and an example with labels that are not spans teaches omission.
		const turnBytes, lessonBytes, fragmentBytes = 120, 40, 60
		length := len(d.windows[0].Text)
		return gain * min(1, float64(length)/fragmentBytes) / float64(turnBytes+length+lessonBytes*len(d.lessons)) / float64(1+4*d.gold.unplaced)
	}
	limit := map[Strategy]int{FewShot: 2}[p.Strategy]
	for len(pool) > 0 && len(chosen) < cmp.Or(limit, maxShown) {
		best := 0
		for i := range pool {
			if worth(pool[i]) > worth(pool[best]) {
				best = i
			}
		}
		for _, lesson := range pool[best].lessons {
			if taught[lesson]++; lesson == nothing {
				taught[lesson] += 2 // Each empty answer that is shown makes a model readier to give one.
			}
		}
		chosen, pool = append(chosen, pool[best]), slices.Delete(pool, best, best+1)
	}
	return chosen
}

func (s *sentence) lessons() (lessons []string) {
	for _, k := range s.task.kinds {
		seen := map[string]bool{}
		for _, l := range s.gold.of(k) {
			if lessons = append(lessons, string(k)+" "+l.name); seen[l.name] {
				lessons = append(lessons, "several "+string(k))
			}
			seen[l.name] = true
			for _, detail := range l.details {
				lessons = append(lessons, "detail "+detail.name)
			}
			for name, option := range l.attributes {
				lessons = append(lessons, name+"="+option)
			}
		}
	}
	if len(lessons) == 0 && s.gold.unplaced == 0 {
		return []string{nothing}
	}
	slices.Sort(lessons)
	return slices.Compact(lessons)
}
