package document

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func writeFiles(t testing.TB, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func find(t testing.TB, opts Options, paths ...string) *Inputs {
	t.Helper()
	in, err := Find(paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func mailWith(parts ...string) string {
	return "From: =?utf-8?q?In=C3=A8s?= <i@example.com>\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n" +
		strings.Join(parts, "\r\n--b\r\n") + "\r\n--b--\r\n"
}

func attached(name, content string) string {
	return "Content-Disposition: attachment; filename=" + name + "\r\nContent-Type: application/octet-stream\r\n" +
		"Content-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(content))
}

const sender = "From: Inès <i@example.com>"

// In want, "ID=TEXT" is a document, "ID!WORDS" one that failed, and "ID?WORDS" one with a problem.
var readCases = []struct {
	name, content string
	opts          Options
	want          []string
}{
	{"a.txt", "\uFEFFcafé\r\n", Options{}, []string{"a.txt=café\r\n"}},
	{"empty.txt", "", Options{}, []string{"empty.txt="}},
	{"a.TXT", "\xff\xfeh\x00\xe9\x00", Options{Encoding: "gb18030"}, []string{"a.TXT=hé"}},
	{"a.txt", "\xff\xfeh\x00\x00\xd8", Options{}, []string{"a.txt!--encoding"}},
	{"a.txt", "h\x00i\x00", Options{}, []string{"a.txt!--encoding"}},
	{"a.txt", "caf\xe9", Options{}, []string{"a.txt!--encoding"}},
	{"a.txt", "caf\xe9", Options{Encoding: "Windows-1252"}, []string{"a.txt=café"}},
	{"a.txt", "\x81 ", Options{Encoding: "gb18030"}, []string{"a.txt!--encoding"}},
	{"notes", "plain", Options{}, []string{"notes=plain"}},
	{"a.docx", "\xd0\xcf\x11\xe0", Options{}, []string{"a.docx!encrypted"}},
	{"a.doc", `{\rtf1 x}`, Options{}, []string{"a.doc!RTF"}},
	{"a.docx", "", Options{}, []string{"a.docx!not a DOCX"}},
	{"a.html", "<meta charset=gbk><p>\xc4\xe3", Options{}, []string{"a.html=你"}},
	{"a.jsonl", `{"id":7,"text":"a","entities":3}` + "\r\n\n{\"text\":\"b\"}\n{oops\n\"\xe9\"\n" + `{"id":"x"}`, Options{},
		[]string{"7=a", "a.jsonl:3=b", "a.jsonl:4!line 4", "a.jsonl:5!--encoding", "x!--text-field"}},
	{"a.jsonl", `{"n":{"k":"p","body":"a"}}` + "\n{}", Options{TextField: "n.body", IDField: "n.k"}, []string{"p=a", "a.jsonl:2!--id-field"}},
	{"-", "\n{\"text\":\"a\"}\n{\"text\":\"b\"}", Options{}, []string{"-:2=a", "-:3=b"}},
	{"-", "{\"other\":1}\nmore", Options{}, []string{"-={\"other\":1}\nmore"}},
	{"-", "words", Options{TextField: "body"}, []string{"-:1!line 1"}},
	{"-", "id,body\n1,a", Options{TextField: "body"}, []string{"1=a"}},
	{"a.csv", "Report\r\nID; Text\r\n1;\"a;\nb\"\r\n;\r\n;c\r\n3;d;e\r\n4;5\" tall\r\n5;f", Options{},
		[]string{"1=a;\nb", "a.csv:6=c", "3!line 7", "a.csv:8!quotation mark", "5=f"}},
	{"a.csv", "id,text\r1,a\r2,b\r", Options{}, []string{"1=a", "2=b"}},
	{"a.csv", "id,body\n1,a", Options{}, []string{"a.csv!--text-field"}},
	{"a.csv", "id,type,body\n1,text,Hello\n2,text,Bye", Options{}, []string{"a.csv!line 1 looks like the header"}},
	{"a.csv", ",type,body\n0,text,Hello", Options{}, []string{"a.csv!--text-field"}},
	{"a.csv", "Notes,,\nWard,3,\nid,type,text\n1,text,Hello", Options{}, []string{"1=Hello"}},
	{"a.csv", "text,Text\n1,a", Options{}, []string{"a.csv!two columns"}},
	{"a.csv", "text\na", Options{IDField: "mrn"}, []string{"a.csv!--id-field"}},
	{"m.eml", mailWith("Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\ncaf=E9",
		attached("n.txt", "one"), attached("n.txt", "two"), attached("t.csv", "a,b"), attached("bad.docx", "x"),
		"Content-Type: message/rfc822\r\n\r\nSubject: inner\r\n\r\nhello"), Options{},
		[]string{"m.eml=" + sender + "\n\ncafé", "m.eml/n.txt=one", "m.eml/2/n.txt=two", "m.eml/t.csv=a,b",
			"m.eml/bad.docx!not a DOCX", "m.eml/attachment.eml=Subject: inner\n\nhello"}},
	{"m.eml", strings.Replace(mailWith("\r\nplain", "Content-Type: text/html\r\n\r\n<b>rich</b>"), "mixed", "alternative", 1), Options{},
		[]string{"m.eml=" + sender + "\n\nrich"}},
	{"m.eml", mailWith(attached("x.xlsx", "x")), Options{}, []string{"m.eml?x.xlsx"}},
	{"m.eml", strings.TrimSuffix(mailWith("\r\nhello"), "--b--\r\n"), Options{}, []string{"m.eml?not read"}},
	{"m.eml", mailWith("\r\ncaf\xe9"), Options{}, []string{"m.eml?--encoding"}},
	{"m.eml", "just words", Options{}, []string{"m.eml!not an email"}},
}

func describes(want string, d *Document) bool {
	rest, ok := strings.CutPrefix(want, d.ID)
	switch {
	case !ok:
		return false
	case d.Err != nil:
		return rest[0] == '!' && strings.Contains(d.Err.Error(), rest[1:])
	case len(d.Problems) > 0:
		return rest[0] == '?' && strings.Contains(d.Problems[0], rest[1:])
	}
	return rest == "="+d.Text
}

func TestRead(t *testing.T) {
	for i, c := range readCases {
		t.Run(fmt.Sprint(i, c.name), func(t *testing.T) {
			writeFiles(t, map[string]string{c.name: c.content})
			c.opts.Stdin = strings.NewReader(c.content)
			got := slices.Collect(find(t, c.opts, c.name).Documents(t.Context()))
			if !slices.EqualFunc(c.want, got, describes) {
				for _, d := range got {
					t.Logf("got %+v", *d)
				}
				t.Errorf("want %q", c.want)
			}
		})
	}
}

func TestFolders(t *testing.T) {
	rows := strings.Repeat("{\"text\":\"a\"}\n", 2000)
	writeFiles(t, map[string]string{"in/b.txt": "b", "in/a/c.jsonl": rows, "in/x.png": "", "in/~$lock.docx": ""})
	if err := errors.Join(os.Symlink("..", "in/a/loop"), os.Symlink("gone", "in/d.txt")); err != nil {
		t.Fatal(err)
	}
	in := find(t, Options{}, "in", "./in/b.txt")
	if !slices.Equal(in.Files, []string{"in/a/c.jsonl", "in/b.txt", "in/d.txt"}) || !slices.Equal(in.Skipped, []string{"in/x.png", "in/~$lock.docx"}) {
		t.Fatalf("files %q, skipped %q", in.Files, in.Skipped)
	}
	var read int64
	for d := range in.Documents(t.Context()) {
		if read += d.InputBytes; (d.Err != nil) != (d.ID == "in/d.txt") {
			t.Errorf("%s: %v", d.ID, d.Err)
		}
	}
	if read != in.Bytes || read != int64(len(rows)+1) {
		t.Errorf("read %d of %d bytes", read, in.Bytes)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := slices.Collect(in.Documents(ctx)); len(got) > 0 {
		t.Errorf("%d documents after cancelling", len(got))
	}
}

func TestFindErrors(t *testing.T) {
	if _, err := Find([]string{"-"}, Options{Encoding: "klingon"}); !errors.Is(err, ErrOption) {
		t.Errorf("bad encoding: %v", err)
	}
	if _, err := Find([]string{"no such file"}, Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestLimits(t *testing.T) {
	writeFiles(t, map[string]string{
		"big.txt": "", "deep.eml": strings.Repeat("Content-Type: message/rfc822\n\n", maxMailDepth+1),
		"deep.jsonl": `{"a":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + `,"text":""}`,
	})
	if err := os.Truncate("big.txt", maxDocumentBytes+1); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{"big.txt": errTooLarge, "deep.eml": errMailTooDeep, "deep.jsonl": errNotObject} {
		got := slices.Collect(find(t, Options{}, name).Documents(t.Context()))
		if err := got[len(got)-1].Err; !errors.Is(err, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	names := []string{"a.txt", "a.jsonl", "a.csv", "a.html", "a.eml", "-"}
	for _, c := range readCases {
		f.Add(uint8(slices.IndexFunc(names, func(n string) bool { return formatOf(n) == formatOf(c.name) })), c.content)
	}
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		for d := range (reader{}).read(t.Context(), names[int(kind)%len(names)], strings.NewReader(content)) {
			if d.ID == "" || !utf8.ValidString(d.ID+d.Text) {
				t.Fatalf("got %+v", *d)
			}
		}
	})
}
