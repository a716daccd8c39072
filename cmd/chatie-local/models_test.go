package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestModelScripts runs against a hub where each file holds its own address.
func TestModelScripts(t *testing.T) {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content := "GGUF " + r.URL.Path + "\n"
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}))
	t.Cleanup(hub.Close)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/models",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HF_ENDPOINT", hub.URL)
			env.Setenv("HOME", env.WorkDir)
			return nil
		},
	})
}
