package export

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"chatie-local/record"
)

const (
	bratSidecarName = "chatie-local.json"
	// bratNoTrigger marks an event that is drawn on its first argument, since brat needs a trigger.
	bratNoTrigger = "NoTrigger"
	maxBratName   = 100
)

// bratSidecar holds what brat's own files cannot, so that the folder reads back as it was written.
type bratSidecar struct {
	// Labels maps a name in the files to the schema's.
	Labels    map[string]string       `json:"labels"`
	Documents map[string]bratDocument `json:"documents"`
}

type bratDocument struct {
	ID    string `json:"id"`
	Order int    `json:"order"`
	Lists *lists `json:"lists"`
	// CarriageReturns are the offsets at which the original text had one.
	CarriageReturns []int `json:"carriage_returns,omitempty"`
}

// bratNames gives out names of ASCII letters, digits, _ and -, which differ even when case is ignored.
type bratNames map[string]int

var notBratName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (taken bratNames) claim(wish, fallback string) string {
	base := notBratName.ReplaceAllString(wish, "_")
	base = cmp.Or(strings.Trim(base[:min(len(base), maxBratName)], "_-"), fallback)
	name := base
	for taken[strings.ToLower(name)] > 0 {
		taken[strings.ToLower(base)]++
		name = base + "_" + strconv.Itoa(taken[strings.ToLower(base)])
	}
	taken[strings.ToLower(name)] = 1
	return name
}

type bratWriter struct {
	sidecar           bratSidecar
	fileNames, labels bratNames
	labelOf           map[string]string
	// types has the entity and relation types; roles and options are grouped by event type and attribute.
	types, roles, options labelSets
}

func writeBrat(out *folder, j *job) error {
	b := &bratWriter{
		sidecar:   bratSidecar{map[string]string{}, map[string]bratDocument{}},
		fileNames: bratNames{}, labels: bratNames{strings.ToLower(bratNoTrigger): 1}, labelOf: map[string]string{},
		types: labelSets{}, roles: labelSets{}, options: labelSets{},
	}
	if err := j.each(func(r *record.Record) error { return b.writeDocument(out, r, j.losses) }); err != nil {
		return err
	}
	if err := out.writeText("annotation.conf", b.annotationConf()); err != nil {
		return err
	}
	if err := out.writeText("visual.conf", b.visualConf()); err != nil {
		return err
	}
	return out.write(bratSidecarName, func(w io.Writer) error { return newJSONEncoder(w).Encode(b.sidecar) })
}

func (b *bratWriter) label(original string) string {
	if b.labelOf[original] == "" {
		name := b.labels.claim(original, "label")
		b.labelOf[original], b.sidecar.Labels[name] = name, original
	}
	return b.labelOf[original]
}

func (b *bratWriter) writeDocument(out *folder, r *record.Record, losses Losses) error {
	text, returns := withoutCarriageReturns(r.Text)
	name := b.fileNames.claim(strings.TrimSuffix(path.Base(r.ID), ".txt"), "document")
	b.sidecar.Documents[name] = bratDocument{r.ID, len(b.sidecar.Documents) + 1, listsOf(r), returns}
	fits := func(m record.Mention) bool { return placed(m, len(text)) && len(fragments(text, *m.Offsets)) > 0 }
	if err := out.writeText(name+".txt", string(text)); err != nil {
		return err
	}
	return out.writeText(name+".ann", b.standoff(annotate(r, fits, losses), text))
}

// withoutCarriageReturns avoids brat's miscounting of CRLF. A space stands in, so that no offset moves.
func withoutCarriageReturns(original string) (text []rune, returns []int) {
	text = []rune(original)
	for i, r := range text {
		if r == '\r' {
			text[i], returns = '\n', append(returns, i)
			if i+1 < len(text) && text[i+1] == '\n' {
				text[i] = ' '
			}
		}
	}
	return text, returns
}

// fragments splits a span at whatever would end a line or a column of the annotation file.
func fragments(text []rune, whole record.Offsets) []record.Offsets {
	var parts []record.Offsets
	start := whole.Start
	for i := start; i <= whole.End; i++ {
		if i < whole.End && !strings.ContainsRune("\t\n\v\f\x1c\x1d\x1e\u0085\u2028\u2029", text[i]) {
			continue
		}
		part := record.Offsets{Start: start, End: i}
		for part.Start < part.End && unicode.IsSpace(text[part.Start]) {
			part.Start++
		}
		for part.Start < part.End && unicode.IsSpace(text[part.End-1]) {
			part.End--
		}
		if part.Start < part.End {
			parts = append(parts, part)
		}
		start = i + 1
	}
	return parts
}

func (b *bratWriter) standoff(a annotation, text []rune) string {
	var out strings.Builder
	counts := map[string]int{}
	line := func(prefix, content string) string {
		counts[prefix]++
		id := prefix + strconv.Itoa(counts[prefix])
		out.WriteString(id + "\t" + content + "\n")
		return id
	}
	note := func(id string, confidence float64) {
		if confidence > 0 {
			line("#", "AnnotatorNotes "+id+"\tconfidence "+exactConfidence(confidence))
		}
	}
	ids := make([]string, len(a.spans))
	for i, s := range a.spans {
		var ranges, pieces []string
		for _, part := range fragments(text, s.Offsets) {
			ranges, pieces = append(ranges, fmt.Sprint(part.Start, part.End)), append(pieces, string(text[part.Start:part.End]))
		}
		ids[i] = line("T", b.label(s.label)+" "+strings.Join(ranges, ";")+"\t"+strings.Join(pieces, " "))
	}
	arguments := map[int][]arrow{}
	for _, link := range a.arrows {
		if link.role {
			arguments[link.from] = append(arguments[link.from], link)
			continue
		}
		b.types.add("relations", b.label(link.label))
		note(line("R", b.label(link.label)+" Arg1:"+ids[link.from]+" Arg2:"+ids[link.to]), link.confidence)
	}
	for i, s := range a.spans {
		id := ids[i]
		if s.kind == entitySpan {
			b.types.add("entities", b.label(s.label))
		} else {
			b.types.add("events", b.label(s.label))
			id = line("E", b.label(s.label)+":"+id+b.roleList(b.label(s.label), arguments[i], ids))
		}
		if s.kind == anchorSpan {
			line("A", bratNoTrigger+" "+id)
		}
		for _, name := range slices.Sorted(maps.Keys(s.attributes)) {
			b.options.add(b.label(name), b.label(s.attributes[name]))
			line("A", b.label(name)+" "+id+" "+b.label(s.attributes[name]))
		}
		note(id, s.confidence)
	}
	return out.String()
}

// roleList numbers the repeats of a role, as brat does. So a role's own name must not end in a digit.
func (b *bratWriter) roleList(event string, arguments []arrow, ids []string) string {
	var list strings.Builder
	seen := map[string]int{}
	for _, argument := range arguments {
		role := b.label(argument.label)
		if strings.TrimRight(role, digits) != role {
			role += "_"
			b.sidecar.Labels[role] = argument.label
		}
		b.roles.add(event, role)
		if seen[role]++; seen[role] > 1 {
			role += strconv.Itoa(seen[role])
		}
		list.WriteString(" " + role + ":" + ids[argument.to])
	}
	return list.String()
}

const digits = "0123456789"

func (b *bratWriter) annotationConf() string {
	var out strings.Builder
	out.WriteString("[entities]\n")
	for _, name := range slices.Sorted(maps.Keys(b.types["entities"])) {
		out.WriteString(name + "\n")
	}
	out.WriteString("\n[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>\n")
	for _, name := range slices.Sorted(maps.Keys(b.types["relations"])) {
		out.WriteString(name + "\tArg1:<ENTITY>, Arg2:<ENTITY>\n")
	}
	out.WriteString("\n[events]\n")
	for _, name := range slices.Sorted(maps.Keys(b.types["events"])) {
		var roles []string
		for _, role := range slices.Sorted(maps.Keys(b.roles[name])) {
			roles = append(roles, role+"*:<ENTITY>")
		}
		out.WriteString(strings.TrimSpace(name+"\t"+strings.Join(roles, ", ")) + "\n")
	}
	out.WriteString("\n[attributes]\n")
	if len(b.types["events"]) > 0 {
		out.WriteString(bratNoTrigger + "\tArg:<EVENT>\n")
	}
	for _, name := range slices.Sorted(maps.Keys(b.options)) {
		out.WriteString(name + "\tArg:<ANY>, Value:" + strings.Join(slices.Sorted(maps.Keys(b.options[name])), "|") + "\n")
	}
	return out.String()
}

// visualConf has brat show the schema's own names.
func (b *bratWriter) visualConf() string {
	var out strings.Builder
	out.WriteString("[labels]\n")
	for _, name := range slices.Sorted(maps.Keys(b.sidecar.Labels)) {
		out.WriteString(name + " | " + strings.ReplaceAll(printable(b.sidecar.Labels[name]), "|", "/") + "\n")
	}
	return out.String() + "\n[drawing]\n"
}
