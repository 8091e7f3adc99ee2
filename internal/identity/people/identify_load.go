package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

const (
	// maxLookups bounds the search for a person with more values than any real one has. The newest are used.
	maxLookups = 100
	// maxNamesakes bounds the people who are found by a word of the name and the birth date.
	maxNamesakes = 50
)

// loadNewSubmission builds a submission's row and profile, and loads who has been erased since it was received.
func (e *Editor) loadNewSubmission(
	ctx context.Context, sent facts.SealedSubmission, attributes []vault.Attribute, mode sealing.Mode,
) (newSubmission, error) {
	profile, err := e.buildProfile(uuid.Nil, attributes, sent.LeadID)
	if err != nil {
		return newSubmission{}, err
	}
	erasedSince, err := e.loadErasedSince(ctx, sent.ReceivedAt)
	if err != nil {
		return newSubmission{}, err
	}
	row := &submission{
		ID:               sent.SubmissionID,
		TenantID:         e.Tenant,
		LeadID:           sent.LeadID,
		Fingerprint:      e.fingerprint(attributes),
		ConsentAnalytics: sent.Consent.Analytics,
		ConsentAds:       sent.Consent.Ads,
		HasFullName:      profile.HasFullName(),
		SubmittedAt:      sent.OccurredAt,
		ReceivedAt:       sent.ReceivedAt,
	}
	return newSubmission{row: row, attributes: attributes, profile: profile, mode: mode, erasedSince: erasedSince}, nil
}

// isFromBrowser is false for a message. Its lead is a phone number, which may change hands.
func (n newSubmission) isFromBrowser() bool { return n.mode != sealing.VerifiedPossession }

// repeatQuery returns the sender of the first submission with ?fingerprint, preferring one from the same browser.
// It ignores a submission whose contact has since passed to somebody else.
const repeatQuery = `
	SELECT person_id, lead_id = ?lead_id AND ?is_from_browser AS same_browser
	FROM submissions s
	WHERE fingerprint = ?fingerprint
		AND (?received_by IS NULL OR received_at <= ?received_by)
		AND NOT EXISTS (SELECT FROM attributes WHERE submission_id = s.id AND unbound_at IS NOT NULL)
	ORDER BY same_browser DESC, created_at
	LIMIT 1`

// findRepeat finds a stored submission with exactly the same values, or returns the zero value. If receivedBy is not
// nil, it looks only at those that had been received by then.
func (e *Editor) findRepeat(
	ctx context.Context, incoming newSubmission, receivedBy *time.Time,
) (matching.Repeat, error) {
	var repeat matching.Repeat
	err := e.NewRaw(repeatQuery, postgres.Args{
		"lead_id":         incoming.row.LeadID,
		"is_from_browser": incoming.isFromBrowser(),
		"fingerprint":     incoming.row.Fingerprint,
		"received_by":     receivedBy,
	}).Scan(ctx, &repeat.Person, &repeat.SameBrowser)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return matching.Repeat{}, fmt.Errorf("look for an exact repeat: %w", err)
	}
	return repeat, nil
}

// loadSimilar returns everybody else who has something in common with the subject, and a matcher that knows how widely
// each of the subject's contacts is held. The people in also are returned whatever they have in common.
func (e *Editor) loadSimilar(
	ctx context.Context, subject matching.Profile, also ...uuid.UUID,
) (matching.Matcher, []matching.Profile, error) {
	values, err := e.loadHolders(ctx, subject)
	if err != nil {
		return matching.Matcher{}, nil, err
	}
	namesakes, err := e.findNamesakes(ctx, subject)
	if err != nil {
		return matching.Matcher{}, nil, err
	}

	people := slices.Concat(namesakes, also)
	matcher := e.newMatcher()
	matcher.Reach = map[string]matching.Reach{}
	for _, value := range values {
		matcher.Reach[string(value.Hash)] = matching.Reach{People: len(value.Holders), Leads: value.Leads}
		people = slices.Concat(people, value.Holders, value.Disputers)
	}
	similar, err := e.loadProfiles(ctx, people...)
	if err != nil {
		return matching.Matcher{}, nil, err
	}
	return matcher, similar, nil
}

// valueHolders is who else has given one value. Each list and count stops just past [matching.Crowd].
type valueHolders struct {
	Hash    []byte
	Holders []uuid.UUID `bun:",array"`
	// Disputers gave it too, but it does not count as theirs.
	Disputers []uuid.UUID `bun:",array"`
	// Leads is how many browsers it has come from.
	Leads int
}

// holdersQuery returns the [valueHolders] of each of ?hashes, leaving out the person ?subject.
const holdersQuery = `
	SELECT hash,
		ARRAY(
			SELECT DISTINCT person_id FROM attributes
			WHERE value_hash = hash AND is_claim AND NOT is_disputed AND person_id <> ?subject
			LIMIT ?limit
		) AS holders,
		ARRAY(
			SELECT DISTINCT person_id FROM attributes
			WHERE value_hash = hash AND is_claim AND is_disputed AND person_id <> ?subject
			LIMIT ?limit
		) AS disputers,
		(
			SELECT count(*) FROM (
				SELECT DISTINCT s.lead_id
				FROM attributes a
				JOIN submissions s ON s.id = a.submission_id
				WHERE a.value_hash = hash AND a.is_claim
				LIMIT ?limit
			) leads
		) AS leads
	FROM unnest(?hashes::bytea[]) AS hash`

// loadHolders looks up the subject's contacts and documents, and each phone with and without its ninth digit.
func (e *Editor) loadHolders(ctx context.Context, subject matching.Profile) ([]valueHolders, error) {
	distinct := map[string]bool{}
	for _, claim := range firstLookups(subject.Claims) {
		if claim.IsContact() || claim.IsDocument() {
			distinct[claim.Hash] = true
		}
		if claim.Twin != "" {
			distinct[claim.Twin] = true
		}
	}
	hashes := make([][]byte, 0, len(distinct))
	for hash := range distinct {
		hashes = append(hashes, []byte(hash))
	}

	var values []valueHolders
	args := postgres.Args{"hashes": pgdialect.Array(hashes), "subject": subject.ID, "limit": matching.Crowd + 1}
	if err := e.NewRaw(holdersQuery, args).Scan(ctx, &values); err != nil {
		return nil, fmt.Errorf("find the holders of contacts and documents: %w", err)
	}
	return values, nil
}

// findNamesakes returns the people who have the subject's birth date and a word of their name, most words first.
func (e *Editor) findNamesakes(ctx context.Context, subject matching.Profile) ([]uuid.UUID, error) {
	var keys [][]byte
	for _, claim := range firstLookups(subject.Claims) {
		if claim.Kind != pii.BirthDate || claim.Disputed {
			continue
		}
		for _, name := range firstLookups(subject.Names) {
			keys = append(keys, e.store.Vault.NameKeys(e.Tenant, name, []byte(claim.Hash))...)
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}

	var namesakes []uuid.UUID
	err := e.NewRaw(`
		SELECT a.person_id
		FROM name_keys k
		JOIN attributes a ON a.id = k.attribute_id
		WHERE k.hash = ANY (?keys::bytea[]) AND a.is_claim AND a.person_id <> ?subject
		GROUP BY a.person_id
		ORDER BY count(DISTINCT k.hash) DESC, a.person_id
		LIMIT ?limit`,
		postgres.Args{"keys": pgdialect.Array(keys), "subject": subject.ID, "limit": maxNamesakes},
	).Scan(ctx, &namesakes)
	if err != nil {
		return nil, fmt.Errorf("find namesakes: %w", err)
	}
	return namesakes, nil
}

func firstLookups[T any](values []T) []T { return values[:min(len(values), maxLookups)] }
