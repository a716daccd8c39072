package graph

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadAliases(t *testing.T, content string) (Aliases, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "aliases.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadAliases(path)
}

func TestAliases(t *testing.T) {
	aliases, err := loadAliases(t, "\uFEFFatrial fibrillation: [AF, a-fib]\r\n\r\nAda Renwick: Ada\r\nImbe:\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for sources, want := range map[string]string{
		`[A Fib|problem] // [af|problem] // [Atrial Fibrillation|problem]`: "atrial fibrillation×3",
		`[amniotic fluid|problem] ([AF|problem])`:                          "amniotic fluid×2",
		`[Ada Venn|person] met [Ada|person] // [Ada Renwick|person]`:       "Ada Venn×1, Ada Renwick×2",
		`[Dr Imbe|person] // [Imbe|person]`:                                "Imbe×2",
	} {
		if got := summary(build(aliases, documents(sources)...)); got != want {
			t.Errorf("%s: got %s, want %s", sources, got, want)
		}
	}
}

func TestBadAliasesNameTheLineAndNoName(t *testing.T) {
	for content, want := range map[string]string{
		"Reed,Tom Reed\n":                      "line 1: expected lines such as",
		"Ada Reed: [Reed]\nTom Reed: [reed]\n": "line 2: a name here is already listed",
		"Reed:\n  other: Tom\n":                "line 2: expected a name",
		"Reed: [Tom\n":                         "aliases.yaml",
		"Reed: \xff\n":                         "UTF-8",
	} {
		if _, err := loadAliases(t, content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Reed") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
