package queue

import (
	"fmt"
	"net"
	"os"

	"github.com/nats-io/nats-server/v2/server"
)

// serverMemory is many times what the numbers of all shares take.
const serverMemory = 64 << 20

// serve starts the embedded server, and fills in the port if the system chose it.
func (e *Endpoint) serve() (*server.Server, error) {
	// The server would only log why it cannot listen.
	probe, err := net.Listen("tcp", e.address)
	if err != nil {
		return nil, fmt.Errorf("choose another address to coordinate on: %w", err)
	}
	bound, _ := probe.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(e.address)
	e.address = net.JoinHostPort(host, fmt.Sprint(bound.Port))
	probe.Close()

	// JetStream wants a folder when it starts, but keeps nothing there for a stream in memory.
	folder, err := os.MkdirTemp("", "chatie-queue")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	started, err := server.NewServer(&server.Options{
		Host: bound.IP.String(), Port: bound.Port, NoSigs: true, NoLog: true,
		JetStream: true, JetStreamMaxMemory: serverMemory, StoreDir: folder,
		Authorization: e.serves.Token, AuthTimeout: handshakeTimeout.Seconds(), TLSConfig: e.serves.TLS, TLSTimeout: handshakeTimeout.Seconds(),
	})
	if err != nil {
		return nil, err
	}
	if started.Start(); !started.ReadyForConnections(handshakeTimeout) {
		started.Shutdown()
		return nil, fmt.Errorf("the queue's server did not start on %s; choose another address to coordinate on", e)
	}
	return started, nil
}
