package record

import "fmt"

// Validate checks that all offsets lie in the text and select their mention's text.
// Its error names the field, and quotes nothing.
func (r *Record) Validate() error {
	text := indexText(r.Text)
	for i, part := range r.Reviewed {
		if err := text.checkRange(part); err != nil {
			return fmt.Errorf("reviewed[%d]: %w", i, err)
		}
	}
	return r.eachMention(text.checkMention)
}

// indexedText finds a code point's byte in constant time.
type indexedText struct {
	text string
	// starts has the first byte of each code point, and then the text's length.
	starts []int
}

func indexText(text string) indexedText {
	starts := make([]int, 0, len(text)+1)
	for i := range text {
		starts = append(starts, i)
	}
	return indexedText{text, append(starts, len(text))}
}

func (t indexedText) checkMention(m *Mention) error {
	if m.Offsets == nil {
		return nil
	}
	if err := t.checkRange(*m.Offsets); err != nil {
		return err
	}
	if t.text[t.starts[m.Start]:t.starts[m.End]] != m.Text {
		return fmt.Errorf("offsets %d to %d do not select the mention's text; %s", m.Start, m.End, offsetsHint)
	}
	return nil
}

const offsetsHint = "count code points from 0, with the end exclusive"

func (t indexedText) checkRange(o Offsets) error {
	if length := len(t.starts) - 1; o.Start < 0 || o.End < o.Start || o.End > length {
		return fmt.Errorf("offsets %d to %d are not a range of the text's %d characters; %s", o.Start, o.End, length, offsetsHint)
	}
	return nil
}
