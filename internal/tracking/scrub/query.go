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

// utmOf returns the part of a campaign that a parameter sets, or nil if it is not one of the six UTMs.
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
		if utm := utmOf(&p.Campaign, param.name); utm != nil {
			p.setUTM(utm, param)
		} else {
			p.setParam(param)
		}
	}
}

// setUTM leaves a UTM that already has a value.
func (p *Page) setUTM(utm *string, given param) {
	if *utm != "" {
		return
	}
	if utf8.RuneCountInString(given.value) > MaxUTMLength {
		p.TooLong = append(p.TooLong, given.name)
		return
	}
	*utm = given.value
}

// setParam leaves a parameter that the page already has.
func (p *Page) setParam(given param) {
	if _, has := p.Params[given.name]; has {
		return
	}
	if given.value == "" && campaign.IsClickID(given.name) {
		return // It comes from an ad's template that was not filled in.
	}
	if utf8.RuneCountInString(given.value) > MaxParamLength || len(p.Params) == MaxParams {
		p.TooLong = append(p.TooLong, given.name)
		return
	}
	if p.Params == nil {
		p.Params = map[string]string{}
	}
	p.Params[given.name] = given.value
}

var outsideNames = regexp.MustCompile(`[^a-z0-9_.-]+`)

// params returns each parameter once, redacted, with its first value that is
// not empty. Click ids come first, so that no flood of others displaces them.
func (r *redactor) params(query string) []param {
	var clicks, others []string
	values := map[string]string{}
	for _, pair := range splitQuery(query) {
		if pair == (param{}) {
			continue
		}
		name := foldName(r.text(pair.name))
		earlier, seen := values[name]
		switch {
		case seen: // It has its position already.
		case campaign.IsClickID(name):
			clicks = append(clicks, name)
		default:
			others = append(others, name)
		}
		if earlier == "" {
			values[name] = r.paramValue(pair.name, pair.value)
		}
	}
	params := make([]param, 0, len(values))
	for _, name := range append(clicks, others...) {
		params = append(params, param{name: name, value: values[name]})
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
