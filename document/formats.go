package document

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"chatie-local/document/internal/markup"
	"chatie-local/document/internal/pdf"
	"chatie-local/internal/textfile"
)

type format int

const (
	unknownFormat format = iota
	textFormat
	jsonlFormat
	csvFormat
	htmlFormat
	pdfFormat
	docxFormat
	mailFormat
	oldOfficeFormat
	rtfFormat
)

var extensions = map[string]format{
	".txt": textFormat, ".text": textFormat, ".md": textFormat, ".markdown": textFormat,
	".jsonl": jsonlFormat, ".ndjson": jsonlFormat, ".csv": csvFormat, ".tsv": csvFormat,
	".html": htmlFormat, ".htm": htmlFormat, ".xhtml": htmlFormat,
	".pdf": pdfFormat, ".docx": docxFormat, ".eml": mailFormat,
}

// signatures are first bytes that tell a format whatever the file is called.
var signatures = map[string]format{
	"%PDF-": pdfFormat, "PK\x03\x04": docxFormat, "\xd0\xcf\x11\xe0": oldOfficeFormat, `{\rtf`: rtfFormat,
}

const longestSignature = 5

func formatOf(name string) format { return extensions[strings.ToLower(filepath.Ext(name))] }

func detectFormat(name string, head []byte) format {
	for signature, f := range signatures {
		if bytes.HasPrefix(head, []byte(signature)) {
			return f
		}
	}
	return formatOf(name)
}

// readWhole reads a file that is one document.
func readWhole(ctx context.Context, f format, source io.Reader, named encoding.Encoding) (*Document, error) {
	switch f {
	case oldOfficeFormat:
		return nil, errors.New("an encrypted or old-style Office file; save it as DOCX with no password")
	case rtfFormat:
		return nil, errors.New("RTF is not supported; save it as DOCX")
	}
	file, err := readLimited(source)
	if err != nil {
		return nil, err
	}
	d := &Document{}
	switch f {
	case pdfFormat:
		return readPDF(ctx, file)
	case docxFormat:
		d.Text, d.Problems, err = markup.DOCX(file)
	default:
		d.Text, err = readHTML(file, named)
	}
	return d, err
}

func readPDF(ctx context.Context, file []byte) (*Document, error) {
	content, err := pdf.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	d := &Document{Problems: content.Problems}
	var text strings.Builder
	for _, piece := range content.Pieces {
		d.pages = append(d.pages, pageStart{text.Len(), piece.Page})
		text.WriteString(piece.Text)
	}
	d.Text = text.String()
	return d, nil
}

// readHTML takes a page's word for its encoding unless it is UTF-8: editors leave the declaration as it was.
func readHTML(file []byte, named encoding.Encoding) (string, error) {
	if named == nil && !utf8.Valid(file) {
		named, _ = htmlindex.Get(markup.HTMLCharset(file)) // With none that is known, decoding fails below.
	}
	page, err := readText(textfile.Decode(bytes.NewReader(file), named))
	if err != nil {
		return "", err
	}
	return markup.HTML(page)
}
