package testbed

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// These ports lie below the range from which the system serves outgoing connections and listeners on port 0.
const firstPort, lastPort = 20000, 32000

// claims has a UDP socket for each TCP port that this process has handed out, which tells other tests that it is taken.
var claims struct {
	sync.Mutex
	sockets []net.PacketConn
}

// FreeAddress returns a loopback address on which nothing listens, and which no other test gets while this process runs.
func FreeAddress() (address string, err error) {
	for range 100 {
		address = fmt.Sprint("127.0.0.1:", firstPort+rand.N(lastPort-firstPort))
		if err = claim(address); err == nil {
			return address, nil
		}
	}
	return "", fmt.Errorf("find a free port: %w", err)
}

func claim(address string) error {
	socket, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	claims.Lock()
	claims.sockets = append(claims.sockets, socket)
	claims.Unlock()
	// A listener would not do for this check: a child that is forked meanwhile holds it open for a moment.
	if connection, err := net.Dial("tcp", address); err == nil {
		_ = connection.Close()
		return fmt.Errorf("something listens on %s", address)
	}
	return nil
}
