// Package scrub keeps personal data out of behaviour, which is stored in clear:
// page addresses, referrers and event metadata.
package scrub

import (
	"regexp"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/pii"
)

// campaignIDs are spelled without separators, as each platform has its own.
var campaignIDs = words.NewSet(`utmid campaignid utmcampaignid gadcampaignid adid adsetid adgroupid creativeid keywordid
		targetid placementid fbadid hsaacc hsacam hsagrp hsaad hsatgt`)

// idRule says which values under a name are click or campaign ids, whose digits
// may spell a phone or a CPF by chance.
type idRule int

const (
	noIDs idRule = iota
	numericIDs
	onlyIDs
)

func ruleFor(name string) idRule {
	switch joined := strings.Join(words.Split(name), ""); {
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

// named returns what may be stored of a parameter's value.
func (r *redactor) named(name, value string) string {
	if value != "" && value != pii.Redacted && isPrivate(name) {
		return r.all()
	}
	if isUTM(name) {
		return r.utm(ruleFor(name), value)
	}
	return r.under(ruleFor(name), value)
}

func (r *redactor) under(rule idRule, value string) string {
	if rule == onlyIDs || rule == numericIDs && words.Digits(value) == value {
		return r.counted(pii.RedactEmails(value))
	}
	return r.text(value)
}

var embeddedParam = regexp.MustCompile(`[?&;#][^?&;#=/\s]+=[^?&;#\s]+`)

// text redacts personal values, and the private parameters of any link in s.
func (r *redactor) text(s string) string {
	if !strings.Contains(s, "=") {
		return r.counted(pii.Redact(s))
	}
	return r.counted(pii.Redact(embeddedParam.ReplaceAllStringFunc(s, func(param string) string {
		name, value, _ := strings.Cut(param, "=")
		if value == pii.Redacted || !isPrivate(unescape(name[1:])) {
			return param
		}
		return name + "=" + r.all()
	})))
}

func (r *redactor) all() string { return r.counted(pii.Redacted, 1) }

func (r *redactor) counted(s string, n int) string {
	r.count += n
	return s
}
