// Package markup turns DOCX and HTML into plain text: a blank line between paragraphs, and a table row on each line.
package markup

import (
	"slices"
	"strings"
)

// prose collects the text of a body or of a table's cell.
type prose struct {
	paragraphs []string
	open       strings.Builder
	// inTable means that the last paragraph is a row, which a further row follows with no blank line.
	inTable bool
	// struck means that the last text was struck through.
	struck bool
}

// style is the formatting that changes what text says.
type style struct{ preformatted, raised, struck bool }

var superscripts = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// writeStyled keeps an exponent, a footnote's number or a struck-out value from becoming part of the number beside it.
func (p *prose) writeStyled(text string, s style) {
	if text == "" {
		return
	}
	if s.raised {
		text = superscripts.Replace(text)
	}
	if s.struck != p.struck && !strings.HasSuffix(p.open.String(), " ") && text[0] != ' ' {
		p.write(" ")
	}
	p.struck = s.struck
	p.write(text)
}

func (p *prose) write(text string) { p.open.WriteString(text) }

func (p *prose) endParagraph() {
	if text := strings.TrimSpace(p.open.String()); text != "" {
		p.add("\n\n", text)
		p.inTable = false
	}
	p.open.Reset()
}

// addRow keeps empty cells between full ones, so that values stay under their headings.
func (p *prose) addRow(cells []string) {
	p.endParagraph()
	full := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	if len(full) <= 1 { // Tables also serve as frames around ordinary paragraphs.
		p.write(strings.Join(full, ""))
		p.endParagraph()
		return
	}
	separator := "\n\n"
	if p.inTable {
		separator = "\n"
	}
	p.add(separator, strings.Join(strings.Fields(strings.Join(cells, " | ")), " "))
	p.inTable = true
}

func (p *prose) add(separator, text string) {
	if len(p.paragraphs) > 0 {
		p.paragraphs = append(p.paragraphs, separator)
	}
	p.paragraphs = append(p.paragraphs, text)
}

func (p *prose) endTable() {
	p.endParagraph()
	p.inTable = false
}

func (p *prose) text() string {
	p.endParagraph()
	return strings.Join(p.paragraphs, "")
}
