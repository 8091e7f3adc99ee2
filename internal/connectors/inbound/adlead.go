package inbound

import (
	"strings"

	"cortex/internal/shared/formfields"
)

// Lead is a form that somebody filled in on an ad platform.
type Lead struct {
	// ID is the platform's id for it, which is the same by whichever route it comes.
	ID string
	// FormName is what operators know the form by.
	FormName string
	// IsTest marks a lead that the platform made up. It is shown in the install check, and makes no person.
	IsTest bool
	// Answers has a field for each question and checkbox.
	Answers []formfields.Field
}

// standardQuestions are those that Meta and Google word themselves, in the visitor's language, by their ids there.
var standardQuestions = map[string]formfields.Field{
	"FULL_NAME":                   {Label: "Full name", Autocomplete: "name"},
	"FIRST_NAME":                  {Label: "First name", Autocomplete: "given-name"},
	"LAST_NAME":                   {Label: "Last name", Autocomplete: "family-name"},
	"EMAIL":                       {Label: "Email", Type: "email"},
	"WORK_EMAIL":                  {Label: "Email 2", Type: "email"},
	"PHONE":                       {Label: "Phone", Type: "tel"},
	"PHONE_NUMBER":                {Label: "Phone", Type: "tel"},
	"WORK_PHONE":                  {Label: "Phone 2", Type: "tel"},
	"WORK_PHONE_NUMBER":           {Label: "Phone 2", Type: "tel"},
	"WHATSAPP_NUMBER":             {Label: "WhatsApp", Type: "tel"},
	"DOB":                         {Label: "Date of birth", Autocomplete: "bday"},
	"ID_CPF":                      {Label: "CPF"},
	"GOVERNMENT_ISSUED_ID_CPF_BR": {Label: "CPF"},
	"EDUCATION_COURSE":            {Label: "Curso"},
}

// StandardQuestion returns the field, without values, for one of a platform's own questions.
func StandardQuestion(id string) (field formfields.Field, isStandard bool) {
	field, isStandard = standardQuestions[strings.ToUpper(id)]
	return field, isStandard
}

// NonBlank returns the parameters that have a value.
func NonBlank(params map[string]string) map[string]string {
	kept := map[string]string{}
	for name, value := range params {
		if value != "" {
			kept[name] = value
		}
	}
	return kept
}
