package facts

import (
	"github.com/google/uuid"

	"cortex/internal/platform/civil"
)

// CreditFilter is a condition on what a submission is credited to. Its enums are spelled as in the graph, whose schema
// describes each member.
type CreditFilter struct {
	Touch      string     `json:"touch"`
	Channels   []string   `json:"channels,omitempty"`
	Sources    []string   `json:"sources,omitempty"`
	Mediums    []string   `json:"mediums,omitempty"`
	Campaigns  []string   `json:"campaigns,omitempty"`
	Ads        []string   `json:"ads,omitempty"`
	Keywords   []string   `json:"keywords,omitempty"`
	IsOther    bool       `json:"is_other,omitempty"`
	Step       *string    `json:"step,omitempty"`
	Basis      string     `json:"basis"`
	From       *civil.Day `json:"from,omitempty"`
	To         *civil.Day `json:"to,omitempty"`
	PropertyID *uuid.UUID `json:"property_id,omitempty"`
	FieldKey   *string    `json:"field_key,omitempty"`
	FieldValue *string    `json:"field_value,omitempty"`
}
