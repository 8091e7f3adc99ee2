package scrub

import (
	"encoding/hex"
	"regexp"
	"strings"
	"unicode/utf8"

	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
)

// Links are put together by hand, by templates and by redirectors, so a campaign often comes after a second "?",
// inside the fragment, or encoded once too often. This file reads a query as its author meant it.

// maxExtraEncodings is how many times too often a campaign may have been percent-encoded.
const maxExtraEncodings = 2

var (
	// separator is "&", also as it looks after a trip through HTML.
	separator = regexp.MustCompile(`(?i)&(?:amp(?:;|%3B))*`)
	escape    = regexp.MustCompile(`%[[:xdigit:]]{2}`)
	// pairStart is a name and its "=", with the separator before it if there is one.
	pairStart = regexp.MustCompile(`(?:^|[?&])(\w+)=`)
	// swallowedPair is the start of a pair inside a decoded value. A "/" before it would make the value a link.
	swallowedPair = regexp.MustCompile(`^[^/]*?([?&])(?:amp;)*[A-Za-z]\w+=`)
)

// splitQuery returns a query's decoded pairs in order. They are not redacted.
func splitQuery(query string) []param {
	var pairs []param
	for _, raw := range separator.Split(joinAppendedCampaign(query), -1) {
		rawName, rawValue, hasValue := strings.Cut(strings.TrimLeft(raw, "?"), "=")
		pair := param{name: unescape(rawName), value: unescape(rawValue)}
		if !hasValue {
			pair = splitEncodedPair(pair.name)
		}
		pairs = appendWithSwallowed(pairs, pair)
	}
	return pairs
}

func isCampaignParam(name string) bool {
	return isUTM(name) || campaign.IsClickID(name) || strings.HasPrefix(strings.ToLower(name), "gad_")
}

func isUTM(name string) bool { return strings.HasPrefix(strings.ToLower(name), "utm_") }

// joinAppendedCampaign turns each "?" that comes before a campaign's parameter into "&".
func joinAppendedCampaign(query string) string {
	if !strings.Contains(query, "?") {
		return query
	}
	return pairStart.ReplaceAllStringFunc(query, func(start string) string {
		if name, ok := strings.CutPrefix(start, "?"); ok && isCampaignParam(strings.TrimSuffix(name, "=")) {
			return "&" + name
		}
		return start
	})
}

// cutCampaign splits a fragment before its first campaign parameter, as in "#form&utm_source=meta".
func cutCampaign(fragment string) (before, query string) {
	for _, at := range pairStart.FindAllStringSubmatchIndex(fragment, -1) {
		pairAt, nameAt, nameEnd := at[0], at[2], at[3]
		if isCampaignParam(fragment[nameAt:nameEnd]) {
			return fragment[:pairAt], fragment[nameAt:]
		}
	}
	return fragment, ""
}

// splitEncodedPair reads a campaign's pair whose "=" was encoded too. Anything else is a name without a value.
func splitEncodedPair(text string) param {
	if name, value, ok := strings.Cut(text, "="); ok && isCampaignParam(name) {
		return param{name: name, value: value}
	}
	return param{name: text}
}

// appendWithSwallowed appends the pair. A campaign's value that holds further pairs, because their
// separators were encoded, is cut before them, and they are appended too.
func appendWithSwallowed(pairs []param, pair param) []param {
	if !isCampaignParam(pair.name) {
		return append(pairs, pair)
	}
	if isUTM(pair.name) {
		pair.value = undoExtraEncoding(pair.value)
	}
	for {
		at := swallowedPair.FindStringSubmatchIndex(pair.value)
		if at == nil {
			return append(pairs, pair)
		}
		separatorAt, separatorEnd := at[2], at[3]
		pairs = append(pairs, param{name: pair.name, value: strings.TrimSpace(pair.value[:separatorAt])})
		pair.name, pair.value, _ = strings.Cut(pair.value[separatorEnd:], "=")
		pair.name = pair.name[strings.LastIndexByte(pair.name, ';')+1:] // This drops the "amp;" of "&amp;".
	}
}

func undoExtraEncoding(value string) string {
	for range maxExtraEncodings {
		if !isEncoded(value) {
			break
		}
		value = unescape(value)
	}
	return value
}

// isEncoded reports whether an encoder could have written the text. None writes "50%desconto",
// whose "%de" is not UTF-8, or "bolsa%50", whose "%50" is a letter that needs no escape.
func isEncoded(text string) bool {
	escapes := escape.FindAllString(text, -1)
	if len(escapes) == 0 || len(escapes) != strings.Count(text, "%") {
		return false
	}
	for _, code := range escapes {
		if b := decodeEscape(code)[0]; b < ' ' || isAlphanumeric(b) {
			return false
		}
	}
	return utf8.ValidString(escape.ReplaceAllStringFunc(text, decodeEscape))
}

func isAlphanumeric(b byte) bool {
	return ('0' <= b && b <= '9') || ('A' <= b && b <= 'Z') || ('a' <= b && b <= 'z')
}

// unescape keeps a "%" that starts no escape, as browsers do; net/url refuses it.
func unescape(text string) string {
	text = strings.ReplaceAll(text, "+", " ")
	text = escape.ReplaceAllStringFunc(text, decodeEscape)
	return strings.TrimSpace(words.Clean(text))
}

func decodeEscape(code string) string {
	b, _ := hex.DecodeString(code[1:]) // The pattern admits only hexadecimal digits.
	return string(b)
}
