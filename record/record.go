// Package record defines the one format that serves results, gold labels, examples and corrections.
package record

// Version is written in every result.
const Version = 1

// Task names a kind of extraction.
type Task string

// The tasks.
const (
	NER Task = "ner"
	RE  Task = "re"
	EE  Task = "ee"
	KG  Task = "kg"
)

// Status says whether all of a document was read and asked about.
type Status string

// Incomplete and Failed come with Record.Problems.
const (
	OK         Status = "ok"
	Incomplete Status = "incomplete"
	Failed     Status = "failed"
)

// Record is one document and what was found in it.
type Record struct {
	Version  int      `json:"version,omitempty"`
	ID       string   `json:"id"`
	Status   Status   `json:"status,omitempty"`
	Problems []string `json:"problems,omitempty"`
	Text     string   `json:"text"`
	Items
	// Candidates are the items under the confidence threshold.
	Candidates Items `json:"candidates,omitzero"`
	// Reviewed, when set, limits the labels to these parts of Text: the rest is unlabelled, not empty.
	Reviewed []Offsets `json:"reviewed,omitzero"`
	// Complexity is a gold record's own difficulty class.
	Complexity string    `json:"complexity,omitempty"`
	Answers    *Answers  `json:"answers,omitempty"`
	Model      string    `json:"model,omitempty"`
	Settings   *Settings `json:"settings,omitempty"`
}

// Settings lets a finding be traced to the run that made it.
type Settings struct {
	Task          Task    `json:"task"`
	Schema        string  `json:"schema"`
	Strategy      string  `json:"strategy"`
	Constrain     string  `json:"constrain"`
	Language      string  `json:"language"`
	MinConfidence float64 `json:"min_confidence"`
	// Fitted is true when confidences were fitted on the user's examples.
	Fitted bool `json:"fitted"`
	// Fingerprint changes with the model, the schema, the examples, the prompts and every setting.
	Fingerprint string `json:"fingerprint"`
}

// Answers counts a model's answers when no grammar holds them. With a grammar all are valid, and it is omitted.
type Answers struct {
	Total      int `json:"total"`
	ValidJSON  int `json:"valid_json"`
	Conforming int `json:"conforming"`
}

// Add counts other's answers too.
func (a *Answers) Add(other Answers) {
	a.Total, a.ValidJSON, a.Conforming = a.Total+other.Total, a.ValidJSON+other.ValidJSON, a.Conforming+other.Conforming
}
