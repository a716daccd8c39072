package document

import "sort"

// Excerpt is a window with the little that it needs of its document, for another process to read. Offsets count from its start.
type Excerpt struct {
	Text string `json:"text"`
	// Source is the document's own text, where that differs, and Start its first code point's offset in the document.
	Source          string `json:"source,omitempty"`
	Start           int    `json:"start,omitempty"`
	StartsParagraph bool   `json:"starts_paragraph,omitempty"`
	// Anchors pair an offset in Text with one in Source, and Pages an offset in Source with the page that starts there.
	Anchors [][2]int `json:"anchors,omitempty"`
	Pages   [][2]int `json:"pages,omitempty"`
	// Owns has the first and the last start, and the last end, of the spans that the window reports.
	Owns [3]int `json:"owns"`
}

// Excerpt cuts the window loose from its document.
func (w Window) Excerpt() Excerpt {
	p, sourceEnd := w.part, w.sourceEnd(len(w.Text))
	e := Excerpt{
		Text: w.Text, Start: w.runeStart, StartsParagraph: w.StartsParagraph,
		Owns: [3]int{p.ownsFrom - p.start, p.ownsTo - 1 - p.start, p.lastEnd - p.start},
	}
	if source := w.document.Text[w.sourceStart:sourceEnd]; source != w.Text {
		e.Source = source
	}
	for _, a := range w.anchors[sort.Search(len(w.anchors), func(i int) bool { return w.anchors[i].text > p.start }):] {
		if a.text >= p.end {
			break
		}
		e.Anchors = append(e.Anchors, [2]int{a.text - p.start, a.source - w.sourceStart})
	}
	pages := w.document.pages
	for _, start := range pages[max(0, sort.Search(len(pages), func(i int) bool { return pages[i].offset > w.sourceStart })-1):] {
		if start.offset >= sourceEnd {
			break
		}
		e.Pages = append(e.Pages, [2]int{start.offset - w.sourceStart, start.page})
	}
	return e
}

// Window gives the same mentions as the one that the excerpt was cut from.
func (e Excerpt) Window() Window {
	w := Window{
		Text: e.Text, StartsParagraph: e.StartsParagraph, document: &Document{Text: e.Source}, anchors: anchors{{}}, runeStart: e.Start,
		part: part{end: len(e.Text), ownsFrom: e.Owns[0], ownsTo: e.Owns[1] + 1, lastEnd: e.Owns[2]},
	}
	if e.Source == "" {
		w.document.Text = e.Text
	}
	for _, pair := range e.Anchors {
		w.anchors = append(w.anchors, anchor{pair[0], pair[1]})
	}
	for _, pair := range e.Pages {
		w.document.pages = append(w.document.pages, pageStart{pair[0], pair[1]})
	}
	return w
}
