package pairing

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// spellPersonal removes from a value what a builder may have changed.
func spellPersonal(kind pii.Kind, given string) (value string, shortened []string, isContact bool) {
	const (
		localDigits  = 8 // A builder may add the country and area codes.
		maxNameWords = 8
	)
	switch kind {
	case pii.Email, pii.GuardianEmail:
		return strings.ToLower(given), nil, true
	case pii.Phone, pii.GuardianPhone:
		digits := words.Digits(given)
		return digits[max(0, len(digits)-localDigits):], nil, len(digits) >= localDigits
	case pii.CPF:
		return strings.TrimLeft(words.Digits(given), "0"), nil, true
	case pii.Name, pii.SocialName, pii.GuardianName:
		parts := words.Split(given)
		for count := 1; count < min(len(parts), maxNameWords); count++ { // One report may lack the surname's field.
			shortened = append(shortened, inAnyOrder(parts[:count]))
		}
		return inAnyOrder(parts), shortened, false
	case pii.BirthDate:
		return numbersOf(given), nil, false
	default:
		return words.Squeeze(given), nil, false
	}
}

var (
	// codeShape matches a value that has no letters, or is a long hexadecimal id.
	codeShape    = regexp.MustCompile(`^[^\pL]+$|^[[:xdigit:]-]{32,}$`)
	linkingWords = words.NewSet(`a o e de da do das dos em of and`)
)

// spellBusiness is [spellPersonal] for a business value.
func spellBusiness(given string) (written notation, value string, shortened []string) {
	if codeShape.MatchString(given) {
		return asCode, numbersOf(given), nil
	}
	if answer := formfields.ReadAnswer(given); answer != "" {
		return asTick, string(answer), nil
	}
	parts := words.SplitLabel(given)
	if len(parts) > 1 { // "Turma A" is not "Turma E".
		last := len(parts) - 1
		isLinking := func(word string) bool { return linkingWords[word] }
		parts = append(slices.DeleteFunc(slices.Clone(parts[:last]), isLinking), parts[last])
	}
	const abbreviation = 3
	abbreviated := slices.Clone(parts)
	for i := range min(len(parts), abbreviation) { // "adm", "eng-civil", "eng-mec"
		abbreviated[i] = words.Truncate(parts[i], abbreviation)
		shortened = append(shortened, inAnyOrder(abbreviated))
	}
	return asText, inAnyOrder(parts), shortened
}

// spellPage returns a page's path. Some webhooks know only the site, so from a webhook an empty path says nothing.
func spellPage(page string, channel facts.Channel) (path string, isKnown bool) {
	if page == "" {
		return "", false
	}
	address, err := url.Parse(page)
	if err != nil {
		return "", false
	}
	path = strings.ToLower(strings.Trim(address.Path, "/"))
	return path, path != "" || channel == facts.Web
}

func inAnyOrder(parts []string) string { return strings.Join(slices.Sorted(slices.Values(parts)), " ") }

// numbersOf is the same for a date however it is ordered and padded.
func numbersOf(text string) string {
	parts := words.Split(text)
	for i, part := range parts {
		parts[i] = strings.TrimLeft(part, "0")
	}
	return inAnyOrder(parts)
}
