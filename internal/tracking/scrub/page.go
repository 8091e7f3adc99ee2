package scrub

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
)

// MaxURLBytes is the length of the longest address that is read or returned.
const MaxURLBytes = 8 << 10

// The errors of [ParsePage]. They never quote the address.
var (
	ErrNotWebURL  = errors.New("the URL is not an absolute http or https address")
	ErrURLTooLong = fmt.Errorf("the URL is longer than %d bytes", MaxURLBytes)
)

// Page is the address of a visited page, without personal data.
type Page struct {
	// URL is the origin and path. The "#/route" of a single-page app counts as path.
	URL      string
	Campaign facts.Campaign
	// Params holds every other query parameter, by its name in lower case.
	Params map[string]string
	// TooLong names the parameters that were refused for their length or number.
	TooLong    []string
	Redactions int
}

// ParsePage takes an address apart as a browser would, so a stray "%" or ";" is
// no error. An empty address gives the zero Page.
func ParsePage(raw string) (Page, error) {
	if strings.TrimSpace(raw) == "" {
		return Page{}, nil
	}
	var r redactor
	address, query, err := r.splitURL(raw)
	if err != nil {
		return Page{}, err
	}
	if !strings.HasPrefix(address, "http") {
		return Page{}, ErrNotWebURL
	}
	page := Page{URL: address}
	if query != "" {
		page.readQuery(query, &r)
	}
	page.Redactions = r.count
	return page, nil
}

// Referrer returns the origin and path of a web page or an Android app, or ""
// if raw is neither.
func Referrer(raw string) (address string, redactions int) {
	var r redactor
	address, _, err := r.splitURL(raw)
	if err != nil {
		return "", 0
	}
	return address, r.count
}

// defaultPorts has the schemes that are read.
var defaultPorts = map[string]string{"http": ":80", "https": ":443", "android-app": ""}

// splitURL returns the redacted origin and path of raw, and its query as sent.
func (r *redactor) splitURL(raw string) (address, query string, err error) {
	if len(raw) > MaxURLBytes {
		return "", "", ErrURLTooLong
	}
	scheme, rest, _ := strings.Cut(strings.TrimSpace(words.Clean(raw)), "://")
	rest, fragment, _ := strings.Cut(rest, "#")
	rest, query, _ = strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(rest, "/")

	origin, err := originOf(scheme, authority)
	if err != nil {
		return "", "", err
	}
	path = "/" + path
	route, fragmentQuery := splitFragment(fragment)
	if route != "" {
		path += "#" + route
	}
	if fragmentQuery != "" {
		query += "&" + fragmentQuery
	}

	address = origin + r.text(path)
	if len(address) > MaxURLBytes {
		return "", "", ErrURLTooLong
	}
	return address, query, nil
}

// originOf returns a scheme and a host in lower case, without a user's name and password or a default port.
func originOf(scheme, authority string) (string, error) {
	scheme = strings.ToLower(scheme)
	defaultPort, isKnown := defaultPorts[scheme]
	if !isKnown {
		return "", ErrNotWebURL
	}
	host := strings.ToLower(authority[strings.LastIndexByte(authority, '@')+1:])
	origin := scheme + "://" + strings.TrimSuffix(host, defaultPort)

	parsed, err := url.Parse(origin)
	if err != nil {
		return "", ErrNotWebURL // The parser's own error quotes the address.
	}
	if parsed.Hostname() == "" {
		return "", ErrNotWebURL
	}
	return origin, nil
}

// splitFragment returns a single-page app's route, and any parameters after it. A mere anchor is no route.
func splitFragment(fragment string) (route, query string) {
	route, query, hasQuery := strings.Cut(fragment, "?")
	if !hasQuery {
		route, query = cutCampaign(fragment)
	}
	query, _, _ = strings.Cut(query, "#")
	if !strings.HasPrefix(route, "/") && !strings.HasPrefix(route, "!/") {
		return "", query
	}
	return route, query
}
