package main

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// wire is the network between one side and one server.
type wire struct {
	proxy             *toxiproxy.Proxy
	requests, answers *flow
}

// newWire listens on loopback, and leads to the server that a URL names.
func newWire(port int, serverURL string) (*wire, error) {
	server, err := url.Parse(serverURL)
	if err != nil {
		return nil, err
	}
	owner := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()) // its API never listens
	w := &wire{proxy: toxiproxy.NewProxy(owner, server.Scheme, fmt.Sprint("127.0.0.1:", port), server.Host)}

	toxics.Register("flow", new(flow))
	for direction, own := range map[string]**flow{"upstream": &w.requests, "downstream": &w.answers} {
		added, err := w.proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "flow", "stream": "` + direction + `"}`))
		if err != nil {
			return nil, err
		}
		*own, _ = added.Toxic.(*flow)
	}
	return w, w.proxy.Start()
}

// carry returns one of the server's URLs, changed to go over the wire.
func (w *wire) carry(serverURL string) string {
	return strings.Replace(serverURL, w.proxy.Upstream, w.proxy.Listen, 1)
}

// cut closes every connection, and refuses new ones until [wire.mend].
func (w *wire) cut() { w.proxy.Stop() }

func (w *wire) mend() error { return w.proxy.Start() }

func (w *wire) slow(by time.Duration) {
	w.requests.delay.Store(int64(by))
	w.answers.delay.Store(int64(by))
}

// flow is one direction of a wire. It stays in place and is steered from outside, because
// toxiproxy can deadlock if a toxic is added or removed while a connection is closing.
type flow struct {
	delay, era atomic.Int64
	// cue, while it is set, silences each connection from the first chunk that holds it.
	cue atomic.Pointer[string]
}

// silence drops whatever is sent from now on over the connections that are open, and tells neither end. New ones work.
func (f *flow) silence() { f.era.Add(1) }

// GetBufferSize implements [toxics.BufferedToxic], so that a delay does not also limit the rate.
func (*flow) GetBufferSize() int { return 1024 }

// Pipe implements [toxics.Toxic] for one connection.
func (f *flow) Pipe(stub *toxics.ToxicStub) {
	opened, cued := f.era.Load(), false
	isHeard := func() bool { return !cued && f.era.Load() == opened }
	for chunk := range stub.Input {
		time.Sleep(time.Until(chunk.Timestamp.Add(time.Duration(f.delay.Load()))))
		if cue := f.cue.Load(); cue != nil && bytes.Contains(chunk.Data, []byte(*cue)) {
			cued = true
		}
		if isHeard() {
			stub.Output <- chunk
		}
	}
	if isHeard() { // silence hides a hang-up too
		stub.Close()
	}
}
