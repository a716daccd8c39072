package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"chatie-local/internal/privatefile"
)

// lifetime stays within the 825 days for which Apple's systems accept a server's certificate.
const lifetime = 820 * 24 * time.Hour

// clockSlack allows for machines that no time server keeps in step.
const clockSlack = 48 * time.Hour

// ErrMake marks a wrong host or folder.
var ErrMake = errors.New("no credentials were made")

var hostName = regexp.MustCompile(`^(\*\.)?[\w-]+(\.[\w-]+)*$`)

// Make writes new credentials for a server that clients reach under any of hosts, and returns when they expire.
// The authority's key is thrown away, so a machine that trusts it trusts this one certificate only.
func Make(folder string, hosts []string) (expires time.Time, err error) {
	now := time.Now()
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "chatie-local"}, NotBefore: now.Add(-clockSlack), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if err := addHosts(leaf, hosts); err != nil {
		return expires, err
	}
	files, err := issue(leaf)
	if err != nil {
		return expires, err
	}
	files[TokenFile] = []byte(rand.Text() + "\n")
	return leaf.NotAfter, writeNew(folder, files)
}

func addHosts(leaf *x509.Certificate, hosts []string) error {
	if len(hosts) == 0 {
		return fmt.Errorf("%w: give the names or IP addresses under which other machines reach this one", ErrMake)
	}
	for _, host := range hosts {
		switch ip := net.ParseIP(host); {
		case ip != nil && !ip.IsUnspecified():
			leaf.IPAddresses = append(leaf.IPAddresses, ip)
		case ip == nil && hostName.MatchString(host):
			leaf.DNSNames = append(leaf.DNSNames, host)
		default:
			return fmt.Errorf("%w: %q is not the name or IP address of a machine; leave out any scheme and port", ErrMake, host)
		}
	}
	return nil
}

// issue signs leaf with a new authority.
func issue(leaf *x509.Certificate) (files map[string][]byte, err error) {
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "chatie-local authority " + rand.Text()[:8]}, NotBefore: leaf.NotBefore, NotAfter: leaf.NotAfter,
		KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
		SubjectKeyId: []byte(rand.Text()[:20]), // Strict clients want the leaf to name it.
	}
	authorityKey, authorityErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	key, keyErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(authorityErr, keyErr); err != nil {
		return nil, err
	}
	authorityDER, authorityErr := x509.CreateCertificate(rand.Reader, authority, authority, authorityKey.Public(), authorityKey)
	leafDER, leafErr := x509.CreateCertificate(rand.Reader, leaf, authority, key.Public(), authorityKey)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	return map[string][]byte{
		AuthorityFile:   pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authorityDER}),
		CertificateFile: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: leafDER}),
		KeyFile:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}, errors.Join(authorityErr, leafErr, keyErr)
}

func writeNew(folder string, files map[string][]byte) error {
	for name := range files {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return fmt.Errorf("%w: %s already holds some, which other machines may rely on; choose another folder", ErrMake, folder)
		}
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for name, contents := range files {
		err := privatefile.Write(filepath.Join(folder, name), func(w io.Writer) error {
			_, err := w.Write(contents)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
