// Package adstest runs local stand-ins for the ad platforms. Each enforces its
// platform's rules, and shares no code with the vendors, so that it can disagree with them.
package adstest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Server is one platform with one account.
type Server struct {
	URL string
	// Settings and Secrets are the account that it accepts.
	Settings, Secrets map[string]string

	mu       sync.Mutex
	events   []gjson.Result
	requests int
	outages  []outage
}

type outage struct {
	status     int
	retryAfter string
}

// verdict is a platform's answer to a request, and what it keeps of it.
type verdict struct {
	status   int
	body     string
	accepted []gjson.Result
}

// rules judge a request. Its body is empty unless it is valid JSON.
type rules func(request *http.Request, body gjson.Result) verdict

func start(t testing.TB, settings, secrets map[string]string, routes map[string]rules) *Server {
	t.Helper()
	s := &Server{Settings: settings, Secrets: secrets}
	mux := http.NewServeMux()
	for pattern, judge := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, judge) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, judge rules) {
	var body gjson.Result
	raw, _ := io.ReadAll(r.Body) // A body that was cut short is not valid JSON.
	r.Body = io.NopCloser(bytes.NewReader(raw))
	if gjson.ValidBytes(raw) && r.Header.Get("Content-Type") == "application/json" {
		body = gjson.ParseBytes(raw)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	if len(s.outages) > 0 {
		next := s.outages[0]
		s.outages = s.outages[1:]
		if next.retryAfter != "" {
			w.Header().Set("Retry-After", next.retryAfter)
		}
		w.WriteHeader(next.status)
		return
	}
	answer := judge(r, body)
	s.events = append(s.events, answer.accepted...)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.body)
}

// Events returns what it accepted, in order. Repeats are kept, so that a test can see them.
func (s *Server) Events() []gjson.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Requests counts the calls to its endpoints, refused ones too.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// FailNext makes one more request fail with this status and no body. retryAfter may be empty.
func (s *Server) FailNext(status int, retryAfter string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outages = append(s.outages, outage{status, retryAfter})
}

var (
	sha256Hex    = regexp.MustCompile(`^[0-9a-f]{64}$`)
	currencyCode = regexp.MustCompile(`^[A-Za-z]{3}$`)
)

// hashed reports whether each of these members is absent, a SHA-256 digest or a list of them.
func hashed(object gjson.Result, members ...string) bool {
	for _, member := range members {
		for _, value := range object.Get(member).Array() {
			if !sha256Hex.MatchString(value.Str) {
				return false
			}
		}
	}
	return true
}

func priced(object gjson.Result) bool {
	return object.Get("value").Type == gjson.Number && currencyCode.MatchString(object.Get("currency").Str)
}

// recent reports whether at is within maxAge, and not ahead by more than clocks differ.
func recent(at time.Time, maxAge time.Duration) bool {
	age := time.Since(at)
	return age > -time.Minute && age <= maxAge
}

// merged returns a non-empty event with these members of its request added.
func merged(event, request gjson.Result, members ...string) gjson.Result {
	var added strings.Builder
	for _, member := range members {
		if value := request.Get(member); value.Exists() {
			fmt.Fprintf(&added, "%q:%s,", member, value.Raw)
		}
	}
	return gjson.Parse("{" + added.String() + event.Raw[1:])
}
