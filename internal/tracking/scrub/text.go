// Package scrub keeps personal data out of behaviour, which is stored in clear:
// page addresses, referrers and event metadata. Begin at [ParsePage] and [Metadata].
package scrub

import (
	"regexp"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/pii"
)

// campaignIDs are spelled without separators, as each platform has its own.
var campaignIDs = words.NewSet(`
	utmid campaignid utmcampaignid gadcampaignid adid adsetid adgroupid creativeid keywordid
	targetid placementid fbadid adformid hsaacc hsacam hsagrp hsaad hsatgt`)

// idRule says which values under a name are click or campaign ids, whose digits
// may spell a phone or a CPF by chance.
type idRule int

const (
	// noIDs has every value redacted as text.
	noIDs idRule = iota
	// numericIDs takes a value that is all digits for an id.
	numericIDs
	// onlyIDs takes every value for an id.
	onlyIDs
)

func ruleFor(name string) idRule {
	joined := words.Squeeze(name)
	switch {
	case campaign.IsClickID(name) || campaignIDs[joined]:
		return onlyIDs
	case joined == "utmcampaign": // Ad platforms' templates put the bare id here.
		return numericIDs
	default:
		return noIDs
	}
}

// formParam is a given name or surname as ad platforms spell them, or any field of a form that was sent by GET.
var formParam = regexp.MustCompile(`(?i)^(?:fn$|ln$|(?:form_?)?fields\[)`)

func isPrivate(name string) bool {
	label := pii.ReadLabel(name)
	return label.Personal || label.Secret || formParam.MatchString(name)
}

// redactor counts what it removes.
type redactor struct{ count int }

// paramValue returns what may be stored of a parameter's value.
func (r *redactor) paramValue(name, value string) string {
	if value != "" && value != pii.Redacted && isPrivate(name) {
		return r.whole()
	}
	if isUTM(name) {
		return r.utm(ruleFor(name), value)
	}
	return r.byRule(ruleFor(name), value)
}

// byRule redacts a value as text, unless the rule takes it for an id. An id loses only its e-mail addresses.
func (r *redactor) byRule(rule idRule, value string) string {
	isID := rule == onlyIDs || (rule == numericIDs && words.Digits(value) == value)
	if isID {
		return r.counted(pii.RedactEmails(value))
	}
	return r.text(value)
}

var embeddedParam = regexp.MustCompile(`[?&;#][^?&;#=/\s]+=[^?&;#\s]+`)

// text redacts personal values, and the private parameters of any link in the text.
func (r *redactor) text(text string) string {
	if strings.Contains(text, "=") {
		text = embeddedParam.ReplaceAllStringFunc(text, r.embeddedParam)
	}
	return r.counted(pii.Redact(text))
}

// embeddedParam takes a link's parameter with the separator before it, as in "&email=ana".
func (r *redactor) embeddedParam(param string) string {
	name, value, _ := strings.Cut(param, "=")
	if value == pii.Redacted || !isPrivate(unescape(name[1:])) {
		return param
	}
	return name + "=" + r.whole()
}

// whole stands for a value of which nothing is kept.
func (r *redactor) whole() string { return r.counted(pii.Redacted, 1) }

func (r *redactor) counted(redacted string, redactions int) string {
	r.count += redactions
	return redacted
}
