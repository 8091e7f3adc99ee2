// Package bitrix24test is a local Bitrix24 portal. It is written from the vendor's documented requests and answers,
// and shares no code with the connector. Begin with [Start].
//
// This file has the rules of every call, methods.go has the CRM's methods, and staff.go is what people do by hand.
package bitrix24test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	pageSize    = 50
	maxCommands = 50
	// burst is how many calls the portal takes before it refuses, on every plan but Enterprise.
	burst = 50
)

// The codes of the portal's incoming webhooks. Any other code is wrong.
const (
	Code         = "k3v9x2m7q1w8z5rb"
	CodeNoScope  = "withoutcrmscope0"
	CodeFreePlan = "onthefreeplan000"
)

// EventToken is the application token of the portal's outgoing webhook.
const EventToken = "51856fefc120afa4b628cc82d3935cce" //nolint:gosec // it opens nothing

// Object is a JSON object.
type Object = map[string]any

// Config is how a portal is set up.
type Config struct {
	// UsesLeads chooses the classic mode of the CRM over the simple one.
	UsesLeads bool
	// CallsPerSecond is how fast the portal's counter of calls drains. The default is the documented 2.
	CallsPerSecond float64
}

// Portal is a running portal.
type Portal struct {
	URL string

	config Config
	server *httptest.Server

	mu       sync.Mutex
	items    map[int][]Object
	history  map[int][]Object
	comments []Object
	lastID   int
	counter  float64
	drained  time.Time
	stats    Stats
	// writes counts the calls that changed something, and isLost picks those whose answer never arrives.
	writes  int
	changed bool
	isLost  func(write int) bool
	// blockedUntil has the methods that have used up their operating time.
	blockedUntil map[string]time.Time
	eventURL     string
	isDenied     func(method string, params Object) bool
}

// Stats counts HTTP calls.
type Stats struct{ Calls, Refused, Lost int }

// Start runs a portal on loopback until [Portal.Close].
func Start(config Config) *Portal {
	if config.CallsPerSecond == 0 {
		config.CallsPerSecond = 2
	}
	portal := &Portal{
		config:       config,
		items:        map[int][]Object{},
		history:      map[int][]Object{},
		blockedUntil: map[string]time.Time{},
		drained:      time.Now(),
	}
	portal.server = httptest.NewServer(http.HandlerFunc(portal.serve))
	portal.URL = portal.server.URL
	return portal
}

// Close stops the portal.
func (p *Portal) Close() { p.server.Close() }

// Address is that of the incoming webhook with a code.
func (p *Portal) Address(code string) string { return p.URL + "/rest/1/" + code + "/" }

// Stats returns the counts so far.
func (p *Portal) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats
}

// LoseAnswers drops the connection after the change has been made, for the writes that isLost picks. They count from 1.
func (p *Portal) LoseAnswers(isLost func(write int) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes = 0
	p.isLost = isLost
}

// UseUpRate fills the counter of calls, as another program on the same server could.
func (p *Portal) UseUpRate() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counter = burst + p.config.CallsPerSecond/2
	p.drained = time.Now()
}

// Block refuses a method until a time, as when it has used up its operating time.
func (p *Portal) Block(method string, until time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.blockedUntil[method] = until
}

// Deny refuses the commands that isDenied picks, as when the webhook's user lacks a right.
func (p *Portal) Deny(isDenied func(method string, params Object) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isDenied = isDenied
}

// failure is an error's status and body.
type failure struct {
	status      int
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

var callPath = regexp.MustCompile(`^/rest/1/([^/]+)/([a-z.]+?)(\.json)?$`)

func (p *Portal) serve(w http.ResponseWriter, r *http.Request) {
	path := callPath.FindStringSubmatch(r.URL.Path)
	body, err := io.ReadAll(r.Body)
	if path == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stats.Calls++
	p.changed = false

	answer, failed := p.answer(path[1], path[2], body)
	if p.changed {
		p.writes++
	}
	if p.changed && p.isLost != nil && p.isLost(p.writes) {
		p.stats.Lost++
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if failed != nil {
		w.WriteHeader(failed.status)
		answer = Object{"error": failed.Code, "error_description": failed.Description}
	}
	_ = json.NewEncoder(w).Encode(answer) // The caller may have gone.
}

func (p *Portal) answer(code, method string, body []byte) (Object, *failure) {
	if !p.admit() {
		p.stats.Refused++
		return nil, &failure{http.StatusServiceUnavailable, "QUERY_LIMIT_EXCEEDED", "Too many requests"}
	}
	if code == CodeFreePlan {
		return nil, &failure{http.StatusForbidden, "ACCESS_DENIED", "REST API is available only on commercial plans"}
	}
	if code != Code && code != CodeNoScope {
		return nil, &failure{http.StatusUnauthorized, "NO_AUTH_FOUND", "Wrong authorization data"}
	}
	if method == "batch" {
		return p.batch(code, body)
	}
	params := Object{}
	if len(body) > 0 && json.Unmarshal(body, &params) != nil {
		return nil, &failure{http.StatusBadRequest, "INVALID_REQUEST", "The body is not JSON"}
	}
	return p.run(code, method, params)
}

// admit is the documented leaky bucket.
func (p *Portal) admit() bool {
	now := time.Now()
	p.counter = max(0, p.counter-now.Sub(p.drained).Seconds()*p.config.CallsPerSecond)
	p.drained = now
	if p.counter >= burst {
		return false
	}
	p.counter++
	return true
}

func (p *Portal) run(code, name string, params Object) (Object, *failure) {
	method, exists := methods[name]
	switch {
	case !exists:
		return nil, &failure{http.StatusNotFound, "ERROR_METHOD_NOT_FOUND", "Method not found!"}
	case code == CodeNoScope:
		return nil, &failure{http.StatusForbidden, "insufficient_scope", "The request requires higher privileges"}
	case p.isDenied != nil && p.isDenied(name, params):
		return nil, badRequest("ACCESS_DENIED")
	case time.Now().Before(p.blockedUntil[name]):
		return nil, &failure{http.StatusTooManyRequests, "OPERATION_TIME_LIMIT", "Method is blocked"}
	}
	answer, failed := method(p, params)
	if failed != nil {
		return nil, failed
	}
	answer["time"] = Object{"operating": 0, "operating_reset_at": time.Now().Add(10 * time.Minute).Unix()}
	return answer, nil
}

// batch runs its commands in the order in which they were written. One that fails does not stop the others.
func (p *Portal) batch(code string, body []byte) (Object, *failure) {
	var request struct {
		Cmd json.RawMessage `json:"cmd"`
	}
	var commands map[string]string
	if json.Unmarshal(body, &request) != nil || json.Unmarshal(request.Cmd, &commands) != nil {
		return nil, &failure{http.StatusBadRequest, "INVALID_REQUEST", "cmd must be an object of strings"}
	}
	results, errors, totals, nexts := Object{}, Object{}, Object{}, Object{}
	for i, key := range keysInOrder(request.Cmd) {
		if i >= maxCommands {
			errors[key] = failure{Code: "ERROR_BATCH_LENGTH_EXCEEDED", Description: "Max batch length exceeded"}
			continue
		}
		method, query, _ := strings.Cut(commands[key], "?")
		answer, failed := p.run(code, method, parseQuery(query, results))
		if failed != nil {
			errors[key] = failed
			continue
		}
		results[key] = answer["result"]
		if total, isList := answer["total"]; isList {
			totals[key] = total
		}
		if next, hasNext := answer["next"]; hasNext {
			nexts[key] = next
		}
	}
	return Object{"result": Object{
		"result":       asPHP(results),
		"result_error": asPHP(errors),
		"result_total": asPHP(totals),
		"result_next":  asPHP(nexts),
	}}, nil
}

// keysInOrder takes an object of strings.
func keysInOrder(object json.RawMessage) (keys []string) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	for i := 0; ; i++ {
		token, err := decoder.Token()
		if err != nil {
			return keys
		}
		if key, isText := token.(string); isText && i%2 == 1 {
			keys = append(keys, key)
		}
	}
}

// asPHP writes an empty object as [].
func asPHP(object Object) any {
	if len(object) == 0 {
		return []any{}
	}
	return object
}

var earlierResult = regexp.MustCompile(`\$result((?:\[\w+\])+)`)

// parseQuery reads a[b][0]=c into nested objects, and puts earlier results in place of $result[key][field].
func parseQuery(query string, results Object) Object {
	pathOf := func(name string) []string { return strings.Split(strings.ReplaceAll(name, "]", ""), "[") }
	substitute := func(reference string) string {
		var found any = results
		for _, step := range pathOf(reference)[1:] {
			found = objectOf(found)[step]
		}
		return fmt.Sprint(found)
	}

	params := Object{}
	values, _ := url.ParseQuery(query) // PHP skips what it cannot read, too.
	for name, given := range values {
		path := pathOf(name)
		parent := params
		for _, step := range path[:len(path)-1] {
			if parent[step] == nil {
				parent[step] = Object{}
			}
			parent = objectOf(parent[step])
		}
		parent[path[len(path)-1]] = earlierResult.ReplaceAllStringFunc(given[len(given)-1], substitute)
	}
	return params
}
