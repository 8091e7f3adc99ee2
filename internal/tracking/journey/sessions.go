package journey

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Session is a visit.
type Session struct {
	ID         uuid.UUID
	LeadID     uuid.UUID
	PropertyID uuid.UUID
	IsRobot    bool
	StartedAt  time.Time
	LastSeenAt time.Time
	// VisitID is zero unless it continues that session's visit under another consent.
	VisitID uuid.UUID

	ConsentState  facts.ConsentState
	ConsentAds    facts.ConsentState
	ConsentSource string

	UTMSource   string
	UTMMedium   string
	UTMCampaign string
	UTMTerm     string
	UTMContent  string
	UTMID       string `bun:"utm_id"`

	AcquisitionParams map[string]string
}

// Cursor implements [page.Row].
func (s Session) Cursor() page.Cursor { return page.Cursor{At: s.StartedAt, ID: s.ID} }

// Consent returns what the visitor had agreed to.
func (s Session) Consent() facts.Consent {
	return facts.Consent{Analytics: s.ConsentState, Ads: s.ConsentAds, Source: s.ConsentSource}
}

// Campaign returns what brought the visitor.
func (s Session) Campaign() facts.Campaign {
	return facts.Campaign{
		Source:  s.UTMSource,
		Medium:  s.UTMMedium,
		Name:    s.UTMCampaign,
		Term:    s.UTMTerm,
		Content: s.UTMContent,
		ID:      s.UTMID,
	}
}

// SessionsByID returns those of the sessions that the tenant has.
func (r Reader) SessionsByID(ctx context.Context, ids ...uuid.UUID) ([]Session, error) {
	return list[Session](ctx, r, "sessions", withIDs(ids))
}

// Sessions lists sessions by when they started.
func (r Reader) Sessions(ctx context.Context, filter Filter, request page.Request) ([]Session, error) {
	if filter.Credit != nil {
		return nil, errCreditOfVisits
	}
	filter, err := r.resolve(ctx, filter)
	if err != nil {
		return nil, err
	}
	onPage := request.Before(filter.Period.To).Of("started_at", "id")
	return list[Session](ctx, r, "sessions", filter.sessions, onPage)
}

// SessionsOf lists the sessions of each lead or person that touch the period.
func (r Reader) SessionsOf(
	ctx context.Context, by Owner, owners []uuid.UUID, period Period, request page.Request,
) (map[uuid.UUID][]Session, error) {
	onPage := request.Of("started_at", "id")
	ofOwner := func(q query) query {
		sessions := q.Model((*Session)(nil)).Apply(period.overlaps("started_at", "last_seen_at"), onPage)
		return by.browsing(sessions)
	}
	return listPerOwner[Session](ctx, r, "sessions", owners, ofOwner, onPage)
}

const selectPseudonyms = `
	SELECT s.id, jsonb_object_agg(tool, pseudonym) AS by_tool
	FROM sessions s
	JOIN pseudonyms USING (lead_id)
	WHERE s.id IN (?) AND s.consent_state = ?
	GROUP BY s.id`

// Pseudonyms returns, for each session with consent to analytics, its browser's pseudonyms by tool.
func (r Reader) Pseudonyms(ctx context.Context, sessions []uuid.UUID) (map[uuid.UUID]map[string]string, error) {
	var rows []struct {
		ID     uuid.UUID
		ByTool map[string]string
	}
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectPseudonyms, bun.List(sessions), facts.Granted).Scan(ctx, &rows)
	})
	if err != nil {
		return nil, fmt.Errorf("load pseudonyms: %w", err)
	}
	pseudonyms := make(map[uuid.UUID]map[string]string, len(rows))
	for _, row := range rows {
		pseudonyms[row.ID] = row.ByTool
	}
	return pseudonyms, nil
}
