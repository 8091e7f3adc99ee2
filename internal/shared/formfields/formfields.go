// Package formfields decides what each field of a form is, whether a page, a webhook or a file gave it: personal
// data, a catalogued business field, a campaign parameter, an answer about consent, or something to refuse.
//
// Begin at [Sort]. Each field is first placed on its own evidence (evidence.go, place.go). Then the fields correct
// each other: to adopt a field is to take it as personal data although its label did not say so, and to disown one
// is to find that it is somebody else's.
package formfields

import (
	"cmp"
	"net/url"

	"cortex/internal/shared/pii"
)

// The limits of a form. Lengths are in characters. Each limit costs only the
// field that passes it.
const (
	MaxValueLength    = 255
	MaxValuesPerKind  = 5
	MaxBusinessFields = 50
	// MaxNameLength is how much of a field's name a refusal repeats.
	MaxNameLength = 100
	// MaxRefusals is how many refusals are listed. One more, with the code
	// [TooManyFields] and no field, stands for the rest.
	MaxRefusals = 100
)

// The codes of a [Refusal].
const (
	UncataloguedKey = "uncatalogued_key"
	TooLong         = "too_long"
	TooManyFields   = "too_many_fields"
	// PersonalData is somebody else's, of a kind that is not kept, or inside a business field.
	PersonalData = "personal_data"
	SecretField  = "secret_field"
	// HiddenField is a contact or a name that the page filled in, and that may be the institution's own.
	HiddenField = "hidden_field"
	// UnclearConsent is a field that is mapped to consent, and says neither yes nor no.
	UnclearConsent = "unclear_consent"
)

// Field is a field of a form, with all that its sender knows of it. Only one of Name and Label is needed.
type Field struct {
	// Name is what a program knows it by: an input's name, a member's key or a builder's id.
	Name string
	// Label is what a person reads: a label, a question or a column's heading.
	Label string
	// Placeholder stands in for a missing label.
	Placeholder string
	// Group is the legend of the fields around it, such as "Dados do responsável".
	Group string
	// Heading is the title of its part of the form, which is less closely tied to it than a legend.
	Heading string
	// Type is an HTML input's type, "select" or "textarea". Other words are ignored.
	Type string
	// Autocomplete is the HTML attribute. A sender that knows a field to be a surname can say so with it.
	Autocomplete string
	// Hidden says that the page or its link filled it in, and not the visitor.
	Hidden bool
	// Withheld says that it was filled in, but its sender took it for a secret and kept the value back.
	Withheld bool
	// Envelope says that a webhook's sender added it around the answers. It is kept if it is mapped, catalogued
	// or a campaign parameter. Otherwise it is left out without a refusal.
	Envelope bool
	// Values is empty for a field that was left blank or unticked, which is evidence too.
	Values []string
	// Shown is the text of the option behind each value. A business field keeps it where the value is only an id.
	Shown []string
}

// Title is the field's label, or else its name.
func (f Field) Title() string { return cmp.Or(f.Label, f.Name) }

// Rules are what a tenant has said about its forms.
type Rules struct {
	// Map is the property's field map: from the words.Key of a field's label or name to a [Target].
	Map map[string]string
	// BusinessKeys is the catalogue.
	BusinessKeys map[string]bool

	mapped, catalogued spellings
}

// Indexed returns the same rules, ready for many forms. Without it, each use indexes them anew.
func (r Rules) Indexed() Rules {
	if r.mapped == nil {
		r.mapped, r.catalogued = indexSpellings(r.Map), indexSpellings(r.BusinessKeys)
	}
	return r
}

// Refusal names a field that was not kept. It never holds a value.
type Refusal struct {
	// Field is its label, or else its name.
	Field, Code string
	// Key is what to catalogue or map so that the field is kept. It is empty if
	// the name has no key, or itself holds an e-mail, a CPF or a phone.
	Key string
}

// NeedsPlace reports whether cataloguing or mapping the field would end the refusal.
func (r Refusal) NeedsPlace() bool {
	return r.Key != "" && (r.Code == UncataloguedKey || r.IsPersonal())
}

// IsPersonal reports whether the field may hold personal or secret data, and so can be mapped but not catalogued.
func (r Refusal) IsPersonal() bool {
	return r.Code == PersonalData || r.Code == SecretField || r.Code == HiddenField
}

// Sorted is a form with every field in its place.
type Sorted struct {
	// Personal holds the data of the submitter and their guardian, trimmed but otherwise as typed.
	Personal []pii.Field
	Business map[string]string
	// Params are the UTMs and click ids that came as fields, with one value each.
	Params url.Values
	// Consent comes only from fields that are mapped to it.
	Consent Consent
	Refused []Refusal
}

// Sort places each field as [Classify] does, joins the parts of names, phones and dates,
// and applies the limits. Empty values are ignored. The result depends only on the arguments.
func Sort(fields []Field, rules Rules) Sorted {
	form := classify(fields, rules)
	for _, kind := range nameKinds {
		form.joinNames(kind)
	}
	form.joinDiallingCodes(pii.Phone)
	form.joinDiallingCodes(pii.GuardianPhone)
	form.joinBirthDate()

	var result collector
	for _, e := range form {
		result.add(e)
	}
	return result.Sorted
}

// Place is where a field goes. A field that has none of Kind, Key, Param and Consent is not kept.
type Place struct {
	// Kind is its kind of personal data, and Part the piece of such a value that it holds.
	Kind pii.Kind
	Part pii.Part
	// Key is its business key.
	Key string
	// Param is the UTM or click id that it holds.
	Param string
	// Consent is the part of consent that it answers.
	Consent Target
	// Refusal is the code under which it is refused. It is empty for a field that is ignored.
	Refusal string
}

// Classify returns the place of each field, in order. It goes by the property's field map, then by the field's
// label and attributes, then by the catalogue. A value that is plainly a contact is taken from
// an unplaced field when the form would otherwise lack one.
func Classify(fields []Field, rules Rules) []Place {
	form := classify(fields, rules)
	places := make([]Place, len(form))
	for i, e := range form {
		places[i] = Place{Kind: e.kind, Key: e.key, Param: e.param, Consent: e.consent, Refusal: e.refusal}
		if e.kind != "" {
			places[i].Part = e.label.Part
		}
	}
	return places
}

// classify places each field by itself, and then lets the fields correct each other, from the surest evidence to the
// least.
func classify(fields []Field, rules Rules) form {
	rules = rules.Indexed()
	fields = readInContext(fields)
	f := make(form, len(fields))
	for i, field := range fields {
		f[i] = newEntry(field)
		f[i].place(rules)
	}
	f.removeGreetings(fields, rules)

	// First, set aside what is somebody else's.
	f.disownByID()
	f.disownBuyer()

	// Then look among the unplaced fields for what the form still lacks.
	f.adoptByID()
	f.adoptName()
	f.adoptSocialName()
	f.adoptDeclared()
	f.adoptContacts()
	f.adoptDoubtful()
	f.adoptGuardian()
	f.adoptStudent()
	f.adoptChild()

	// Last, drop what was taken on too little evidence.
	f.preferInternational()
	f.refuseHidden()
	f.findGivenName()
	f.refuseTitles()
	f.refuseLoneDateParts()
	return f
}
