package queue

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"chatie-local/internal/access"
)

const (
	defaultPort = "4222"
	// handshakeTimeout allows for a machine that is busy loading a model.
	handshakeTimeout = 20 * time.Second
)

// ErrAddress marks an address that is wrongly written.
var ErrAddress = errors.New("write the address as HOST:PORT, nats://HOST:PORT or tls://HOST:PORT, with no password or token")

// Endpoint is a NATS server, and what it takes to connect to it.
type Endpoint struct {
	address     string
	credentials *access.Credentials
	// serves is set for the server that this machine's coordinator embeds.
	serves *access.Credentials
}

// Remote is a server that somebody else starts. The folder of credentials may be empty on loopback.
func Remote(address, folder string) (Endpoint, error) {
	return newEndpoint(address, folder, access.ForClient)
}

// Embedded is the server that a coordinator on this machine starts, at an address to listen on.
func Embedded(address, folder string) (Endpoint, error) {
	e, err := newEndpoint(address, folder, access.ForServer)
	if err == nil {
		e.serves, e.credentials = e.credentials, e.credentials.ToSelf()
	}
	return e, err
}

func newEndpoint(address, folder string, load func(address, folder string) (*access.Credentials, error)) (e Endpoint, err error) {
	if !strings.Contains(address, "://") {
		address = "nats://" + address
	}
	// The address may hold a secret, so no error repeats it.
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || strings.Contains(parsed.Host, ",") || parsed.Scheme != "nats" && parsed.Scheme != "tls" ||
		!strings.EqualFold(strings.TrimSuffix(address, "/"), parsed.Scheme+"://"+parsed.Host) {
		return e, ErrAddress
	}
	port := cmp.Or(parsed.Port(), defaultPort)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return e, ErrAddress
	}
	if parsed.Scheme == "tls" && folder == "" {
		return e, fmt.Errorf("a tls:// address needs credentials; %w", access.ErrCredentials)
	}
	e.address = net.JoinHostPort(parsed.Hostname(), port)
	if e.credentials, err = load(e.address, folder); err == nil && e.credentials == nil {
		e.credentials, err = access.ForUser()
	}
	return e, err
}

// String is HOST:PORT.
func (e Endpoint) String() string { return e.address }

// connect marks with errAway what may pass by itself.
func (e Endpoint) connect(options ...nats.Option) (*nats.Conn, error) {
	host, port, _ := net.SplitHostPort(e.address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	options = append(options, nats.Name("chatie-local"), nats.Token(e.credentials.Token), nats.Timeout(handshakeTimeout),
		nats.IgnoreDiscoveredServers(), // Only the address that the user gave has been checked.
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	if e.credentials.TLS != nil {
		options = append(options, nats.Secure(e.credentials.TLS))
	}
	conn, err := nats.Connect("nats://"+net.JoinHostPort(host, port), options...)
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err == nil:
		return conn, nil
	case distrusted:
		return nil, fmt.Errorf("cannot trust %s; give --credentials with its %s, and use a name that its certificate has: %w", e, access.AuthorityFile, err)
	case errors.Is(err, nats.ErrAuthorization):
		return nil, fmt.Errorf("%s refused the token; give both sides --credentials with the same %s file", e, access.TokenFile)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return nil, fmt.Errorf("%s does not offer TLS; give both sides --credentials, or on loopback neither", e)
	}
	return nil, away(err)
}
