package access

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chatie-local/internal/testenv"
)

func made(t *testing.T) (folder string) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "keys")
	if _, err := Make(folder, []string{"gpu1.clinic.example", "192.0.2.7"}); err != nil {
		t.Fatal(err)
	}
	return folder
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyLoopbackGoesWithoutCredentials(t *testing.T) {
	for address, loopback := range map[string]bool{
		"127.0.0.1:80": true, "127.8.0.1": true, "[::1]:80": true, "[::1]": true, "::1": true, "LocalHost:80": true, "[::ffff:127.0.0.1]:80": true,
		":80": false, "": false, "0.0.0.0:80": false, "[::]:80": false, "192.0.2.7:80": false, "localhost.example:80": false, "127.0.0.1.example": false,
	} {
		for _, load := range []func(string, string) (*Credentials, error){ForServer, ForClient} {
			if got, err := load(address, ""); got != nil || errors.Is(err, ErrCredentials) == loopback {
				t.Errorf("%q gave %v", address, err)
			}
		}
	}
}

func TestAClientTrustsOnlyItsOwnServerUnderItsNames(t *testing.T) {
	folder := made(t)
	server, serverErr := ForServer(":1", folder)
	client, clientErr := ForClient(":1", folder)
	stranger, strangerErr := ForClient(":1", made(t))
	if err := errors.Join(serverErr, clientErr, strangerErr); err != nil {
		t.Fatal(err)
	}
	trusts := func(config *tls.Config, name string) bool {
		_, err := server.TLS.Certificates[0].Leaf.Verify(x509.VerifyOptions{Roots: config.RootCAs, DNSName: name})
		return err == nil
	}
	if !trusts(client.TLS, "gpu1.clinic.example") || !trusts(client.TLS, "192.0.2.7") || trusts(client.TLS, "192.0.2.8") || trusts(stranger.TLS, "192.0.2.7") {
		t.Error("the wrong certificates are trusted")
	}
	if !server.Accepts(client.Token) || server.Accepts(stranger.Token) || server.Accepts("") {
		t.Error("the wrong tokens are accepted")
	}
	for _, name := range []string{"", AuthorityFile, TokenFile, CertificateFile, KeyFile} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%q is not private: %v", name, err)
		}
	}
}

func TestMakeRefusesWrongHostsAndKeepsEarlierCredentials(t *testing.T) {
	for _, hosts := range [][]string{nil, {"gpu1:4222"}, {"https://gpu1"}, {"0.0.0.0"}, {"gpu1", ""}} {
		if _, err := Make(t.TempDir(), hosts); !errors.Is(err, ErrMake) {
			t.Errorf("%q gave %v", hosts, err)
		}
	}
	folder := made(t)
	before := testenv.Read(t, filepath.Join(folder, TokenFile))
	if _, err := Make(folder, []string{"gpu1"}); !errors.Is(err, ErrMake) || testenv.Read(t, filepath.Join(folder, TokenFile)) != before {
		t.Errorf("a second Make gave %v", err)
	}
}

func TestFilesSavedOnWindowsLoad(t *testing.T) {
	folder := made(t)
	token := strings.TrimSpace(testenv.Read(t, filepath.Join(folder, TokenFile)))
	for _, name := range []string{TokenFile, CertificateFile, KeyFile} {
		path := filepath.Join(folder, name)
		write(t, path, "\uFEFF"+strings.ReplaceAll(testenv.Read(t, path), "\n", "\r\n"))
	}
	if server, err := ForServer(":1", folder); err != nil || !server.Accepts(token) {
		t.Error(err)
	}
}

func TestFaultsAreNamedWithoutTheSecret(t *testing.T) {
	expired, err := issue(&x509.Certificate{NotAfter: time.Now().Add(-time.Hour)})
	if err != nil {
		t.Fatal(err)
	}
	for want, files := range map[string]map[string]string{
		"one word":        {TokenFile: "SECRET SECRET SECRET"},
		"16 to":           {TokenFile: "SECRET"},
		"limit":           {TokenFile: strings.Repeat("SECRET", maxFileBytes)},
		"unencrypted key": {KeyFile: string(expired[KeyFile])},
		"expired on":      {KeyFile: string(expired[KeyFile]), CertificateFile: string(expired[CertificateFile])},
	} {
		folder := made(t)
		for name, text := range files {
			write(t, filepath.Join(folder, name), text)
		}
		if _, err := ForServer("localhost:1", folder); !errors.Is(err, ErrCredentials) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	folder := made(t)
	if err := errors.Join(os.Chmod(folder, 0o755), os.Chmod(filepath.Join(folder, TokenFile), 0o644)); err != nil {
		t.Fatal(err)
	}
	if _, err := ForClient(":1", folder); err == nil || !strings.Contains(err.Error(), "chmod 600") {
		t.Errorf("a token that all can read gave %v", err)
	}
}
