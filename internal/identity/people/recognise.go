package people

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Recognition is whom the matcher takes some values for.
type Recognition struct {
	// Match is the person whom a form with those values would join. Its Person is zero if there is none.
	Match matching.Evidence
	// Others are those whom such a form would be queued with, strongest first.
	Others []matching.Evidence
}

// NewReadingIndex returns an index for a transaction that only reads, and so needs no lock.
func NewReadingIndex(ctx context.Context, tx *postgres.Tx, keys vault.Vault) (*Index, error) {
	settings, _, err := ReadSettings(ctx, tx, CurrentVersion)
	if err != nil {
		return nil, err
	}
	reader := &Editor{Tx: tx, Store: Store{Vault: keys}, Settings: settings}
	return reader.NewIndex(), nil
}

// Describe returns the profile that a form with these values would have, if it came from no known browser.
func (x *Index) Describe(fields []pii.Field) (matching.Profile, error) {
	e := x.editor
	var attributes []vault.Attribute
	for _, value := range identifier.Parse(identifier.SplitContacts(fields)) {
		attribute, err := e.Store.Vault.Protect(e.Tenant, ids.New(), value, sealing.Declared)
		if err != nil {
			return matching.Profile{}, err
		}
		attribute.BoundAt = time.Now()
		attribute.IsListed = e.Settings.IsPlaceholder(attribute.ValueHash)
		attributes = append(attributes, attribute)
	}
	return BuildProfile(e.Store.Vault, uuid.Nil, attributes)
}

// Recognise asks the matcher about a profile from [Index.Describe]. It changes nothing.
func (x *Index) Recognise(ctx context.Context, profile matching.Profile) (Recognition, error) {
	matcher, similar, err := x.Similar(ctx, profile)
	if err != nil {
		return Recognition{}, err
	}
	var result Recognition
	if decision := matcher.Decide(profile, matching.Repeat{}, similar); decision.Joins {
		result.Match = decision.Evidence
	}
	choice := matcher.WithHolders(profile, similar).Choose(profile, similar)
	for _, evidence := range append([]matching.Evidence{choice.Match}, choice.ToReview...) {
		if evidence.Person != uuid.Nil && evidence.Person != result.Match.Person {
			result.Others = append(result.Others, evidence)
		}
	}
	return result, nil
}
