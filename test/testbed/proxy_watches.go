package testbed

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/watch"
)

// watchStream is the body of one open watch, on its way to the client.
type watchStream struct {
	*io.PipeReader
	upstream        io.Closer
	silent, expired atomic.Bool
}

func (s *watchStream) Close() error {
	_ = s.PipeReader.Close() // always nil
	return s.upstream.Close()
}

// OpenWatches counts the watches that are open.
func (p *Proxy) OpenWatches() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.watches)
}

// DropWatchEvents loses the events of all watches, which stay open, until heal is called. Later events then arrive
// as if none were missing, so only a new list recovers the lost ones.
func (p *Proxy) DropWatchEvents() (heal func()) {
	p.dropping.Store(true)
	return func() { p.dropping.Store(false) }
}

// SilenceWatches holds the watches that are open now, and passes on nothing more of them. New watches work.
func (p *Proxy) SilenceWatches() {
	p.eachWatch(func(s *watchStream) { s.silent.Store(true) })
}

// ExpireWatches ends the watches that are open now with 410 Gone.
func (p *Proxy) ExpireWatches() {
	p.eachWatch(func(s *watchStream) {
		s.expired.Store(true)
		_ = s.upstream.Close()
	})
}

func (p *Proxy) eachWatch(do func(*watchStream)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for stream := range p.watches {
		do(stream)
	}
}

func (p *Proxy) relay(upstream io.ReadCloser) io.ReadCloser {
	reader, writer := io.Pipe()
	stream := &watchStream{PipeReader: reader, upstream: upstream}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watches[stream] = struct{}{}
	go func() {
		err := p.copyEvents(stream, writer, bufio.NewReader(upstream))
		if stream.expired.Load() {
			err = json.NewEncoder(writer).Encode(map[string]any{"type": watch.Error, "object": failure(http.StatusGone, 0)})
		}
		writer.CloseWithError(err)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watches, stream)
	}()
	return stream
}

// copyEvents relies on the API server writing one event to a line.
func (p *Proxy) copyEvents(stream *watchStream, to io.Writer, from *bufio.Reader) error {
	for {
		event, err := from.ReadBytes('\n')
		if err != nil {
			return err
		}
		if stream.silent.Load() || p.dropping.Load() {
			continue
		}
		if _, err := to.Write(p.clockSkew().document(event)); err != nil {
			return err
		}
	}
}
