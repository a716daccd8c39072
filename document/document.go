// Package document reads users' files and splits their text into the windows that a model reads.
//
// Find lists the inputs, Inputs.Documents reads them, and Document.Windows splits one. A document's text is never
// altered once read: a Window maps its own tidy text back to it. docs/inputs.md describes the rules.
package document

import (
	"errors"
	"sort"
	"unicode"
	"unicode/utf8"
)

// Document is one text to extract from.
type Document struct {
	// ID is the path, or a line's id. An attachment's is "mail.eml/name.pdf", and a line with no id gets "file.jsonl:LINE".
	ID string
	// Text is valid UTF-8, and for plain text unaltered but for a BOM.
	Text string
	// Problems make the document incomplete. They never quote its text.
	Problems []string
	// Err says why the document could not be read. It does not repeat the ID.
	Err error
	// InputBytes is this document's share of Inputs.Bytes.
	InputBytes int64

	pages []pageStart
}

// pageStart says that the text from a byte offset on is from a page.
type pageStart struct{ offset, page int }

// New makes a document of text. Invalid UTF-8 sets Err.
func New(id, text string) *Document {
	if !utf8.ValidString(text) {
		return &Document{ID: id, Err: errors.New("the text is not valid UTF-8")}
	}
	return &Document{ID: id, Text: text}
}

// pageAt gives the page of a byte offset, or 0 in a document with no pages.
func (d *Document) pageAt(offset int) int {
	i := sort.Search(len(d.pages), func(i int) bool { return d.pages[i].offset > offset })
	if i == 0 {
		return 0
	}
	return d.pages[i-1].page
}

// Language is "zh" for a text with more Chinese characters than words in other scripts, and "en" for any other.
func Language(text string) string {
	characters, words, inWord := 0, 0, false
	for _, r := range text {
		isHan := r >= firstCJK && unicode.Is(unicode.Han, r)
		wasInWord := inWord
		inWord = !isHan && unicode.IsLetter(r)
		if isHan {
			characters++
		} else if inWord && !wasInWord {
			words++
		}
	}
	if characters > words {
		return "zh"
	}
	return "en"
}
