// Package labels decides which texts get rows of their own in the daily totals, which are kept for good.
//
// Anybody who has a page's public write key can invent a campaign, a form or a business value, so a tenant gets
// only so many new ones a day. A label is known from then on, until the last of its contributors is erased.
// Whatever has no known label is counted as "other". Begin at [Registry.Admit].
package labels

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// Kind says what a label names. Each kind has its own daily allowance, so a flood of one costs the others nothing.
type Kind string

// The kinds of single labels.
const (
	CampaignKind Kind = "campaign"
	AdKind       Kind = "ad"
	KeywordKind  Kind = "keyword"
	ValueKind    Kind = "value"
	FormKind     Kind = "form"
)

// The kinds of combinations. Known labels could otherwise be combined into millions of new rows.
const (
	CampaignValueKind Kind = "campaign_value"
	AdValueKind       Kind = "ad_value"
	KeywordValueKind  Kind = "keyword_value"
	FormFieldKind     Kind = "form_field"
)

// kindWithValue gives, for each kind that is combined with business values, the kind of the combination.
var kindWithValue = map[Kind]Kind{CampaignKind: CampaignValueKind, AdKind: AdValueKind, KeywordKind: KeywordValueKind}

// Label is a text, or a combination of texts, by which the totals are split.
type Label struct {
	ID    uuid.UUID `json:"id"`
	Kind  Kind      `json:"kind"`
	Parts []string  `json:"parts"`
	// Members are the labels without which it has no rows: those that a combination is made of, and those above an
	// ad or a keyword.
	Members []uuid.UUID `json:"members"`
	// parent is the label above an ad or a keyword.
	parent *Label
}

// newLabel computes the same id as the SQL function label_id. No stored text has a control character.
func newLabel(kind Kind, parts []string, members ...uuid.UUID) Label {
	hash := sha256.Sum256([]byte(string(kind) + "\x1f" + strings.Join(parts, "\x1f")))
	return Label{
		ID:      uuid.UUID(hash[:16]),
		Kind:    kind,
		Parts:   parts,
		Members: append([]uuid.UUID{}, members...), // A nil slice would be stored as null.
	}
}

// Campaign is the label of a source, a medium and a campaign's name together.
func Campaign(source, medium, name string) Label {
	return newLabel(CampaignKind, []string{source, medium, name})
}

// Ad is the label of a campaign's id and one of its ads. Either may be empty.
func Ad(campaign Label, campaignID, ad string) Label {
	return campaign.child(AdKind, slices.Concat(campaign.Parts, []string{campaignID, ad}))
}

// Keyword is the label of a keyword of an ad, or of a campaign whose link named no ad.
func Keyword(parent Label, keyword string) Label {
	if parent.Kind == CampaignKind {
		return parent.child(KeywordKind, slices.Concat(parent.Parts, []string{"", "", keyword}))
	}
	return parent.child(KeywordKind, slices.Concat(parent.Parts, []string{keyword}))
}

func (l Label) child(kind Kind, parts []string) Label {
	child := newLabel(kind, parts, slices.Concat(l.Members, []uuid.UUID{l.ID})...)
	child.parent = &l
	return child
}

// Value is the label of a business field's value.
func Value(key, value string) Label { return newLabel(ValueKind, []string{key, value}) }

// Form is the label of a form's name.
func Form(name string) Label { return newLabel(FormKind, []string{name}) }

// WithValue is the combination of a campaign, an ad or a keyword, and a business field's value.
func WithValue(origin, value Label) Label {
	members := []uuid.UUID{origin.ID, value.ID}
	for above := origin.parent; above != nil; above = above.parent {
		members = append(members, above.ID, WithValue(*above, value).ID)
	}
	return newLabel(kindWithValue[origin.Kind], slices.Concat(origin.Parts, value.Parts), members...)
}

// FormField is the combination of a form and one of its fields.
func FormField(form Label, field string) Label {
	return newLabel(FormFieldKind, slices.Concat(form.Parts, []string{field}), form.ID)
}

func (l Label) isCombination() bool { return len(l.Members) > 0 && l.parent == nil }

// Limits are for each tenant.
type Limits struct {
	// NewPerDay is how many new labels of each single kind the reports take in a day.
	NewPerDay int `env:"MAX_NEW_LABELS" doc:"Each tenant's daily cap on new labels of each kind in reports"`
}

// DefaultLimits are well above what a large institution launches in a day.
var DefaultLimits = Limits{NewPerDay: 2000}

// combinationFactor is how many new combinations of each kind a day allows for each new single label.
const combinationFactor = 5

func (l Limits) allowanceFor(label Label) int {
	if label.isCombination() {
		return l.NewPerDay * combinationFactor
	}
	return l.NewPerDay
}
