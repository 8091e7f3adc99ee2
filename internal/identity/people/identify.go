package people

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

type submission struct {
	facts.Grounds

	ID               uuid.UUID `bun:",pk"`
	TenantID         uuid.UUID
	LeadID           uuid.UUID
	PersonID         uuid.UUID
	HomeID           uuid.UUID
	Fingerprint      []byte
	ConsentAnalytics facts.ConsentState
	ConsentAds       facts.ConsentState
	Joined           bool
	HasFullName      bool
	SubmittedAt      time.Time
	ReceivedAt       time.Time
	CreatedAt        time.Time `bun:",nullzero"`
}

// Identify gives a submission its person, and answers. A repeat changes nothing
// and is answered again, since tracking sends again only for want of an answer.
//
// A submission only ever adds: a public form must not be able to take anything from a person. The most that it can
// do is send to review what they held on a guess, as [Ledger.reviewGuesses] describes.
func (l *Ledger) Identify(
	ctx context.Context,
	sent facts.SealedSubmission,
	fields []pii.Field,
	mode sealing.Mode,
) error {
	if erasureID, err := erasure.Find(ctx, l.Tx, sent.SubmissionID); err != nil || erasureID != uuid.Nil {
		return err
	}
	attributes, err := l.protect(sent, fields, mode)
	if err != nil {
		return err
	}

	row := &submission{ID: sent.SubmissionID}
	err = l.NewSelect().Model(row).WherePK().Scan(ctx)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		*row = submission{
			ID:               sent.SubmissionID,
			TenantID:         l.Tenant,
			LeadID:           sent.LeadID,
			SubmittedAt:      sent.OccurredAt,
			ReceivedAt:       sent.ReceivedAt,
			ConsentAnalytics: sent.Consent.Analytics,
			ConsentAds:       sent.Consent.Ads,
			Fingerprint:      l.fingerprint(attributes),
		}
		var said matching.Profile
		if said, err = l.profileOf(uuid.Nil, attributes, row.LeadID); err != nil {
			return err
		}
		row.HasFullName = said.HasFullName()
		var erased []trace
		if erased, err = l.tracesSince(ctx, row.ReceivedAt); err != nil {
			return err
		}
		if dropped, err := l.dropIfErased(ctx, erased, row, said, mode); err != nil || dropped {
			return err
		}
		if err := register(ctx, l.Tx, sent.Subject, nil); err != nil {
			return err
		}
		err = l.place(ctx, row, said, attributes, mode, erased)
	case err == nil:
		hasMoved := sent.LeadID != row.LeadID && sent.ReceivedAt.After(row.ReceivedAt)
		err = l.complete(ctx, row, sent, attributes)
		if err == nil && hasMoved {
			err = l.moveToBrowser(ctx, row, sent.Subject)
		}
	}
	if err != nil {
		return err
	}

	if sent.Consent.Source == facts.UndatedImportSource {
		if err := l.markUndated(ctx, row); err != nil {
			return err
		}
	}

	links, err := l.links(ctx, row.ID)
	if err != nil {
		return err
	}
	return l.store.Outbox.Add(ctx, l.Tx, facts.PersonIdentified.With(facts.Identification{
		Links:        links,
		Grounds:      row.Grounds,
		DeliveryID:   sent.DeliveryID,
		SubmissionID: row.ID,
		PersonID:     links.Submissions[0].PersonID,
	}))
}

// place matches a new submission, and stores it. Those who were erased after it was received still count as
// holders of their contacts, since it may be theirs.
func (l *Ledger) place(
	ctx context.Context, row *submission, profile matching.Profile, attributes []vault.Attribute, mode sealing.Mode,
	erased []trace,
) error {
	if err := l.distrustIfClosed(ctx, row); err != nil {
		return err
	}
	repeat, err := l.repeatOf(ctx, row, mode, nil)
	if err != nil {
		return err
	}
	matcher, candidates, err := l.neighbours(ctx, profile, slices.DeleteFunc([]uuid.UUID{repeat.Person}, isZero)...)
	if err != nil {
		return err
	}
	if len(erased) > 0 {
		matcher = matcher.WithHolders(profile, slices.Concat(l.erasedProfiles(erased, profile, candidates), candidates))
	}

	decision := matcher.Decide(profile, repeat, candidates)
	row.PersonID, row.Joined, row.Grounds = decision.Person, decision.Joins, l.grounds(decision.Evidence)
	if !decision.Joins {
		if row.PersonID, err = l.newPerson(ctx); err != nil {
			return err
		}
	}
	row.HomeID = row.PersonID
	if _, err := l.NewInsert().Model(row).Exec(ctx); err != nil {
		return err
	}
	if decision.Joins {
		if err := l.record(
			ctx,
			&lineage{Kind: joined, PersonID: row.PersonID, SubmissionID: row.ID, Grounds: row.Grounds},
		); err != nil {
			return err
		}
	}
	for i := range attributes {
		attributes[i].IsDisputed = slices.Contains(decision.Disputed, traitOf(attributes[i]))
	}
	if err := l.insert(ctx, row, attributes); err != nil {
		return err
	}

	if len(erased) > 0 && !decision.Joins {
		// Later comparisons see only the living, so the doubt must be in the queue before the first of them.
		if err := l.queue(ctx, row.PersonID, matcher.Choose(profile, candidates)); err != nil {
			return err
		}
	}

	switch {
	case decision.Signal == matching.ExactRepeat:
		err = l.keepRemoved(ctx, row)
	case len(candidates) > 0:
		row.PersonID, err = l.reconsider(ctx, row.PersonID)
	}
	if err != nil {
		return err
	}
	if err := l.settle(ctx, row.PersonID); err != nil {
		return err
	}
	if !slices.ContainsFunc(candidates, func(other matching.Profile) bool { return other.ID != row.PersonID }) {
		return nil // nobody else has anything in common with it
	}
	return l.reviewGuesses(ctx, row.PersonID)
}

// repeatOf finds a submission with exactly the same values, among all or among those received by a time.
func (l *Ledger) repeatOf(
	ctx context.Context,
	row *submission,
	mode sealing.Mode,
	receivedBy *time.Time,
) (repeat matching.Repeat, err error) {
	// The lead of a message is a number, not a browser, and a number changes hands.
	err = l.NewRaw(
		`
		SELECT person_id, lead_id = ?0 AND ?1 FROM submissions s
		WHERE fingerprint = ?2 AND (?3 IS NULL OR received_at <= ?3)
			AND NOT EXISTS (SELECT FROM attributes WHERE submission_id = s.id AND unbound_at IS NOT NULL)
		ORDER BY 2 DESC, created_at LIMIT 1`,
		row.LeadID,
		mode != sealing.VerifiedPossession,
		row.Fingerprint,
		receivedBy,
	).Scan(ctx, &repeat.Person, &repeat.SameBrowser)
	if errors.Is(err, sql.ErrNoRows) {
		return repeat, nil
	}
	return repeat, err
}

func (l *Ledger) newPerson(ctx context.Context) (uuid.UUID, error) {
	id := ids.New()
	return id, l.exec(ctx, `INSERT INTO people (tenant_id, id) VALUES (current_tenant(), ?)`, id)
}

func isZero(id uuid.UUID) bool { return id == uuid.Nil }

func split[T any](all []T, isFirst func(T) bool) (first, second []T) {
	for _, item := range all {
		if isFirst(item) {
			first = append(first, item)
		} else {
			second = append(second, item)
		}
	}
	return first, second
}
