package scrub

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
)

// The limits of a query. Lengths are in characters.
const (
	MaxUTMLength       = 255
	MaxParamLength     = 1024
	MaxParamNameLength = 60
	MaxParams          = 50
)

func utmOf(c *facts.Campaign, name string) *string {
	switch name {
	case "utm_source":
		return &c.Source
	case "utm_medium":
		return &c.Medium
	case "utm_campaign":
		return &c.Name
	case "utm_term":
		return &c.Term
	case "utm_content":
		return &c.Content
	case "utm_id":
		return &c.ID
	default:
		return nil
	}
}

type param struct{ name, value string }

// AddQuery adds parameters that came beside the address. Those that the page
// already has stay as they are. It returns the names that it refused.
func (p *Page) AddQuery(query string) (tooLong []string) {
	var r redactor
	before := len(p.TooLong)
	p.readQuery(query, &r)
	p.Redactions += r.count
	return p.TooLong[before:]
}

func (p *Page) readQuery(query string, r *redactor) {
	for _, param := range r.params(query) {
		length := utf8.RuneCountInString(param.value)
		utm := utmOf(&p.Campaign, param.name)
		switch _, has := p.Params[param.name]; {
		case has || utm != nil && *utm != "":
		case param.value == "" && campaign.IsClickID(param.name): // an ad's template that was not filled in
		case utm != nil && length <= MaxUTMLength:
			*utm = param.value
		case utm != nil || length > MaxParamLength || len(p.Params) == MaxParams:
			p.TooLong = append(p.TooLong, param.name)
		case p.Params == nil:
			p.Params = map[string]string{param.name: param.value}
		default:
			p.Params[param.name] = param.value
		}
	}
}

var outsideNames = regexp.MustCompile(`[^a-z0-9_.-]+`)

// params returns each parameter once, redacted, with its first value that is
// not empty. Click ids come first, so that no flood of others displaces them.
func (r *redactor) params(query string) []param {
	var clicks, others []string
	values := map[string]string{}
	for _, pair := range splitQuery(query) {
		sent, value := pair.name, pair.value
		if sent == "" && value == "" {
			continue
		}
		name := foldName(r.text(sent))
		earlier, seen := values[name]
		switch {
		case seen:
		case campaign.IsClickID(name):
			clicks = append(clicks, name)
		default:
			others = append(others, name)
		}
		if earlier == "" {
			values[name] = r.named(sent, value)
		}
	}
	params := make([]param, 0, len(values))
	for _, name := range append(clicks, others...) {
		params = append(params, param{name, values[name]})
	}
	return params
}

// foldName spells a name in [a-z0-9_.-]; one that has nothing of those is "_".
func foldName(name string) string {
	pieces := strings.Fields(outsideNames.ReplaceAllString(words.Fold(name), " "))
	if len(pieces) == 0 {
		return "_"
	}
	return words.Truncate(strings.Join(pieces, "_"), MaxParamNameLength)
}
