package tasks

import (
	"errors"

	"chatie-local/document"
	"chatie-local/engine"
	"chatie-local/record"
)

// Script adds to lines, under each sentence of a labelled record, what a model that is always right would write.
func (p *Plan) Script(example *record.Record, lines map[string][]string) {
	for _, part := range p.parts {
		for passage := range part.placeExample(example) {
			for _, s := range passage {
				for _, l := range s.teach(-1) {
					lines[s.windows[0].Text] = append(lines[s.windows[0].Text], l.text)
				}
			}
		}
	}
}

// Stage is a round of questions.
type Stage string

// A one-turn strategy has only StageTwo.
const (
	StageOne   Stage = "1"
	StageTwo   Stage = "2"
	StageCheck Stage = "check"
)

// Questions lists what a stage asks about a text's first sentence, if the schema's first label is found at its first words.
func Questions(settings Settings, text string, stage Stage) (questions []engine.Question, err error) {
	wanted, known := map[Stage]lineStage{StageOne: stageOneLine, StageTwo: stageTwoLine, StageCheck: checkLine}[stage]
	if !known {
		return nil, errors.New("the stages are 1, 2 and check")
	}
	part := newPlan(settings).newPart(settings.Schema)
	for window := range document.New("", text).Windows() {
		s := part.newSentence(Passage{window})
		words := s.own.Units(0)
		if len(words) < 2 {
			break
		}
		s.gold = &labels{has: map[kind]bool{entity: true}, byKind: map[kind][]*label{}}
		for k, length := range map[kind]int{entity: 1, relation: 2, event: 1} {
			if names := part.names[k]; len(names) > 0 {
				s.gold.byKind[k] = []*label{{name: names[0], places: words[:length]}}
			}
		}
		for _, l := range s.teach(-1) {
			if l.stage == wanted && l.question.Shape != nil {
				questions = append(questions, l.question)
			}
		}
		return questions, nil
	}
	return nil, errors.New("the text must begin with a sentence of two words or more")
}
