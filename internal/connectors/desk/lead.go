package desk

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// Lead is what an operator has typed.
type Lead struct {
	Person []pii.Field
	// Source is how the person came, such as walk_in. It becomes their utm_source.
	Source string
	// Fields are by business key.
	Fields  map[string]string
	Consent facts.Consent
}

// check refuses whatever a form would keep as invalid or leave out, since the operator is there to mend it.
func (l Lead) check(catalogue []facts.CatalogEntry) error {
	if err := checkPerson(l.Person); err != nil {
		return err
	}
	if strings.TrimSpace(l.Source) == "" {
		return fault.BadInput.Errorf("give the source, which says how the person came")
	}
	if err := checkClearText("source", l.Source); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(l.Fields)) {
		if !slices.ContainsFunc(catalogue, func(entry facts.CatalogEntry) bool { return entry.Key == key }) {
			return fault.BadInput.Errorf("a field's key is not among the catalogue's business keys")
		}
		if err := checkClearText(key, l.Fields[key]); err != nil {
			return err
		}
	}
	return nil
}

func checkPerson(fields []pii.Field) error {
	var hasName, isFindable bool
	for _, value := range identifier.Parse(fields) {
		if flaw, isFlawed := value.Flaw(); isFlawed {
			return fault.BadInput.Because(flaw.Code, "%s: %s", value.Kind, flaw.Cause)
		}
		hasName = hasName || value.Kind.IsOwnName()
		isFindable = isFindable || value.Kind.Base() != pii.Name && value.Kind != pii.BirthDate
	}
	if !hasName || !isFindable {
		return fault.BadInput.Because("lead_incomplete", "give a name, and at least one contact or document")
	}
	return nil
}

// checkClearText is for a value that is stored unencrypted.
func checkClearText(name, value string) error {
	if utf8.RuneCountInString(value) > identifier.MaxTypedLength {
		return fault.LimitExceeded.Errorf("%s is longer than %d characters", name, identifier.MaxTypedLength)
	}
	if strings.ContainsFunc(value, unicode.IsControl) {
		return fault.BadInput.Errorf("%s must be one line of text", name)
	}
	if _, found := pii.Redact(value); found > 0 {
		return fault.BadInput.Because("personal_in_clear",
			"%s is stored in clear, so it cannot hold an e-mail address, a phone or a CPF", name)
	}
	return nil
}
