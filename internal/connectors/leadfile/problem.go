package leadfile

import "fmt"

// The codes of a [Problem].
const (
	// InvalidValue is personal data that is kept as typed, and never matched on.
	InvalidValue = "invalid_value"
	InvalidTime  = "invalid_time"
	LostDigits   = "lost_digits"
	TooLong      = "too_long"
	// PersonalData is a contact or a CPF in a column that is stored in clear.
	PersonalData = "personal_data"
	ExtraCells   = "extra_cells"
	ShiftedCells = "shifted_cells"
	Nobody       = "nobody"
	// WrongEncoding is a name with symbols where accented letters should be.
	WrongEncoding  = "wrong_encoding"
	UnclearConsent = "unclear_consent"
	TestLead       = "test_lead"

	// These are only in a file of enrolments, and each skips its row.
	InvalidDate     = "invalid_date"
	InvalidAmount   = "invalid_amount"
	LostID          = "lost_id"
	PersonalProduct = "personal_product"
	UnclearStatus   = "unclear_status"
)

var causes = map[string]string{
	InvalidValue: "the value is not valid; it is kept as typed, and never used to match people",
	InvalidTime:  "the value is not a past date or time, and is left out",
	LostDigits: "a spreadsheet wrote the number in scientific notation and lost digits, so it is left " +
		"out; format the column as text in the original and save it again",
	TooLong:      fmt.Sprintf("the value is longer than %d characters, and is left out", MaxValueLength),
	PersonalData: "the value holds an e-mail address, a phone or a CPF, and is left out",
	ExtraCells:   "the row has more cells than the header, and those are left out",
	ShiftedCells: "the row has more cells than the header and its values do not fit their columns, so " +
		"it is skipped; look for a separator inside a value",
	Nobody: "the row has no name, contact or document, and is skipped",
	WrongEncoding: "the name has symbols in place of accented letters; choose the file's " +
		"encoding, or save it as CSV (UTF-8)",
	UnclearConsent: "the value is neither a yes nor a no, so it is no answer",
	TestLead:       "the row is an ad platform's test lead, and is skipped",

	InvalidDate:   "the value is not a past date, so the row is skipped",
	InvalidAmount: "the value is not plainly an amount, so the row is skipped; write it as 1500 or 1.500,00",
	LostID: "a spreadsheet wrote the id in scientific notation and lost digits, so the row is skipped; " +
		"format the column as text in the original and save it again",
	PersonalProduct: "the product holds an e-mail address, a phone or a CPF, so the row is skipped",
	UnclearStatus:   "the status says neither enrolled nor cancelled, so the row is skipped",
}

// Problem is something wrong with a row. It never holds a value.
type Problem struct {
	// Column is a column's name, or empty if the problem is the whole row's.
	Column, Code string
	// Skips says that the row is not imported.
	Skips bool
}

// String names the column and the cause, in English.
func (p Problem) String() string {
	if p.Column == "" {
		return causes[p.Code]
	}
	return fmt.Sprintf("column %q: %s", p.Column, causes[p.Code])
}
