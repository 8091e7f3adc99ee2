package identifier

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/shared/pii"
)

const (
	// maxListLength and maxDigitGroups bound the work. A longer text is no list of somebody's contacts.
	maxListLength  = 512
	maxDigitGroups = 24
	// maxPhoneGroups is as many groups as a French number has with its country code, and one to spare.
	maxPhoneGroups = 7
)

var (
	// itemSeparator is never a slip inside one address. A space or a comma alone may be: "ana lima@", "gmail,com".
	itemSeparator = regexp.MustCompile(`(?i)[;|/\\:<>()\[\]"]|, | ,|\s(?:e|ou|and|or|y|[^\pL\pN\s@._]+)\s`)
	// runTogether is the end of an address, and a character that could also be part of the next.
	runTogether = regexp.MustCompile(`(?i)(@[^@\s]*\.(?:com|br|net|org|edu))[^\pL\pN\s@.]+([^@\s]+@)`)
	// digitGroup is some digits, with the plus sign that makes them a country code.
	digitGroup = regexp.MustCompile(`\+?\d+`)
	// phoneSeparator is anything that is not the punctuation of one number.
	phoneSeparator = regexp.MustCompile(`[^\d +().\p{Pd}\x{2212}]+|\s\p{Pd}\s`)
)

// SplitContacts returns the fields with one value in each. An e-mail or a phone that is not valid as it stands may be
// several, and then each is returned. If some of it is left unread, the whole text follows, so that nothing is lost.
func SplitContacts(fields []pii.Field) []pii.Field {
	var split []pii.Field
	for _, field := range fields {
		split = append(split, splitField(field)...)
	}
	return split
}

// splitField returns the contacts that a field lists, or the field itself if it is no list.
func splitField(field pii.Field) []pii.Field {
	whole := []pii.Field{field}
	text := visible(field.Value.Expose())
	if !isInvalidContact(field.Kind, text) || len(text) > maxListLength {
		return whole
	}

	emails, rest := cutEmails(text)
	phones, allRead := findPhones(rest)
	// One address with something around it is left as it was typed: what is around it may be its own beginning.
	isLoneAddress := strings.Count(text, "@") == 1 && len(phones) == 0
	if isLoneAddress || len(emails)+len(phones) == 0 {
		return whole
	}

	emailKind, phoneKind := pii.Email, pii.Phone
	if field.Kind.OfGuardian() {
		emailKind, phoneKind = pii.GuardianEmail, pii.GuardianPhone
	}
	var fields []pii.Field
	for _, email := range emails {
		fields = append(fields, pii.Field{Kind: emailKind, Value: pii.Text(email)})
	}
	for _, number := range phones {
		fields = append(fields, pii.Field{Kind: phoneKind, Value: pii.Text(number)})
	}
	if !allRead || strings.Count(text, "@") > len(emails) {
		fields = append(fields, field)
	}
	return fields
}

func isInvalidContact(kind pii.Kind, text string) bool {
	if kind.Base() == pii.Email {
		return !isEmail(text)
	}
	return kind.Base() == pii.Phone && !isPhone(text)
}

func isPhone(text string) bool {
	_, valid := phone(text)
	return valid
}

// cutEmails returns the addresses in a text, and the text without them and without any that are malformed.
func cutEmails(text string) (emails []string, rest string) {
	if !strings.Contains(text, "@") {
		return nil, text
	}
	// Each match takes up the next address's "@", so a second pass finds those in between.
	for range 2 {
		text = runTogether.ReplaceAllString(text, "$1;$2")
	}
	var others []string
	for _, item := range itemSeparator.Split(text, -1) {
		if !strings.Contains(item, "@") {
			others = append(others, item)
			continue
		}
		var addresses, around []string
		for word := range strings.FieldsFuncSeq(item, func(r rune) bool { return r == ' ' || r == ',' }) {
			if isEmail(word) {
				addresses = append(addresses, word)
			} else {
				around = append(around, word)
			}
		}
		beside := strings.Join(around, " ")
		if beside == "" || isOnlyPhone(beside) {
			emails = append(emails, addresses...)
			others = append(others, beside)
		}
	}
	return emails, strings.Join(others, " ")
}

func isOnlyPhone(text string) bool { return !phoneSeparator.MatchString(text) && isPhone(text) }

// findPhones returns the numbers in a text, and whether they account for all of its digits. Where they do not, it
// takes only what a plain separator sets apart, since part of a mistyped or foreign number can look like a whole one.
func findPhones(text string) (phones []string, allRead bool) {
	text = plainPhone(text)
	if phones, ok := partition(digitGroup.FindAllString(text, -1)); ok {
		return phones, true
	}
	for _, item := range phoneSeparator.Split(text, -1) {
		if isPhone(item) {
			phones = append(phones, item)
		}
	}
	return phones, false
}

// partition divides groups of digits into valid numbers, if that can be done in exactly one way.
func partition(groups []string) (phones []string, ok bool) {
	if len(groups) > maxDigitGroups {
		return nil, false
	}
	// ways[i] counts the divisions of the first i groups, and found[i] is one of them.
	ways := make([]int, len(groups)+1)
	found := make([][]string, len(groups)+1)
	ways[0] = 1
	for start := range groups {
		if ways[start] == 0 {
			continue
		}
		for end := start + 1; end <= min(start+maxPhoneGroups, len(groups)); end++ {
			if number := strings.Join(groups[start:end], " "); isPhone(number) {
				ways[end] += ways[start]
				found[end] = append(slices.Clone(found[start]), number)
			}
		}
	}
	return found[len(groups)], ways[len(groups)] == 1
}
