package main

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"chatie-local/internal/access"
)

func TestServeFinishesARequestAfterSIGTERMAndExitsWithZero(t *testing.T) {
	folder := t.TempDir()
	_, err := access.Make(filepath.Join(folder, "keys"), []string{"127.0.0.1"})
	credentials, loadErr := access.ForClient("", filepath.Join(folder, "keys"))
	command := exec.CommandContext(t.Context(), "scripted", "-m", "quick", "serve", "--listen", "127.0.0.1:0", "--credentials", "keys", "--schema", "staff.yaml")
	command.Dir = folder
	stderr, pipeErr := command.StderrPipe()
	if err := errors.Join(err, loadErr, pipeErr, os.WriteFile(filepath.Join(folder, "staff.yaml"), []byte("entity_types: [person]"), 0o600), command.Start()); err != nil {
		t.Fatal(err)
	}
	log := bufio.NewScanner(stderr)
	after := func(words string) string {
		for log.Scan() {
			if _, rest, ok := strings.Cut(log.Text(), words); ok {
				return rest
			}
		}
		t.Errorf("the server never said %q", words)
		return ""
	}
	// The server asks for the body once it has admitted the request. The signal comes before the body's end.
	body, sender := io.Pipe()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, after("Serving on ")+"/v1/extract", body)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + credentials.Token}, "Expect": {"100-continue"}}
	go func() {
		_, err := io.WriteString(sender, `{"schema": "staff", `)
		if err = errors.Join(err, command.Process.Signal(syscall.SIGTERM)); err == nil {
			after("draining")
			_, err = io.WriteString(sender, `"text": "by Ada Renwick"}`)
		}
		sender.CloseWithError(err)
	}()
	response, err := (&http.Transport{TLSClientConfig: credentials.TLS, ExpectContinueTimeout: time.Minute}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if reply, err := io.ReadAll(response.Body); err != nil || gjson.GetBytes(reply, "entities.0.text").Str != "Ada Renwick" {
		t.Errorf("got %s, %v", reply, err)
	}
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
}
