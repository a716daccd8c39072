package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	content = bytes.Repeat([]byte("0123456789"), 1000)
	commit  = strings.Repeat("c", 40)
)

func serveWhole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// fakeHub answers as the real one does: a renamed repository redirects on the hub, and a large file to another host.
type fakeHub struct {
	Client
	folder string
	mutex  sync.Mutex
	ranges []string
}

func newFakeHub(t *testing.T, store http.HandlerFunc) *fakeHub {
	fake := &fakeHub{folder: t.TempDir()}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.URL.Path != "/"+commit {
			t.Errorf("the storage was sent the token %q, for %s", r.Header.Get("Authorization"), r.URL.Path)
		}
		fake.mutex.Lock()
		fake.ranges = append(fake.ranges, r.Header.Get("Range"))
		fake.mutex.Unlock()
		store(w, r)
	}))
	t.Cleanup(storage.Close)
	routes := http.NewServeMux()
	routes.HandleFunc("/old/name/{rest...}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/owner/model/"+r.PathValue("rest"), http.StatusTemporaryRedirect)
	})
	routes.HandleFunc("/owner/model/resolve/{revision}/q4/{file}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			w.Header().Set("X-Error-Code", "GatedRepo")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r, storage.URL+"/"+r.PathValue("revision"), http.StatusFound)
	})
	routes.HandleFunc("/status/{code}/", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		w.WriteHeader(code)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	fake.Client = Client{server.URL + "/", "secret", time.Minute}
	return fake
}

func (f *fakeHub) pull(ctx context.Context, repository string, paths ...string) error {
	files, err := f.Find(ctx, repository, "main", paths)
	if err != nil {
		return err
	}
	return f.Download(ctx, files, f.folder, func(File, int64) {})
}

func (f *fakeHub) expect(t *testing.T, err error, ranges ...string) {
	t.Helper()
	got, _ := os.ReadFile(filepath.Join(f.folder, "a.gguf"))
	parts, _ := filepath.Glob(filepath.Join(f.folder, "*.part"))
	if err != nil || !bytes.Equal(got, content) || len(parts) > 0 || !slices.Equal(f.ranges, ranges) {
		t.Errorf("error %v, %d bytes, leftovers %v, ranges %q", err, len(got), parts, f.ranges)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func TestFilesAreDownloadedOnceAndCanBeVerified(t *testing.T) {
	fake := newFakeHub(t, serveWhole)
	for range 2 {
		fake.expect(t, fake.pull(t.Context(), "old/name", "q4/a.gguf", "q4/b #1.gguf"), "", "")
	}
	path := filepath.Join(fake.folder, "b #1.gguf")
	if checked, err := Verify(t.Context(), path); !checked || err != nil {
		t.Error(checked, err)
	}
	if err := os.Truncate(path, 9999); err != nil {
		t.Fatal(err)
	}
	_, err := Verify(t.Context(), path)
	expectError(t, err, "does not match")
	expectError(t, fake.pull(t.Context(), "owner/model", "q4/b #1.gguf"), "exists and differs")
	if sizeOf(path) != 9999 {
		t.Error("the user's file was replaced")
	}
}

// cutShort sends the first 4000 bytes to a request for the whole file, and then calls stop.
func cutShort(stop func(*http.Request), resume http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") != "" {
			resume(w, r)
			return
		}
		_, _ = w.Write(content[:4000])
		_ = http.NewResponseController(w).Flush()
		stop(r)
	}
}

func TestABrokenDownloadContinues(t *testing.T) {
	drop := func(*http.Request) { panic(http.ErrAbortHandler) }
	for name, store := range map[string]http.HandlerFunc{
		"dropped":       cutShort(drop, serveWhole),
		"ended early":   cutShort(func(*http.Request) {}, serveWhole),
		"silent":        cutShort(func(r *http.Request) { <-r.Context().Done() }, serveWhole),
		"range ignored": cutShort(drop, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }),
	} {
		t.Run(name, func(t *testing.T) {
			fake := newFakeHub(t, store)
			fake.Patience = 2 * time.Second
			fake.expect(t, fake.pull(t.Context(), "owner/model", "q4/a.gguf"), "", "bytes=4000-")
		})
	}
}

func TestAnInterruptedDownloadContinuesInTheNextRun(t *testing.T) {
	fake := newFakeHub(t, cutShort(func(r *http.Request) { <-r.Context().Done() }, serveWhole))
	files, err := fake.Find(t.Context(), "owner/model", "main", []string{"q4/a.gguf"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	expectError(t, fake.Download(ctx, files, fake.folder, func(_ File, done int64) {
		if done == 4000 {
			expectError(t, fake.pull(ctx, "owner/model", "q4/a.gguf"), "another run")
			interrupt()
		}
	}), "the same command continues it")
	fake.expect(t, fake.pull(t.Context(), "owner/model", "q4/a.gguf"), "", "bytes=4000-")
}

func TestADamagedDownloadIsDiscarded(t *testing.T) {
	fake := newFakeHub(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2*len(content))) })
	expectError(t, fake.pull(t.Context(), "owner/model", "q4/a.gguf"), "arrived damaged")
	if left, _ := os.ReadDir(fake.folder); len(left) > 0 {
		t.Error(left)
	}
}

func TestRefusalsNameTheNextStep(t *testing.T) {
	fake := newFakeHub(t, serveWhole)
	for repository, want := range map[string]string{
		"status/200": "could not be checked", "status/401": "no repository", "status/403": "forbidden",
		"status/404": "has no file q4/a.gguf", "status/429": "rate limit", "status/503": "status 503",
	} {
		expectError(t, fake.pull(t.Context(), repository, "q4/a.gguf"), want)
	}
	huge := File{Path: "a.gguf", SHA256: commit, Bytes: 1 << 60}
	expectError(t, fake.Download(t.Context(), []File{huge}, fake.folder, nil), "GB free")
	fake.Token = ""
	expectError(t, fake.pull(t.Context(), "owner/model", "q4/a.gguf"), "accept its terms at http")
	fake.Endpoint = "mirror"
	expectError(t, fake.pull(t.Context(), "owner/model", "q4/a.gguf"), "HF_ENDPOINT must be")
}
