package access

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ForUser has no TLS, and a token that only this user's processes on this machine can read. It keeps other users off a loopback port.
func ForUser() (*Credentials, error) {
	token, err := userToken()
	if err != nil {
		return nil, fmt.Errorf("cannot keep a token in the cache folder, so set XDG_CACHE_HOME or give --credentials: %w", err)
	}
	return &Credentials{Token: token}, nil
}

func userToken() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "chatie-local", "loopback-token")
	if _, err := os.Stat(path); err != nil {
		if err := createOnce(path, rand.Text()); err != nil {
			return "", err
		}
	}
	return readToken(path)
}

// createOnce links a whole file into place, so that processes which start together all read the first one's.
func createOnce(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + rand.Text()
	defer os.Remove(draft)
	err := os.WriteFile(draft, []byte(text), 0o600)
	if err == nil {
		err = os.Link(draft, path)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// ToSelf turns a server's credentials into those of a client that trusts that one certificate, whatever names it has.
func (c *Credentials) ToSelf() *Credentials {
	if c.TLS == nil {
		return c
	}
	return &Credentials{Token: c.Token, TLS: &tls.Config{
		MinVersion: c.TLS.MinVersion, InsecureSkipVerify: true, // VerifyConnection is the stricter check.
		VerifyConnection: func(state tls.ConnectionState) error {
			if !bytes.Equal(state.PeerCertificates[0].Raw, c.TLS.Certificates[0].Leaf.Raw) {
				return errors.New("the server's certificate is not our own")
			}
			return nil
		},
	}}
}
