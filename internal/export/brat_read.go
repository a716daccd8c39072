package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"chatie-local/internal/textfile"
	"chatie-local/record"
)

// maxAnnotationBytes limits each file that is read back.
const maxAnnotationBytes = 1 << 30

func readText(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxAnnotationBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot be read as UTF-8 text: %w", err)
	}
	if len(content) > maxAnnotationBytes {
		return nil, fmt.Errorf("over the limit of %d GiB; split it", maxAnnotationBytes>>30)
	}
	return content, nil
}

func readTextFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := readText(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(content), nil
}

// ReadBrat reads a .ann file, or all those in a folder and below it, each with the .txt file beside it.
func ReadBrat(path string) ([]record.Record, error) {
	files, err := annotationFiles(path)
	if err != nil {
		return nil, err
	}
	sidecars := map[string]*bratSidecar{}
	for _, file := range files {
		if dir := filepath.Dir(file); sidecars[dir] == nil {
			sidecars[dir] = &bratSidecar{}
			if err := readJSONIfPresent(filepath.Join(dir, bratSidecarName), sidecars[dir]); err != nil {
				return nil, err
			}
		}
	}
	exported := func(file string) bratDocument {
		return sidecars[filepath.Dir(file)].Documents[filepath.Base(stem(file))]
	}
	slices.SortStableFunc(files, func(a, b string) int {
		return cmp.Or(strings.Compare(filepath.Dir(a), filepath.Dir(b)), exported(a).Order-exported(b).Order)
	})
	records := make([]record.Record, len(files))
	for i, file := range files {
		if records[i], err = readBratDocument(file, exported(file), sidecars[filepath.Dir(file)].Labels); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(files, func(file string) bool { return exported(file).Lists != nil }) {
		shareLists(records)
	}
	return records, nil
}

func annotationFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".ann"):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no brat .ann files", path)
	}
	return files, err
}

func stem(file string) string {
	return strings.TrimSuffix(file, filepath.Ext(file))
}

func readBratDocument(file string, exported bratDocument, labels map[string]string) (record.Record, error) {
	textPath := stem(file) + ".txt"
	if filepath.Ext(file) == ".ANN" {
		textPath = stem(file) + ".TXT"
	}
	content, err := readTextFile(textPath)
	if err != nil {
		return record.Record{}, fmt.Errorf("%s needs its text beside it: %w", file, err)
	}
	standoff, err := readTextFile(file)
	if err != nil {
		return record.Record{}, err
	}
	p := bratParser{text: []rune(content), labels: labels, spanOf: map[string]int{}, triggers: map[int]bool{}}
	if err := p.parse(standoff); err != nil {
		return record.Record{}, fmt.Errorf("%s:%w", file, err)
	}
	for _, at := range exported.CarriageReturns {
		if 0 <= at && at < len(p.text) && (p.text[at] == ' ' || p.text[at] == '\n') {
			p.text[at] = '\r'
		}
	}
	id := textPath
	if exported.Lists != nil {
		id = exported.ID
	}
	return record.Record{ID: id, Text: string(p.text), Items: p.items(p.text, exported.Lists)}, nil
}

type bratParser struct {
	annotation
	text   []rune
	labels map[string]string
	// spanOf maps the id of a T or E line to its span, and that of an R line to -1 - its arrow.
	spanOf   map[string]int
	triggers map[int]bool
}

// bratLine is "ID<tab>FIELD FIELD...<tab>TEXT".
type bratLine struct {
	number int
	id     string
	fields []string
	text   string
}

func (p *bratParser) parse(standoff string) error {
	var lines []bratLine
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(standoff), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		id, rest, _ := strings.Cut(line, "\t")
		middle, text, _ := strings.Cut(rest, "\t")
		if !strings.ContainsRune("TERAMN#*", rune(id[0])) || middle == "" {
			return fmt.Errorf("%d: not a brat annotation; expected an id such as T1, then a tab", i+1)
		}
		lines = append(lines, bratLine{i + 1, strings.TrimSpace(id), strings.Fields(middle), text})
	}
	// A line may refer to a later one, so each kind has its own pass. Notes, links and Equiv lines are no labels.
	passes := []struct {
		prefixes string
		read     func(bratLine) error
	}{{"T", p.readSpan}, {"E", p.readEvent}, {"E", p.readArguments}, {"R", p.readRelation}, {"AM", p.readAttribute}}
	for _, pass := range passes {
		for _, line := range lines {
			if !strings.Contains(pass.prefixes, line.id[:1]) {
				continue
			}
			if len(line.fields) == 0 {
				return fmt.Errorf("%d: the annotation has no type", line.number)
			}
			if err := pass.read(line); err != nil {
				return fmt.Errorf("%d: %w", line.number, err)
			}
		}
	}
	for trigger := range p.triggers {
		p.spans[trigger].label = untypedLabel // Its events stand for it.
	}
	return nil
}

func (p *bratParser) label(name string) string {
	return cmp.Or(p.labels[name], name)
}

func (p *bratParser) define(id string, index int) error {
	if _, taken := p.spanOf[id]; taken {
		return errors.New("an earlier line has the same id")
	}
	p.spanOf[id] = index
	return nil
}

// target resolves "Name:ID".
func (p *bratParser) target(field string) (name string, index int, err error) {
	name, id, _ := strings.Cut(field, ":")
	index, found := p.spanOf[id]
	if !found || index < 0 {
		return "", 0, errors.New("refers to a span or an event that the file does not define")
	}
	return name, index, nil
}

// readSpan takes a span in several fragments from the start of its first to the end of its last.
func (p *bratParser) readSpan(line bratLine) error {
	whole := record.Offsets{Start: len(p.text)}
	var pieces []string
	for fragment := range strings.SplitSeq(strings.Join(line.fields[1:], " "), ";") {
		first, last, _ := strings.Cut(strings.TrimSpace(fragment), " ")
		start, startErr := strconv.Atoi(first)
		end, endErr := strconv.Atoi(last)
		if startErr != nil || endErr != nil || start < 0 || end <= start || end > len(p.text) {
			return fmt.Errorf("expected a type, then a start and an end within the text's %d characters", len(p.text))
		}
		whole = record.Offsets{Start: min(whole.Start, start), End: max(whole.End, end)}
		pieces = append(pieces, string(p.text[start:end]))
	}
	if !slices.Equal(strings.Fields(strings.Join(pieces, " ")), strings.Fields(line.text)) {
		return errors.New("the offsets do not select this line's text; check that the .txt file and its line ends have not changed since it was annotated")
	}
	p.spans = append(p.spans, span{Offsets: whole, label: p.label(line.fields[0])})
	return p.define(line.id, len(p.spans)-1)
}

func (p *bratParser) readEvent(line bratLine) error {
	name, trigger, err := p.target(line.fields[0])
	if err != nil {
		return err
	}
	p.triggers[trigger] = true
	p.spans = append(p.spans, span{Offsets: p.spans[trigger].Offsets, kind: triggerSpan, label: p.label(name)})
	return p.define(line.id, len(p.spans)-1)
}

func (p *bratParser) readArguments(line bratLine) error {
	seen := map[string]bool{}
	for _, field := range line.fields {
		name, _, _ := strings.Cut(field, ":")
		seen[name] = true
	}
	for _, field := range line.fields[1:] {
		role, to, err := p.target(field)
		if err != nil {
			return err
		}
		if repeated := strings.TrimRight(role, digits); seen[repeated] || p.labels[repeated] != "" {
			role = repeated
		}
		p.arrows = append(p.arrows, arrow{from: p.spanOf[line.id], to: to, role: true, label: p.label(role)})
	}
	return nil
}

func (p *bratParser) readRelation(line bratLine) error {
	if len(line.fields) != 3 {
		return errors.New("expected a relation's type and two arguments")
	}
	first, from, fromErr := p.target(line.fields[1])
	second, to, toErr := p.target(line.fields[2])
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if first == "Arg2" && second == "Arg1" {
		from, to = to, from
	}
	p.arrows = append(p.arrows, arrow{from: from, to: to, label: p.label(line.fields[0])})
	return p.define(line.id, -len(p.arrows))
}

func (p *bratParser) readAttribute(line bratLine) error {
	if len(line.fields) < 2 {
		return errors.New("expected an attribute's name and the id that it is about")
	}
	index, found := p.spanOf[line.fields[1]]
	name, option := line.fields[0], "true"
	if len(line.fields) > 2 {
		option = p.label(strings.Join(line.fields[2:], " "))
	}
	switch {
	case !found:
		return errors.New("refers to an annotation that the file does not define")
	case index < 0:
		p.arrows[-1-index].attributes = withOption(p.arrows[-1-index].attributes, p.label(name), option)
	case name == bratNoTrigger && p.spans[index].kind != entitySpan:
		p.spans[index].kind = anchorSpan
	default:
		p.spans[index].attributes = withOption(p.spans[index].attributes, p.label(name), option)
	}
	return nil
}
