package markup

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	unseenElements = strings.Fields("script style template noscript noembed noframes iframe del")
	blockElements  = strings.Fields(`address article aside blockquote caption center dd details div dl dt fieldset figcaption figure
		footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary textarea title ul`)
	htmlSpace   = regexp.MustCompile(`[ \t\r\n\f]{2,}|[\t\r\n\f]`)
	metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset\s*=\s*["']?([\w-]+)`)
)

// HTMLCharset gives the encoding that the head of a page declares, or "".
func HTMLCharset(page []byte) string {
	if match := metaCharset.FindSubmatch(page[:min(len(page), 4096)]); match != nil {
		return string(match[1])
	}
	return ""
}

// HTML gives the text of a page. It fetches nothing.
func HTML(page string) (string, error) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		// The parser repairs all else.
		return "", errors.New("HTML elements are nested deeper than the limit of 512; save the page as text")
	}
	var body prose
	writeChildren(&body, root, style{})
	return body.text(), nil
}

func writeChildren(out *prose, parent *html.Node, s style) {
	for node := range parent.ChildNodes() {
		switch {
		case node.Type == html.TextNode && s.preformatted:
			out.writeStyled(node.Data, s)
		case node.Type == html.TextNode:
			text := htmlSpace.ReplaceAllLiteralString(node.Data, " ")
			if open := out.open.String(); strings.HasSuffix(open, " ") || strings.HasSuffix(open, "\n") {
				text = strings.TrimPrefix(text, " ")
			}
			out.writeStyled(text, s)
		case node.Type == html.ElementNode && !slices.Contains(unseenElements, node.Data):
			writeElement(out, node, s)
		}
	}
}

func writeElement(out *prose, element *html.Node, s style) {
	name := element.Data
	s.preformatted = s.preformatted || name == "pre"
	s.raised = s.raised || name == "sup"
	s.struck = s.struck || name == "s" || name == "strike"
	switch {
	case name == "br":
		out.write("\n")
	case name == "tr":
		var cells []string
		for child := range element.ChildNodes() {
			if child.Data == "td" || child.Data == "th" {
				var cell prose
				writeChildren(&cell, child, s)
				cells = append(cells, cell.text())
			}
		}
		out.addRow(cells)
	case name == "table":
		writeChildren(out, element, s)
		out.endTable()
	case slices.Contains(blockElements, name):
		out.endParagraph()
		writeChildren(out, element, s)
		out.endParagraph()
	default:
		writeChildren(out, element, s)
	}
}
