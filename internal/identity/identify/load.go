package identify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/erase"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// history is what identity already knows about a form's ids.
type history struct {
	IsStored     bool
	IsErased     bool
	IsLeadErased bool
	// IsReferenced means that an order or a card has named the submission before it arrived.
	IsReferenced bool

	// erasedSince are the people who were erased after it was received, if it may be from one of them.
	erasedSince []erase.Erased
}

// historiesQuery returns the [history] of each of ?submissions, whose leads are ?leads, in order.
const historiesQuery = `
	SELECT
		(SELECT true FROM submissions WHERE (id, tenant_id) = (form.id, ?tenant_id)) AS is_stored,
		(SELECT true FROM tombstones WHERE (tenant_id, id) = (?tenant_id, form.id)) AS is_erased,
		(SELECT true FROM tombstones WHERE (tenant_id, id) = (?tenant_id, form.lead_id)) AS is_lead_erased,
		(SELECT true FROM presences WHERE (subject_id, tenant_id) = (form.id, ?tenant_id) LIMIT 1) AS is_referenced
	FROM unnest(?submissions::uuid[], ?leads::uuid[]) WITH ORDINALITY AS form (id, lead_id, place)
	ORDER BY place`

// loadHistories gives each submission its history.
func loadHistories(ctx context.Context, e *people.Editor, submissions []*submission) error {
	var histories []history
	err := e.NewRaw(historiesQuery, postgres.Args{
		"tenant_id":   e.Tenant,
		"submissions": postgres.IDs(lists.Map(submissions, func(s *submission) uuid.UUID { return s.row.ID })),
		"leads":       postgres.IDs(lists.Map(submissions, func(s *submission) uuid.UUID { return s.row.LeadID })),
	}).Scan(ctx, &histories)
	if err != nil {
		return fmt.Errorf("look for submissions that are known or erased: %w", err)
	}
	oldest := slices.MinFunc(submissions, func(a, b *submission) int {
		return a.firstReceivedAt().Compare(b.firstReceivedAt())
	})
	erased, err := erase.LoadSince(ctx, e, oldest.firstReceivedAt())
	if err != nil {
		return err
	}

	for i, incoming := range submissions {
		incoming.history = histories[i]
		incoming.erasedSince = possibleSenders(incoming, erased)
	}
	return nil
}

// run is what is in memory while some new submissions are decided.
type run struct {
	editor *people.Editor
	index  *people.Index
	// storedRepeats has the stored repeat of each submission, in order. senders has the run's own.
	storedRepeats []matching.Repeat
	senders       matching.FirstSenders
}

func loadRun(ctx context.Context, e *people.Editor, submissions []*submission) (*run, error) {
	repeats, err := loadRepeats(ctx, e, submissions, nil)
	if err != nil {
		return nil, err
	}
	index := e.NewIndex()
	profiles := lists.Map(submissions, func(s *submission) matching.Profile { return s.profile })
	if err := index.Prepare(ctx, profiles, sendersOf(repeats...)); err != nil {
		return nil, err
	}
	return &run{editor: e, index: index, storedRepeats: repeats, senders: matching.FirstSenders{}}, nil
}

func sendersOf(repeats ...matching.Repeat) []uuid.UUID {
	var senders []uuid.UUID
	for _, repeat := range repeats {
		if repeat.Person != uuid.Nil {
			senders = append(senders, repeat.Person)
		}
	}
	return senders
}

// repeatsQuery returns, for each of ?fingerprints in order, the sender of the first submission that has it. It prefers
// one from the matching entry of ?browsers, and ignores one whose contact has since passed to somebody else.
const repeatsQuery = `
	SELECT earlier.*
	FROM unnest(?fingerprints::bytea[], ?browsers::uuid[]) WITH ORDINALITY AS form (fingerprint, browser, place)
	LEFT JOIN LATERAL (
		SELECT person_id AS person, lead_id = form.browser AS same_browser
		FROM submissions s
		WHERE tenant_id = ?tenant_id AND fingerprint = form.fingerprint
			AND (?received_by IS NULL OR received_at <= ?received_by)
			AND NOT EXISTS (SELECT FROM attributes WHERE submission_id = s.id AND unbound_at IS NOT NULL)
		ORDER BY same_browser DESC, created_at
		LIMIT 1
	) earlier ON true
	ORDER BY place`

// loadRepeats finds, for each submission, a stored one with exactly the same values, or gives the zero value. If
// receivedBy is not nil, it looks only at those that had been received by then.
func loadRepeats(
	ctx context.Context, e *people.Editor, submissions []*submission, receivedBy *time.Time,
) ([]matching.Repeat, error) {
	var repeats []matching.Repeat
	err := e.NewRaw(repeatsQuery, postgres.Args{
		"tenant_id": e.Tenant,
		"fingerprints": pgdialect.Array(
			lists.Map(submissions, func(s *submission) []byte { return s.row.Fingerprint }),
		),
		"browsers":    postgres.IDs(lists.Map(submissions, (*submission).browser)),
		"received_by": receivedBy,
	}).Scan(ctx, &repeats)
	if err != nil {
		return nil, fmt.Errorf("look for exact repeats: %w", err)
	}
	return repeats, nil
}
