package facts

// ConsentState is a visitor's answer to one question of consent.
type ConsentState string

// The answers. Absent covers a page with no banner, and a banner not yet answered.
const (
	Granted ConsentState = "granted"
	Denied  ConsentState = "denied"
	Absent  ConsentState = "absent"
)

// ConsentPart is one of the questions.
type ConsentPart string

// The questions.
const (
	Analytics ConsentPart = "analytics"
	Ads       ConsentPart = "ads"
)

// Consent travels with the data that it governs, so no consumer has to ask for it.
type Consent struct {
	Analytics ConsentState `json:"analytics"`
	Ads       ConsentState `json:"ads"`
	Source    string       `json:"source,omitempty"`
}

// The sources of an answer that came in a file.
const (
	ImportSource = "import"
	// UndatedImportSource is for an answer that may be much older than its submission.
	UndatedImportSource = "undated import"
)

// NoConsent is the consent of somebody who was never asked.
var NoConsent = Consent{Analytics: Absent, Ads: Absent}

// SameAnswers compares what was agreed to, wherever it was said.
func (c Consent) SameAnswers(other Consent) bool {
	return c.Analytics == other.Analytics && c.Ads == other.Ads
}

// Refuses reports whether c denies something that the other had granted.
func (c Consent) Refuses(other Consent) bool {
	return c.Analytics == Denied && other.Analytics == Granted || c.Ads == Denied && other.Ads == Granted
}

// Without returns the consent with some of its parts denied.
func (c Consent) Without(parts []ConsentPart) Consent {
	for _, part := range parts {
		if part == Analytics {
			c.Analytics = Denied
		} else {
			c.Ads = Denied
		}
	}
	return c
}

// Grants reports whether a part was agreed to.
func (c Consent) Grants(part ConsentPart) bool {
	return part == Analytics && c.Analytics == Granted || part == Ads && c.Ads == Granted
}
