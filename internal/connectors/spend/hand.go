package spend

import (
	"regexp"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
)

// Entry is spend as an operator types it.
type Entry struct {
	Source   string
	From, To civil.Day
	Amount   money.Decimal
	// Account is an id or a name.
	Account  string
	Campaign facts.Named
	Formerly []facts.SpendScope
}

// Load replaces the spend of the entry's campaign, or all of its account's if it names none.
func (e Entry) Load() (Load, error) {
	// An id alone cannot be told from the campaigns that are known only by name, and would replace them all.
	if tidy(e.Campaign.ID) != "" && tidy(e.Campaign.Name) == "" {
		return Load{}, fault.BadInput.Because("spend_id_alone", "give the campaign's name with its id")
	}
	item := facts.SpendItem{Account: ParseAccount(e.Account), Campaign: e.Campaign}
	return Load{
		Way:              facts.SpendByHand,
		Name:             e.Campaign.Name,
		Source:           e.Source,
		From:             e.From,
		To:               e.To,
		Lines:            []Line{{SpendItem: item, From: e.From, To: e.To, Amount: e.Amount}},
		OnlyItsCampaigns: true,
		Formerly:         e.Formerly,
	}, nil
}

// accountID matches Meta's act_1234567890 and Google's 123-456-7890, and their digits alone.
var accountID = regexp.MustCompile(`^(?:act_)?\d[\d-]{5,}$`)

// ParseAccount reads an account that was given by either its id or its name.
func ParseAccount(typed string) facts.Named {
	typed = strings.TrimSpace(typed)
	if accountID.MatchString(typed) {
		return facts.Named{ID: words.Digits(typed)}
	}
	return facts.Named{Name: typed}
}
