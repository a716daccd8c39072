// Package access holds the rule for the network: beyond this machine, TLS and a token are required.
// It makes and loads the folder of credentials that provides both.
package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"chatie-local/internal/textfile"
)

// The files in a folder of credentials. A client needs only the first two.
const (
	AuthorityFile   = "ca.pem"
	TokenFile       = "token"
	CertificateFile = "cert.pem"
	KeyFile         = "key.pem"
)

// maxFileBytes is several times the size of a system's whole bundle of authorities.
const maxFileBytes = 1 << 20

// ErrCredentials marks credentials that are missing or cannot be used. Errors never quote a secret.
var ErrCredentials = errors.New("'chatie-local credentials -o DIR HOST...' makes a folder for --credentials")

// wellFormedToken keeps to what an HTTP header can carry.
var wellFormedToken = regexp.MustCompile(`^[!-~]{16,512}$`)

// Credentials secure one end of a connection.
type Credentials struct {
	TLS   *tls.Config
	Token string
}

// Accepts compares a presented token in constant time.
func (c *Credentials) Accepts(token string) bool {
	want, got := sha256.Sum256([]byte(c.Token)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(want[:], got[:]) == 1
}

// IsLoopback reports whether HOST or HOST:PORT can only mean this machine. It looks up no name.
func IsLoopback(address string) bool {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	ip, err := netip.ParseAddr(strings.Trim(address, "[]"))
	return err == nil && ip.IsLoopback() || strings.EqualFold(address, "localhost")
}

// ForServer loads what is needed to listen on an address. With no folder it returns nil on loopback, and an error elsewhere.
func ForServer(address, folder string) (*Credentials, error) {
	return load(address, folder, serverTLS)
}

// ForClient is ForServer for the end that connects.
func ForClient(address, folder string) (*Credentials, error) {
	return load(address, folder, clientTLS)
}

func load(address, folder string, loadTLS func(folder string) (*tls.Config, error)) (*Credentials, error) {
	if folder == "" {
		if IsLoopback(address) {
			return nil, nil
		}
		return nil, fmt.Errorf("%s is not a loopback address, so TLS and a token are required; %w", address, ErrCredentials)
	}
	var loaded Credentials
	var err error
	if loaded.TLS, err = loadTLS(folder); err == nil {
		loaded.Token, err = readToken(filepath.Join(folder, TokenFile))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %w", err, ErrCredentials)
	}
	return &loaded, nil
}

func serverTLS(folder string) (*tls.Config, error) {
	certificate, err := readText(filepath.Join(folder, CertificateFile))
	if err != nil {
		return nil, err
	}
	key, err := readSecret(filepath.Join(folder, KeyFile))
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("%s and %s in %s are not a PEM certificate and its unencrypted key: %w", CertificateFile, KeyFile, folder, err)
	}
	if time.Now().After(pair.Leaf.NotAfter) {
		return nil, fmt.Errorf("%s expired on %s", filepath.Join(folder, CertificateFile), pair.Leaf.NotAfter.Format(time.DateOnly))
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

func clientTLS(folder string) (*tls.Config, error) {
	path := filepath.Join(folder, AuthorityFile)
	authorities, err := readText(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(authorities) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, nil
}

func readToken(path string) (string, error) {
	text, err := readSecret(path)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(string(text))
	if !wellFormedToken.MatchString(token) {
		return "", fmt.Errorf("%s must hold one word of 16 to 512 ASCII characters", path)
	}
	return token, nil
}

// readSecret refuses a file that is open to every user of the machine, as a copy often is.
func readSecret(path string) ([]byte, error) {
	file, fileErr := os.Stat(path)
	folder, folderErr := os.Stat(filepath.Dir(path))
	if fileErr == nil && folderErr == nil && file.Mode()&0o004 != 0 && folder.Mode()&0o001 != 0 {
		return nil, fmt.Errorf("other users can read %s, so run 'chmod 600' on it", path)
	}
	return readText(path)
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as text: %w", path, err)
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d bytes", path, maxFileBytes)
	}
	return text, nil
}
