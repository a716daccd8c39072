package markup

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const maxWordDepth = 256

var errTooDeep = fmt.Errorf("elements are nested deeper than the limit of %d; save the document as text", maxWordDepth)

// wordReader walks WordprocessingML.
type wordReader struct {
	decoder *xml.Decoder
	depth   int
	cells   []string // of the open row
	boxes   []string // text boxes, which wait for the end of the paragraph that they float in
	// markDeleted means that a tracked change joins the open paragraph to the next.
	markDeleted bool
	run         style
	// inExponent is true in the raised part of an equation.
	inExponent                          bool
	hasPicture, hasEmbedded, hasDiagram bool
}

func (w *wordReader) readPart(decoder *xml.Decoder, out *prose) error {
	w.decoder = decoder
	for {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		if root, ok := token.(xml.StartElement); ok {
			if !strings.Contains(root.Name.Space, "wordprocessingml") {
				return errNotDOCX
			}
			if err := w.readChildren(root, out); err != nil {
				return err
			}
			// The checksum is verified at the end of the part.
			for err == nil {
				_, err = decoder.Token()
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
	}
}

func (w *wordReader) readChildren(parent xml.StartElement, out *prose) error {
	if w.depth++; w.depth > maxWordDepth {
		return errTooDeep
	}
	for {
		token, err := w.decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			w.depth--
			return nil
		case xml.CharData:
			if parent.Name.Local == "t" { // Not field codes, nor deleted text.
				out.writeStyled(string(token), w.run)
			}
		case xml.StartElement:
			if err := w.readElement(parent.Name.Local, token, out); err != nil {
				return err
			}
		}
	}
}

func (w *wordReader) readElement(parent string, element xml.StartElement, out *prose) error {
	switch element.Name.Local {
	case "del", "moveFrom":
		w.markDeleted = w.markDeleted || parent == "rPr"
		return w.discard(element)
	case "Fallback", "tabs", "rt", "rPrChange": // A second copy for old programs, tab stops, pronunciation guides, and former formatting.
		return w.discard(element)
	case "r":
		w.run = style{raised: w.inExponent}
	case "vertAlign":
		w.run.raised = settingOf(element).Value == "superscript"
	case "strike", "dstrike":
		w.run.struck = w.run.struck || settingOf(element).isOn()
	case "sup":
		defer func(outer bool) { w.inExponent = outer }(w.inExponent)
		w.inExponent = true
	case "p":
		return w.readParagraph(element, out)
	case "tbl":
		defer out.endTable()
	case "tr":
		outer := w.cells
		w.cells = nil
		defer func() {
			out.addRow(w.cells)
			w.cells = outer
		}()
	case "tc":
		return w.readApart(element, &w.cells)
	case "txbxContent":
		return w.readApart(element, &w.boxes)
	case "ffData":
		return w.readFormField(element, out)
	case "tab", "ptab":
		out.write("\t")
	case "br", "cr":
		out.write("\n")
	case "noBreakHyphen":
		out.write("-")
	case "sym":
		out.write(symbol(element))
	case "blip", "imagedata":
		w.hasPicture = true
	case "altChunk", "OLEObject":
		w.hasEmbedded = true
	case "chart", "relIds": // The second refers to the parts of SmartArt.
		w.hasDiagram = true
	}
	return w.readChildren(element, out)
}

func (w *wordReader) readParagraph(element xml.StartElement, out *prose) error {
	outerBoxes, outerMark := w.boxes, w.markDeleted
	w.boxes, w.markDeleted = nil, false
	err := w.readChildren(element, out)
	if !w.markDeleted {
		out.endParagraph()
	}
	for _, box := range w.boxes {
		out.write(box)
		out.endParagraph()
	}
	w.boxes, w.markDeleted = outerBoxes, outerMark
	return err
}

// discard walks an element for nothing but its depth, which the decoder's own Skip does not limit.
func (w *wordReader) discard(element xml.StartElement) error {
	unseen := wordReader{decoder: w.decoder, depth: w.depth}
	return unseen.readChildren(element, &prose{})
}

func (w *wordReader) readApart(element xml.StartElement, texts *[]string) error {
	var apart prose
	err := w.readChildren(element, &apart)
	*texts = append(*texts, apart.text())
	return err
}

type setting struct {
	Value string `xml:"val,attr"`
}

func settingOf(element xml.StartElement) *setting {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "val" {
			return &setting{attribute.Value}
		}
	}
	return &setting{}
}

func (s *setting) isOn() bool {
	return s != nil && !slices.Contains([]string{"0", "false", "off"}, s.Value)
}

// readFormField writes the state of a check box or a drop-down list, which is not among the runs of text.
func (w *wordReader) readFormField(element xml.StartElement, out *prose) error {
	var field struct {
		Box *struct {
			Default *setting `xml:"default"`
			Checked *setting `xml:"checked"`
		} `xml:"checkBox"`
		Result  setting   `xml:"ddList>result"`
		Entries []setting `xml:"ddList>listEntry"`
	}
	if err := w.decoder.DecodeElement(&field, &element); err != nil {
		return err
	}
	chosen, _ := strconv.Atoi(field.Result.Value) // With no result, the first entry shows.
	switch box := field.Box; {
	case box != nil && (box.Checked.isOn() || box.Checked == nil && box.Default.isOn()):
		out.write("☒")
	case box != nil:
		out.write("☐")
	case chosen >= 0 && chosen < len(field.Entries):
		out.write(field.Entries[chosen].Value)
	}
	return nil
}

// symbols are the characters of the Symbol and Wingdings fonts that carry meaning in doses, results and forms.
var symbols = map[string]string{
	"Symbol 61": "α", "Symbol 62": "β", "Symbol 67": "γ", "Symbol 64": "δ", "Symbol 6B": "κ", "Symbol 6D": "μ",
	"Symbol A3": "≤", "Symbol B3": "≥", "Symbol B1": "±", "Symbol B0": "°", "Symbol B4": "×", "Symbol B7": "•",
	"Symbol AD": "↑", "Symbol AF": "↓", "Symbol AE": "→", "Symbol 3C": "<", "Symbol 3E": ">", "Symbol 2D": "−",
	"Wingdings A8": "☐", "Wingdings 6F": "☐", "Wingdings FD": "☒", "Wingdings FE": "☒", "Wingdings FC": "✓",
}

// symbol shows any other as U+FFFD: left out, it could turn "5 μg" into "5 g".
func symbol(element xml.StartElement) string {
	var font, code string
	for _, attribute := range element.Attr {
		switch attribute.Name.Local {
		case "font":
			font = attribute.Value
		case "char":
			code = strings.ToUpper(attribute.Value[max(0, len(attribute.Value)-2):])
		}
	}
	if known, ok := symbols[font+" "+code]; ok {
		return known
	}
	return "\uFFFD"
}
