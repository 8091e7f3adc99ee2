// Package outbound makes the connectors' calls to third parties.
package outbound

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"cortex/internal/platform/httpclient"
)

const (
	timeout   = 20 * time.Second
	maxAnswer = 64 << 10
	// rest is for a destination that does not answer, so that its whole backlog is not read and tried in vain.
	rest = 10 * time.Second
)

// Error is why something was not delivered. It is stored and shown, so it never quotes the other side's text or an address.
type Error struct {
	// Code is a stable word, such as http_status. Detail holds only numbers and codes.
	Code, Detail string
	// Temporary says that the same request may succeed later, and After is how long to leave the other side alone.
	Temporary bool
	After     time.Duration
}

func (f *Error) Error() string { return f.Code + " " + f.Detail }

// Client posts to public addresses, and to the private networks that the installation allows. It follows no redirect.
type Client struct{ secure, plain *http.Client }

// NewClient returns a client that uses no proxy, which would dial for it unchecked.
func NewClient(allowed []netip.Prefix) *Client {
	client := func(g guard) *http.Client {
		return &http.Client{
			Timeout:       timeout,
			Transport:     httpclient.Transport(net.Dialer{Control: g.control}),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
	}
	return &Client{secure: client(guard{allowed: allowed, public: true}), plain: client(guard{allowed: allowed})}
}

// Close drops the idle connections.
func (c *Client) Close() {
	c.secure.CloseIdleConnections()
	c.plain.CloseIdleConnections()
}

// Answer is a response, with the start of its body.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Post sends JSON. It returns a [Error] only if there was no answer.
func (c *Client) Post(ctx context.Context, url string, header http.Header, body []byte) (*Answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, &Error{Code: "bad_address"}
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Cortex"}}
	maps.Copy(request.Header, header)
	client := c.plain
	if request.URL.Scheme == "https" {
		client = c.secure
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, unanswered(err)
	}
	defer response.Body.Close()
	answer := &Answer{Status: response.StatusCode, Header: response.Header}
	if answer.Body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer)); err != nil {
		return nil, unanswered(err)
	}
	return answer, nil
}

// unanswered drops the error's text, which repeats the address, and so any secret in it.
func unanswered(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return &Error{Code: "timeout", Temporary: true, After: rest}
	}
	return &Error{Code: "unreachable", Temporary: true, After: rest}
}

// Failure judges the answer by its status alone. It is nil for 2xx.
func (a *Answer) Failure() *Error {
	if a.Status >= http.StatusOK && a.Status < http.StatusMultipleChoices {
		return nil
	}
	failure := &Error{Code: "http_status", Detail: fmt.Sprint(a.Status), After: a.RetryAfter()}
	failure.Temporary = a.Status >= http.StatusInternalServerError || a.Status == http.StatusTooManyRequests ||
		a.Status == http.StatusRequestTimeout
	return failure
}

// RetryAfter reads that header in either of its forms, seconds or a date. It is zero without one.
func (a *Answer) RetryAfter() time.Duration {
	value := a.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
