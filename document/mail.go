package document

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"chatie-local/internal/textfile"
)

// maxMailDepth limits parts within parts, counted through forwarded messages.
const maxMailDepth = 32

var (
	errNotMail     = errors.New("not an email message, or a damaged one; save it again as .eml")
	errMailTooDeep = fmt.Errorf("parts are nested deeper than the limit of %d; save the inner message as a file of its own", maxMailDepth)
	headerDecoder  = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	// attachmentExtensions name the attachments that come with a type and no extension.
	attachmentExtensions = map[string]string{
		"message/rfc822": ".eml", "application/pdf": ".pdf", "text/html": ".html", "text/plain": ".txt", "text/csv": ".csv",
	}
)

type message struct {
	paragraphs, problems []string
	attachments          []attachment
	names                map[string]int // how many attachments have each name
}

type attachment struct {
	name    string
	content []byte
	reader  reader
}

// readMail yields the message, and then each attachment as a document of its own.
func (r reader) readMail(ctx context.Context, name string, source io.Reader) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		m, err := r.parseMail(source)
		if err != nil {
			yield(failed(name, err))
			return
		}
		if !yield(&Document{ID: name, Text: strings.Join(m.paragraphs, "\n\n"), Problems: m.problems}) {
			return
		}
		for _, a := range m.attachments {
			id, content := name+"/"+a.name, bytes.NewReader(a.content)
			documents := a.reader.read(ctx, id, content)
			if f := formatOf(a.name); f == csvFormat || f == jsonlFormat {
				// Somebody else's table has none of the fields that the options name, so it is read as text.
				documents = a.reader.readDecoded(id, textFormat, textfile.Decode(bytes.NewReader(a.content), a.reader.encoding))
			}
			for d := range documents {
				if !yield(d) {
					return
				}
			}
		}
	}
}

func (r reader) parseMail(source io.Reader) (*message, error) {
	file, err := readLimited(source)
	if err != nil {
		return nil, err
	}
	file = bytes.TrimLeft(file, "\uFEFF\r\n")
	if bytes.HasPrefix(file, []byte("From ")) { // A mailbox's separator.
		_, file, _ = bytes.Cut(file, []byte("\n"))
	}
	parsed, err := mail.ReadMessage(bytes.NewReader(file))
	if err != nil {
		return nil, errNotMail
	}
	m := &message{names: map[string]int{}}
	for _, field := range []string{"From", "To", "Cc", "Bcc", "Date", "Subject"} {
		value, err := r.decodeHeader(parsed.Header.Get(field))
		if err != nil {
			m.problems = append(m.problems, fmt.Sprintf("the %s header was not read: %v", field, err))
		} else if value != "" {
			m.paragraphs = append(m.paragraphs, field+": "+value)
		}
	}
	headers := len(m.paragraphs)
	if err := m.addPart(r, textproto.MIMEHeader(parsed.Header), parsed.Body); err != nil {
		if headers == 0 {
			return nil, err
		}
		m.problems = append(m.problems, "some of the message was not read: "+err.Error())
	}
	return m, nil
}

func (r reader) decodeHeader(raw string) (string, error) {
	text, err := readText(textfile.Decode(strings.NewReader(raw), r.encoding))
	if err != nil {
		return "", err
	}
	if text, err = headerDecoder.DecodeHeader(text); err != nil || !textfile.Valid(text) {
		return "", errors.New("its encoding is unknown or wrong")
	}
	return text, nil
}

func (m *message) addPart(r reader, header textproto.MIMEHeader, body io.Reader) error {
	if r.depth++; r.depth > maxMailDepth {
		return errMailTooDeep
	}
	// A malformed parameter still leaves the type, and a missing type means plain text.
	kind, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	kind = cmp.Or(kind, "text/plain")
	if strings.HasPrefix(kind, "multipart/") {
		return m.addParts(r, multipart.NewReader(body, params["boundary"]), kind == "multipart/alternative")
	}
	content, err := io.ReadAll(undoTransferEncoding(header, body))
	if err != nil && len(content) == 0 {
		return errNotMail
	}
	r.encoding = declaredEncoding(params["charset"], r.encoding)
	disposition, details, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	name := cmp.Or(details["filename"], params["name"])
	switch {
	case (kind == "text/plain" || kind == "text/html") && disposition != "attachment" && name == "":
		m.addBody(kind, content, r.encoding)
	case strings.HasPrefix(kind, "image/") && disposition != "attachment" && header.Get("Content-Id") != "", strings.HasSuffix(kind, "-signature"):
		// Logos in the body and cryptographic signatures have no text to lose.
	default:
		m.addAttachment(r, name, kind, content)
	}
	if err != nil {
		return errNotMail
	}
	return nil
}

// addParts reads all parts. Of alternatives it keeps the text of the last, which is the sender's richest, and all attachments.
func (m *message) addParts(r reader, parts *multipart.Reader, areAlternatives bool) error {
	start := len(m.paragraphs)
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { // A wrapped io.EOF means that the message is cut short.
			return nil
		}
		if err != nil {
			return errNotMail
		}
		before := len(m.paragraphs)
		if err := m.addPart(r, part.Header, part); err != nil {
			return err
		}
		if areAlternatives && len(m.paragraphs) > before {
			m.paragraphs = slices.Delete(m.paragraphs, start, before)
		}
	}
}

func (m *message) addBody(kind string, content []byte, named encoding.Encoding) {
	var text string
	var err error
	if kind == "text/html" {
		text, err = readHTML(content, named)
	} else {
		text, err = readText(textfile.Decode(bytes.NewReader(content), named))
	}
	if err != nil {
		m.problems = append(m.problems, "the body was not read: "+err.Error())
	} else if text = strings.TrimSpace(text); text != "" {
		m.paragraphs = append(m.paragraphs, text)
	}
}

func (m *message) addAttachment(r reader, rawName, kind string, content []byte) {
	name, _ := r.decodeHeader(rawName) // One that does not decode is as good as none.
	name = cmp.Or(name[strings.LastIndexAny(name, `/\`)+1:], "attachment")
	if formatOf(name) == unknownFormat {
		name += attachmentExtensions[kind]
	}
	if m.names[name]++; m.names[name] > 1 {
		name = fmt.Sprintf("%d/%s", m.names[name], name)
	}
	if formatOf(name) == unknownFormat && !bytes.HasPrefix(content, []byte("%PDF-")) {
		m.problems = append(m.problems, fmt.Sprintf("the attachment %q is of an unknown kind, and was not read", name))
		return
	}
	m.attachments = append(m.attachments, attachment{name, content, r})
}

func undoTransferEncoding(header textproto.MIMEHeader, body io.Reader) io.Reader {
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		return base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		return quotedprintable.NewReader(body)
	}
	return body
}

// declaredEncoding ignores "us-ascii", which mail programs put on anything.
func declaredEncoding(name string, otherwise encoding.Encoding) encoding.Encoding {
	if declared, err := htmlindex.Get(name); err == nil && !strings.EqualFold(name, "us-ascii") {
		return declared
	}
	return otherwise
}
