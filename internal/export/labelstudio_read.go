package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"chatie-local/record"
)

var errNotText = errors.New("only the labels of a <Text> can be read, not those of HTML, paragraphs, sound or images")

// studioExport is a task in Label Studio's JSON export.
type studioExport struct {
	ID          json.RawMessage    `json:"id"`
	Data        json.RawMessage    `json:"data"`
	Annotations []studioAnnotation `json:"annotations"`
}

type studioAnnotation struct {
	Cancelled   bool           `json:"was_cancelled"`
	GroundTruth bool           `json:"ground_truth"`
	Result      []studioResult `json:"result"`
}

// ReadLabelStudio reads the tasks that a person has submitted, from Label Studio's JSON export.
// The other tasks are unlabelled, whatever predictions they have, and give no record.
func ReadLabelStudio(r io.Reader) ([]record.Record, error) {
	content, err := readText(r)
	if err != nil {
		return nil, err
	}
	tasks, err := decodeStudioTasks(content)
	if err != nil {
		return nil, err
	}
	var records []record.Record
	foreign := true
	for i, task := range tasks {
		submitted := slices.DeleteFunc(task.Annotations, func(a studioAnnotation) bool { return a.Cancelled })
		if len(submitted) == 0 {
			continue
		}
		labelled, looked, err := task.record(submitted, i+1)
		if err != nil {
			return nil, fmt.Errorf("task %d in the file: %w", i+1, err)
		}
		records, foreign = append(records, labelled), foreign && looked == nil
	}
	if len(records) == 0 {
		return nil, errors.New("no task has a submitted annotation, and predictions are not labels; submit the tasks in Label Studio and export them as JSON")
	}
	if foreign {
		shareLists(records)
	}
	return records, nil
}

// decodeStudioTasks rewords the decoder's errors, which may quote the text.
func decodeStudioTasks(content []byte) ([]studioExport, error) {
	var tasks []studioExport
	err := json.Unmarshal(content, &tasks)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("the JSON is not valid, or is cut short, on line %d", 1+bytes.Count(content[:broken.Offset], []byte("\n")))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return nil, fmt.Errorf("%s is not of the type %s; %w", strings.ReplaceAll(wrong.Field, ".Offsets", ""), wrong.Type.Kind(), errNotText)
	}
	if err != nil || slices.ContainsFunc(tasks, func(t studioExport) bool { return t.Data == nil }) {
		return nil, errors.New("not a list of Label Studio tasks; export the project as JSON, not JSON-MIN")
	}
	return tasks, nil
}

func (task studioExport) record(submitted []studioAnnotation, number int) (record.Record, *lists, error) {
	if len(submitted) > 1 {
		submitted = slices.DeleteFunc(submitted, func(a studioAnnotation) bool { return !a.GroundTruth })
	}
	if len(submitted) != 1 {
		return record.Record{}, nil, errors.New("it has several annotations; mark one as the ground truth, or delete the others")
	}
	data := gjson.ParseBytes(task.Data)
	content, err := studioContent(data)
	if err != nil {
		return record.Record{}, nil, err
	}
	text := []rune(content)
	a, err := readStudioResults(submitted[0].Result, text)
	if err != nil {
		return record.Record{}, nil, err
	}
	var looked *lists
	if field := data.Get("looked_for"); field.IsObject() {
		looked = &lists{field.Get("entities").Bool(), field.Get("relations").Bool(), field.Get("events").Bool()}
	}
	id := cmp.Or(data.Get("document_id").String(), gjson.ParseBytes(task.ID).String(), strconv.Itoa(number))
	return record.Record{ID: id, Text: content, Items: a.items(text, looked)}, looked, nil
}

// studioContent finds the text: the field "text", or else the only string.
func studioContent(data gjson.Result) (string, error) {
	if text := data.Get(studioText); text.Type == gjson.String {
		return text.Str, nil
	}
	var texts []string
	for _, field := range data.Map() {
		if field.Type == gjson.String {
			texts = append(texts, field.Str)
		}
	}
	if len(texts) != 1 {
		return "", errors.New(`cannot tell which field of its data is the text; name that field "text"`)
	}
	return texts[0], nil
}

func readStudioResults(results []studioResult, text []rune) (annotation, error) {
	var a annotation
	regions := map[string][]int{}
	for i, result := range results {
		if result.Type != "labels" {
			continue
		}
		if err := checkRegion(result.Value, text); err != nil {
			return a, fmt.Errorf("result %d: %w", i+1, err)
		}
		kind := spanKind(max(0, slices.Index(studioControls, result.FromName)))
		labels := result.Value.Labels
		if len(labels) == 0 {
			labels = []string{untypedLabel}
		}
		for _, label := range labels {
			regions[result.ID] = append(regions[result.ID], len(a.spans))
			a.spans = append(a.spans, span{Offsets: *result.Value.Offsets, kind: kind, label: label})
		}
	}
	for i, result := range results {
		switch {
		case result.Type == "choices" && result.Value != nil && len(result.Value.Choices) > 0:
			for _, index := range regions[result.ID] {
				name := strings.TrimPrefix(result.FromName, studioAttribute)
				a.spans[index].attributes = withOption(a.spans[index].attributes, name, strings.Join(result.Value.Choices, ", "))
			}
		case result.Type == "relation":
			if err := a.addStudioRelation(result, regions[result.FromID], regions[result.ToID]); err != nil {
				return a, fmt.Errorf("result %d: %w", i+1, err)
			}
		case result.Type != "labels" && strings.HasSuffix(result.Type, "labels"):
			return a, errNotText
		}
	}
	return a, nil
}

func checkRegion(value *studioValue, text []rune) error {
	if value == nil || !placed(record.Mention{Offsets: value.Offsets}, len(text)) {
		return fmt.Errorf("expected a start and an end within the text's %d characters", len(text))
	}
	// Label Studio may write a line break in a region's text as a backslash and an n.
	squeeze := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, `\n`, " ")), "") }
	if quoted, _ := value.Text.(string); quoted != "" && squeeze(quoted) != squeeze(string(text[value.Start:value.End])) {
		return errors.New("the offsets do not select the region's text; they must count code points, and early versions of Label Studio count an emoji as two")
	}
	return nil
}

func (a *annotation) addStudioRelation(result studioResult, from, to []int) error {
	if len(from) == 0 || len(to) == 0 {
		return errors.New("a relation leads to a region that is not there")
	}
	if len(result.Labels) == 0 {
		return errors.New("a relation has no label; give it one in Label Studio")
	}
	add := func(from, to int) {
		for _, label := range result.Labels {
			a.arrows = append(a.arrows, arrow{from: from, to: to, role: a.spans[from].kind != entitySpan, label: label})
		}
	}
	if result.Direction != "left" {
		add(from[0], to[0])
	}
	if result.Direction == "left" || result.Direction == "bi" {
		add(to[0], from[0])
	}
	return nil
}
