package formfields

import (
	"cmp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// entry is a field on its way to its place.
type entry struct {
	// name is what an operator knows it by. id is its sender's own name for it, if that is another.
	name, id string
	// label is what all of its texts and attributes say of its value.
	label  pii.Label
	values []string
	// named are the values as a business field keeps them.
	named []string
	// input is its type, and declared the kind of contact that the type stands for.
	input            string
	declared         pii.Kind
	hidden, withheld bool
	envelope         bool
	// target is where the field map sends it.
	target Target

	// These are its place: see [Place].
	kind    pii.Kind
	key     string
	param   string
	consent Target
	refusal string
	// unplaced is a refused field that may still turn out to be the submitter's own data.
	unplaced bool
}

var declaredKinds = map[string]pii.Kind{"email": pii.Email, "tel": pii.Phone}

// newEntry reads all that a field says of itself.
func newEntry(field Field) *entry {
	name := words.Clean(field.Name)
	shown := strings.TrimSpace(words.Clean(field.Label))
	input := inputOf(field)
	e := &entry{
		name:     cmp.Or(shown, prompt(field.Placeholder), name),
		input:    input,
		declared: declaredKinds[input],
		hidden:   field.Hidden || input == "hidden",
		withheld: field.Withheld,
		envelope: field.Envelope,
	}
	e.values, e.named = readOptions(field)
	if e.name != name {
		e.id = name
	}

	e.label = readLabel(e.name)
	if shown == "" && e.id != "" && len(e.label.Kinds) == 0 && !e.label.Foreign {
		e.label = readLabel(e.id) // a placeholder that names nothing may be only an example
	}
	e.readGroup(strings.TrimSpace(words.Clean(field.Group)))
	e.readAutocomplete(field.Autocomplete)
	e.readPartFromID()
	return e
}

// inputOf returns a field's type. A browser calls a select "select-one" or "select-multiple".
func inputOf(field Field) string {
	input := strings.ToLower(field.Type)
	if strings.HasPrefix(input, "select-") {
		return "select"
	}
	return input
}

// prompt returns a placeholder that can serve as a label, which an example of a contact cannot.
func prompt(placeholder string) string {
	placeholder = strings.TrimSpace(words.Clean(placeholder))
	if strings.Contains(placeholder, "@") || len(words.Digits(placeholder)) > 4 || words.Key(placeholder) == "" {
		return ""
	}
	return placeholder
}

// readGroup completes a label with its legend, which may say what is asked ("Nome": "Último") or of whom.
func (e *entry) readGroup(group string) {
	if len(e.label.Kinds) == 0 {
		for _, question := range []string{group, e.id} {
			whole := pii.ReadLabel(question + " " + e.name)
			if whole.Part == pii.AreaCode && len(e.values) > 0 && words.Digits(e.values[0]) == "" {
				continue // an "Área" that follows a phone may be a field of study
			}
			if question != "" && whole.Part != pii.Whole && !whole.Vague && pii.ReadLabel(e.name).IsPosition {
				e.label = whole
				return
			}
		}
	}
	owner := readOwner(group)
	labelSaysWhose := e.label.Student || e.label.Foreign
	groupSaysAnothers := group != "" && (owner.Foreign || owner.Doubtful)
	if labelSaysWhose || !groupSaysAnothers {
		return
	}
	e.label.Foreign = owner.Foreign
	e.label.Doubtful = owner.Doubtful
	e.label.Guardian = owner.Guardian
	e.label.Vague = e.label.Vague || owner.Doubtful
	e.name = group + ": " + e.name // so that it can be told from the submitter's own, and mapped apart
}

type piece struct {
	kind pii.Kind
	part pii.Part
}

// autofills are the HTML standard's autofill field names for the data that Cortex keeps.
var autofills = map[string]piece{
	"name":             {pii.Name, pii.Whole},
	"given-name":       {pii.Name, pii.GivenName},
	"additional-name":  {pii.Name, pii.MiddleName},
	"family-name":      {pii.Name, pii.Surname},
	"email":            {pii.Email, pii.Whole},
	"tel":              {pii.Phone, pii.Whole},
	"tel-national":     {pii.Phone, pii.Whole},
	"tel-local":        {pii.Phone, pii.Whole},
	"tel-country-code": {pii.Phone, pii.CountryCode},
	"tel-area-code":    {pii.Phone, pii.AreaCode},
	"bday":             {pii.BirthDate, pii.Whole},
	"bday-day":         {pii.BirthDate, pii.Day},
	"bday-month":       {pii.BirthDate, pii.Month},
	"bday-year":        {pii.BirthDate, pii.Year},
}

// readAutocomplete believes the attribute unless the label asks for something else. It never says whose a value is.
func (e *entry) readAutocomplete(attribute string) {
	for token := range strings.FieldsSeq(strings.ToLower(attribute)) {
		if strings.HasPrefix(token, "cc-") || strings.HasSuffix(token, "-password") || token == "one-time-code" {
			e.label.Secret = true
		}
		asked, known := autofills[token]
		if !known || e.label.Personal && !slices.Contains(e.label.Kinds, asked.kind) {
			continue
		}
		if len(e.label.Kinds) == 0 {
			e.label.Kinds = []pii.Kind{asked.kind}
		}
		e.label.Personal = true
		e.label.Vague = e.label.Doubtful
		e.label.Part = cmp.Or(e.label.Part, asked.part)
	}
}

// readPartFromID is for builders that give every part of a value the same label, and tell them apart by name.
func (e *entry) readPartFromID() {
	if e.id == "" || e.label.Part != pii.Whole || len(e.label.Kinds) != 1 {
		return
	}
	if byID := pii.ReadLabel(e.id); slices.Equal(byID.Kinds, e.label.Kinds) && !byID.Vague {
		e.label.Part = byID.Part
	}
}

// isTicked reports whether the visitor answers by ticking, so that its values are the page's own words.
func (e *entry) isTicked() bool { return e.input == "checkbox" || e.input == "radio" }

// isChoice reports whether the visitor picks its value from a list, or by the button that they press.
func (e *entry) isChoice() bool { return e.isTicked() || e.input == "select" || e.input == "submit" }

func clean(values []string) []string {
	var kept []string
	for _, value := range values {
		if value = strings.TrimSpace(words.Clean(value)); value != "" {
			kept = append(kept, value)
		}
	}
	return kept
}

// form is the entries of one form, in its order.
type form []*entry

func (f form) where(keep func(*entry) bool) form {
	return slices.DeleteFunc(slices.Clone(f), func(e *entry) bool { return !keep(e) })
}

// filled returns the entries of a kind that hold a value.
func (f form) filled(kind pii.Kind) form {
	return f.where(func(e *entry) bool { return e.kind == kind && len(e.values) > 0 })
}

// has reports whether the visitor has given a value of this kind. A hidden one or a dialling code does not count.
func (f form) has(kind pii.Kind) bool {
	return slices.ContainsFunc(f.filled(kind), func(e *entry) bool { return !e.hidden && !e.isDiallingCode() })
}
