package services

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

const (
	// maxPermissions keeps a token, which lists its caller's permissions, within what a proxy takes in a header.
	maxPermissions       = 20
	maxCodeLength        = 80
	maxDescriptionLength = 200
	// maxPatternWords is twice as many as any type has.
	maxPatternWords = 6
)

var (
	serviceName    = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)
	permissionCode = regexp.MustCompile(`^[a-z0-9_]+(\.[a-z0-9_]+){2,}$`)

	// reservedNames already mean something in the graph, in a person's presences or on an erasure's receipt.
	reservedNames = []string{
		"cortex", "gateway", facts.Tracking, facts.Identity, facts.Institutional, facts.Connectors,
		facts.CRMExchange.Name, facts.OrderExchange.Name,
	}

	// grantable are the types that a service publishes only if it was granted them.
	grantable = facts.OutsidePeopleQueue.FromOutside
)

// Check returns the first thing that is wrong with a service. The catalogue is every permission that there is now.
func (s Service) Check(catalogue []Permission) error {
	return cmp.Or(
		checkName(s.Name),
		checkEach(s.Subscriptions, checkPattern),
		checkEach(s.Publications, checkPublication),
		s.checkPermissions(catalogue),
		checkSubgraphURL(s.SubgraphURL),
	)
}

func checkEach(values []string, check func(string) error) error {
	for _, value := range values {
		if err := check(value); err != nil {
			return err
		}
	}
	return nil
}

func checkName(name string) error {
	if !serviceName.MatchString(name) {
		return fault.BadInput.Errorf(
			"a service's name is a lower-case letter, and then up to 39 of those, digits, hyphens or underscores")
	}
	if slices.Contains(reservedNames, name) {
		return fault.BadInput.Errorf("%q is one of Cortex's own names: choose another", name)
	}
	return nil
}

// checkPattern refuses one that would bring no fact, since that is a slip.
func checkPattern(pattern string) error {
	if strings.Count(pattern, ".") >= maxPatternWords {
		return fault.BadInput.Errorf("the pattern %q has more words than any type of fact", pattern)
	}
	matchesPrivate := false
	for _, entry := range facts.Catalogue {
		if !broker.Matches(pattern, entry.Type) {
			continue
		}
		if entry.IsPublic {
			return nil
		}
		matchesPrivate = true
	}
	if matchesPrivate {
		return fault.BadInput.Errorf("%q matches only facts that stay inside Cortex, "+
			"such as sealed personal data, commands and secrets", pattern)
	}
	return fault.BadInput.Errorf("%q matches no type of fact: in a pattern, * is one word and # is any number", pattern)
}

func checkPublication(factType string) error {
	switch {
	case slices.Contains(grantable, factType):
		return nil
	case factType == string(facts.ConfigurationRequested):
		return fault.BadInput.Errorf("%s needs no grant: every service may publish it", factType)
	case factType == string(facts.OutsideErasureReported):
		return fault.BadInput.Errorf("%s needs no grant: a service that holds personal data may publish it", factType)
	default:
		return fault.BadInput.Errorf("a service cannot publish %q, only %s", factType, strings.Join(grantable, ", "))
	}
}

// checkPermissions keeps each service to a first word of its own, so that it cannot declare another's permission, nor
// one that a later release will add.
func (s Service) checkPermissions(catalogue []Permission) error {
	if len(s.Permissions) > maxPermissions {
		return fault.LimitExceeded.Errorf("a service declares at most %d permissions", maxPermissions)
	}
	prefix := strings.ReplaceAll(s.Name, "-", "_") + "."
	isPrefixTaken := slices.ContainsFunc(catalogue, func(other Permission) bool {
		return other.Service != s.Name && strings.HasPrefix(other.Code, prefix)
	})
	seen := map[string]bool{}
	for _, permission := range s.Permissions {
		code, description := permission.Code, permission.Description
		switch {
		case isPrefixTaken:
			return fault.Conflict.Errorf("other permissions already begin with %q: rename the service", prefix)
		case !strings.HasPrefix(code, prefix) || !permissionCode.MatchString(code) || len(code) > maxCodeLength:
			return fault.BadInput.Errorf("the permission %q must look like %sthings.read, in up to %d characters",
				code, prefix, maxCodeLength)
		case utf8.RuneCountInString(description) > maxDescriptionLength || words.Clean(description) != description:
			return fault.BadInput.Errorf("the description of %s must be one line of up to %d characters",
				code, maxDescriptionLength)
		case seen[code]:
			return fault.BadInput.Errorf("the permission %s is given twice", code)
		}
		seen[code] = true
	}
	return nil
}

func checkSubgraphURL(address string) error {
	if address == "" {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fault.BadInput.Errorf("the subgraph's address must be a URL such as http://sales:4000/graphql")
	}
	if parsed.User != nil {
		return fault.BadInput.Errorf("the subgraph's address cannot hold a password: each request comes with a token")
	}
	return nil
}

// Receives reports whether a service gets the facts of a type.
func (s Service) Receives(entry facts.Entry) bool {
	if s.HoldsPersonalData && entry.Type == string(facts.PersonErased) {
		return true
	}
	matches := func(pattern string) bool { return broker.Matches(pattern, entry.Type) }
	return entry.IsPublic && slices.ContainsFunc(s.Subscriptions, matches)
}

// Routes returns what the broker lets a service receive and publish. It names each type, because the broker would give
// a pattern the private facts of an exchange too.
func (s Service) Routes() broker.Outside {
	routes := broker.Outside{Name: s.Name}
	for _, entry := range facts.Catalogue {
		if s.Receives(entry) {
			subscription := broker.Subscription{Exchange: entry.Exchange, Type: entry.Type}
			routes.Subscriptions = append(routes.Subscriptions, subscription)
		}
	}
	routes.Publications = append(slices.Clone(s.Publications), string(facts.ConfigurationRequested))
	if s.HoldsPersonalData {
		routes.Publications = append(routes.Publications, string(facts.OutsideErasureReported))
	}
	return routes
}
