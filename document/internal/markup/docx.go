package markup

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"chatie-local/internal/textfile"
)

// maxUnzippedBytes limits the XML that is read from one DOCX. Pictures are never unzipped.
const maxUnzippedBytes = 512 << 20

var (
	errNotDOCX  = errors.New("not a DOCX file, or a damaged one; see whether it opens in Word, and save it again")
	errUnzipped = fmt.Errorf("the text unzips to more than the limit of %d MiB; split the document", maxUnzippedBytes>>20)
)

// DOCX gives the text of a Word file with its tracked changes accepted: the body, then notes, comments, headers and footers.
func DOCX(file []byte) (text string, problems []string, err error) {
	zipped, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return "", nil, errNotDOCX
	}
	a := archive{files: map[string]*zip.File{}, bytesLeft: maxUnzippedBytes}
	for _, f := range zipped.File {
		a.files[strings.ToLower(f.Name)] = f
	}
	names, err := a.textParts()
	if err != nil {
		return "", nil, err
	}
	var whole prose
	var w wordReader
	seen := map[string]bool{} // Sections often have the same header.
	for i, name := range names {
		var part prose
		if err := a.read(name, func(d *xml.Decoder) error { return w.readPart(d, &part) }); err != nil {
			return "", nil, err
		}
		if i == 0 && w.hasPicture && part.text() == "" { // Headers and footers are often typed on to a scan.
			problems = append(problems, "likely a scan, with pictures and no text in its body; run OCR on it")
		}
		if text := part.text(); !seen[text] {
			seen[text] = true
			whole.write(text)
			whole.endParagraph()
		}
	}
	text = whole.text()
	if w.hasEmbedded {
		problems = append(problems, "an embedded document or object was not read; save it as a file of its own")
	}
	if w.hasDiagram {
		problems = append(problems, "the text of a chart or of SmartArt was not read; save the document as PDF")
	}
	return text, problems, nil
}

type archive struct {
	files     map[string]*zip.File
	bytesLeft uint64
}

// textParts names the parts that hold text, the body first.
func (a *archive) textParts() ([]string, error) {
	bodies, err := a.related("", "officeDocument")
	if err != nil {
		return nil, err
	}
	if len(bodies) != 1 {
		return nil, errNotDOCX
	}
	others, err := a.related(bodies[0], "footnotes", "endnotes", "comments", "header", "footer")
	return append(bodies, others...), err
}

// related names the parts of some kinds that a part refers to. The part "" is the package itself.
func (a *archive) related(part string, kinds ...string) ([]string, error) {
	folder, base := path.Split(part)
	name := folder + "_rels/" + base + ".rels"
	if a.files[strings.ToLower(name)] == nil {
		return nil, nil
	}
	var list struct {
		Relationship []struct {
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	if err := a.read(name, func(d *xml.Decoder) error { return d.Decode(&list) }); err != nil {
		return nil, err
	}
	var names []string
	for _, kind := range kinds {
		for _, r := range list.Relationship {
			if path.Base(r.Type) != kind {
				continue
			}
			if absolute, ok := strings.CutPrefix(r.Target, "/"); ok {
				names = append(names, absolute)
			} else {
				names = append(names, path.Join(folder, r.Target))
			}
		}
	}
	return names, nil
}

// read can trust a part's stated size, because archive/zip fails a part that outgrows it.
func (a *archive) read(name string, parse func(*xml.Decoder) error) error {
	f := a.files[strings.ToLower(name)]
	if f == nil {
		return errNotDOCX
	}
	if f.UncompressedSize64 > a.bytesLeft {
		return errUnzipped
	}
	a.bytesLeft -= f.UncompressedSize64
	content, err := f.Open()
	if err != nil {
		return errNotDOCX
	}
	defer content.Close()
	decoder := xml.NewDecoder(textfile.NewReader(content))
	// A part is UTF-8 or UTF-16, and textfile has decoded either.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err = parse(decoder); err != nil && !errors.Is(err, errTooDeep) {
		return errNotDOCX // The parser's own message may quote the text.
	}
	return err
}
