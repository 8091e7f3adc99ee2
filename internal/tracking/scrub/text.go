// Package scrub keeps personal data out of behaviour, which is stored in clear:
// page addresses, referrers and event metadata.
package scrub

import (
	"regexp"
	"strings"
	"unicode"

	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
)

// Text makes s fit to store. It drops NUL and other control characters, except
// that a tab or line break becomes a space, and replaces invalid UTF-8.
func Text(s string) string {
	if isPrintableASCII(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case !unicode.IsControl(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, s)
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

var (
	clickIDs = words.NewSet(`gclid gbraid wbraid dclid srsltid fbclid ctwa_clid igshid msclkid ttclid twclid li_fat_id
		epik sccid rdt_cid yclid tblci ob_click_id irclickid click_id clickid`)
	// campaignIDs are spelled without separators, as each platform has its own.
	campaignIDs = words.NewSet(`utmid campaignid utmcampaignid gadcampaignid adid adsetid adgroupid creativeid keywordid
		targetid placementid fbadid hsaacc hsacam hsagrp hsaad hsatgt`)
)

// IsClickID reports whether name, in any case, is a parameter by which an ad
// platform identifies a click.
func IsClickID(name string) bool { return clickIDs[strings.ToLower(name)] }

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
	case IsClickID(name) || campaignIDs[joined]:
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
