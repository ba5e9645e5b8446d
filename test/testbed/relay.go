package testbed

import (
	"net"
	"net/url"
	"sync"
	"time"
)

// Relay passes bytes to and from an API server after a delay, as a long way does. It ends no TLS, and limits no bandwidth.
type Relay struct {
	Endpoint
	listener net.Listener
}

// StartRelay adds roundTrip to every exchange with an endpoint. The caller must Stop it.
func StartRelay(target Endpoint, roundTrip time.Duration) (*Relay, error) {
	address, err := url.Parse(target.URL)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, address.Host, roundTrip/2)
		}
	}()
	return &Relay{Endpoint{URL: "https://" + listener.Addr().String(), CA: target.CA}, listener}, nil
}

// Stop admits no more connections. Those that are open end when either side closes them.
func (r *Relay) Stop() { _ = r.listener.Close() }

func relay(client net.Conn, address string, delay time.Duration) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		_ = client.Close()
		return
	}
	go copyLate(server, client, delay)
	copyLate(client, server, delay)
}

// parcel is some bytes on their way.
type parcel struct {
	bytes []byte
	due   time.Time
}

// copyLate closes to once from has ended.
func copyLate(to, from net.Conn, delay time.Duration) {
	underWay := make(chan parcel, 4096)
	var delivering sync.WaitGroup
	delivering.Go(func() {
		for p := range underWay {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.bytes) // If that end has gone, the other direction closes both.
		}
	})
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		underWay <- parcel{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
		if err != nil {
			break
		}
	}
	close(underWay)
	delivering.Wait()
	_ = to.Close()
}
