package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"cortex/internal/demo"
)

// caller sends requests over one connection. It costs less than an [http.Client], and shares the cores with what it
// measures.
type caller struct {
	conn    net.Conn
	answers *bufio.Reader
	request []byte
	host    string
	headers string
}

// post fails on any status but 200.
func (c *caller) post(path string, body []byte) ([]byte, error) {
	c.request = fmt.Appendf(
		c.request[:0],
		"POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n%s",
		path,
		c.host,
		len(body),
		c.headers,
		body,
	)
	if _, err := c.conn.Write(c.request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %d %s", path, response.StatusCode, answer)
	}
	return answer, err
}

// load is some connections to a server.
type load struct {
	address     string
	connections int
	// headers are sent with every request. Each ends in CRLF.
	headers string
}

// each calls fn on each connection at once. The first failure closes them all.
func (l load) each(ctx context.Context, fn func(*caller) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for range l.connections {
		group.Go(func() error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", l.address)
			if err != nil {
				return err
			}
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			return fn(&caller{conn: conn, answers: bufio.NewReader(conn), host: l.address, headers: l.headers})
		})
	}
	return group.Wait()
}

// run repeats a step on each connection for a while, and returns the sum of what the steps count and the time they
// took.
func (l load) run(
	ctx context.Context, span time.Duration, step func(*caller) (int, error),
) (count float64, took time.Duration, err error) {
	var (
		total   atomic.Int64
		started = time.Now()
	)
	err = l.each(ctx, func(c *caller) error {
		for time.Since(started) < span {
			n, err := step(c)
			if err != nil {
				return err
			}
			total.Add(int64(n))
		}
		return nil
	})
	return float64(total.Load()), time.Since(started), err
}

// browsers are connections to an edge from the tenant's site.
func (s *system) browsers(address string, connections int) load {
	headers := "Origin: " + s.tenant.Origin + "\r\nUser-Agent: " + demo.BrowserAgent + "\r\n"
	return load{address: address, connections: connections, headers: headers}
}

const (
	browsers = 64
	// requestsPerBrowser is how many a browser sends before a new one takes its connection.
	requestsPerBrowser = 10

	pageURL      = "https://vestibular.aurora.example/cursos/direito"
	pageQuery    = "?utm_source=google&utm_medium=cpc&utm_campaign=vestibular"
	pageReferrer = "https://www.google.com/"
)

// browse sends page views to an edge as the SDK does from another site, and returns how many it sent and how many a
// second. Each browser takes the next of the sizes as its events a request.
func (s *system) browse(
	ctx context.Context,
	address string,
	span time.Duration,
	sizes ...int,
) (events, perSecond float64, err error) {
	var turn atomic.Int64
	events, took, err := s.browsers(address, browsers).run(ctx, span, func(c *caller) (int, error) {
		var (
			visitor, size = uuid.NewString(), sizes[int(turn.Add(1))%len(sizes)]
			url           = pageURL + pageQuery // only the landing page has the campaign
			body          []byte
		)
		for range requestsPerBrowser {
			now := time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
			body = fmt.Appendf(
				body[:0],
				`{"write_key":"%s","visitor_key":"%s","consent":{"analytics":"granted","ads":"granted"},"events":[`,
				s.tenant.WriteKey,
				visitor,
			)
			for range size {
				for _, part := range []string{
					`{"type":"page_view","client_event_id":"`, uuid.NewString(), `","occurred_at":"`, now, `","url":"`,
					url, `","referrer":"`, pageReferrer, `"},`,
				} {
					body = append(body, part...)
				}
				url = pageURL
			}
			body = append(body[:len(body)-1], "]}"...)
			if _, err := c.post("/collect", body); err != nil {
				return 0, err
			}
		}
		return size * requestsPerBrowser, nil
	})
	return events, events / took.Seconds(), err
}
