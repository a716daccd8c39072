package export

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"chatie-local/record"
)

// studioControls names the control of the labelling configuration that draws each kind of span.
var studioControls = []string{entitySpan: "label", triggerSpan: "event", anchorSpan: "event_without_trigger"}

const (
	studioText      = "text"
	studioAttribute = "attribute_"
)

type studioTask struct {
	Data        studioData         `json:"data"`
	Predictions []studioPrediction `json:"predictions"`
}

type studioData struct {
	Text       string `json:"text"`
	DocumentID string `json:"document_id"`
	LookedFor  *lists `json:"looked_for"`
}

type studioPrediction struct {
	ModelVersion string         `json:"model_version"`
	Result       []studioResult `json:"result"`
}

// studioResult is a region, a choice about a region, or a relation between two regions.
type studioResult struct {
	Type      string       `json:"type"`
	ID        string       `json:"id,omitempty"`
	FromName  string       `json:"from_name,omitempty"`
	ToName    string       `json:"to_name,omitempty"`
	Value     *studioValue `json:"value,omitempty"`
	Score     float64      `json:"score,omitempty"`
	FromID    string       `json:"from_id,omitempty"`
	ToID      string       `json:"to_id,omitempty"`
	Direction string       `json:"direction,omitempty"`
	Labels    []string     `json:"labels,omitempty"`
}

type studioValue struct {
	*record.Offsets
	// Text is a string in a region, and a list in a comment box.
	Text    any      `json:"text"`
	Labels  []string `json:"labels,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

func writeLabelStudio(out *folder, j *job) error {
	labels, options := labelSets{}, labelSets{}
	err := out.write("tasks.json", func(w io.Writer) error {
		tasks := newJSONArray(w)
		if err := j.each(func(r *record.Record) error { return tasks.add(newStudioTask(r, labels, options, j.losses)) }); err != nil {
			return err
		}
		return tasks.end()
	})
	if err != nil {
		return err
	}
	return out.writeText("labeling_config.xml", studioConfig(labels, options, j.losses))
}

func newStudioTask(r *record.Record, labels, options labelSets, losses Losses) studioTask {
	text := []rune(r.Text)
	a := annotate(r, func(m record.Mention) bool { return placed(m, len(text)) }, losses)
	id := func(index int) string { return "r" + strconv.Itoa(index+1) }
	results := []studioResult{}
	for i, s := range a.spans {
		selected := string(text[s.Start:s.End])
		labels.add(studioControls[s.kind], s.label)
		results = append(results, studioResult{
			Type: "labels", ID: id(i), FromName: studioControls[s.kind], ToName: studioText, Score: s.confidence,
			Value: &studioValue{Offsets: &s.Offsets, Text: selected, Labels: []string{s.label}},
		})
		for _, name := range slices.Sorted(maps.Keys(s.attributes)) {
			options.add(name, s.attributes[name])
			results = append(results, studioResult{
				Type: "choices", ID: id(i), FromName: studioAttribute + name, ToName: studioText,
				Value: &studioValue{Offsets: &s.Offsets, Text: selected, Choices: []string{s.attributes[name]}},
			})
		}
	}
	for _, link := range a.arrows {
		labels.add("relation", link.label)
		results = append(results, studioResult{
			Type: "relation", FromID: id(link.from), ToID: id(link.to), Direction: "right", Labels: []string{link.label}, Score: link.confidence,
		})
	}
	version := strings.TrimSpace("chatie-local " + r.Model)
	return studioTask{studioData{r.Text, r.ID, listsOf(r)}, []studioPrediction{{version, results}}}
}

func studioConfig(labels, options labelSets, losses Losses) string {
	var out strings.Builder
	group := func(tag, attributes, item string, values map[string]bool) {
		if len(values) == 0 {
			return
		}
		fmt.Fprintf(&out, "  <%s%s>\n", tag, attributes)
		for _, value := range slices.Sorted(maps.Keys(values)) {
			fmt.Fprintf(&out, "    <%s value=%s/>\n", item, xmlAttribute(value, losses))
		}
		fmt.Fprintf(&out, "  </%s>\n", tag)
	}
	control := func(name string) string {
		return ` name=` + xmlAttribute(name, losses) + ` toName="` + studioText + `"`
	}
	out.WriteString("<View>\n")
	group("Relations", "", "Relation", labels["relation"])
	if len(labels) == 0 {
		labels.add(studioControls[entitySpan], untypedLabel) // A configuration needs a control.
	}
	for _, name := range studioControls {
		group("Labels", control(name), "Label", labels[name])
	}
	out.WriteString(`  <Text name="` + studioText + `" value="$text"/>` + "\n")
	for _, name := range slices.Sorted(maps.Keys(options)) {
		group("Choices", control(studioAttribute+name)+` perRegion="true"`, "Choice", options[name])
	}
	return out.String() + "</View>\n"
}
