package sightings

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/contributors"
)

const (
	lockName = "sightings"

	// resolution is how stale a last sighting may be. Without it, every request would write the same few rows.
	resolution = time.Minute
	// liveResolution is the same for a refusal, which somebody may be watching for.
	liveResolution = 2 * time.Second

	maxPages      = 10
	maxPageLength = 500
	maxRemembered = 20_000
)

type subject struct {
	tenant uuid.UUID
	kind   Kind
	owner  uuid.UUID
	name   string
}

// Recorder adds sightings to one writer's transactions. It is for one goroutine.
type Recorder struct {
	limits  Limits
	pending map[subject]*Sighting
	queued  map[subject]*Sighting
	written map[subject]Sighting
}

// NewRecorder returns a recorder that remembers nothing yet.
func NewRecorder(limits Limits) *Recorder {
	return &Recorder{
		limits:  limits,
		pending: map[subject]*Sighting{},
		queued:  map[subject]*Sighting{},
		written: map[subject]Sighting{},
	}
}

// Sender is who showed a name, and where.
type Sender struct {
	Tenant uuid.UUID
	// Browser is its lead, a [KeyContributor] if the request stored no event, or zero if it is unknown.
	Browser uuid.UUID
	// Page is empty if it is unknown.
	Page string
}

// KeyContributor stands for a browser by its visitor key, until it is known by a lead.
func KeyContributor(keyHash []byte) (id uuid.UUID) {
	copy(id[:], keyHash)
	return id
}

// Name notes that a parameter or business key came with an event.
func (r *Recorder) Name(from Sender, kind Kind, name string, at time.Time) {
	if kind == BusinessKey { // it is spelled from the catalogue, so it is nobody's text
		from.Browser = uuid.Nil
	}
	r.noteIfNews(subject{tenant: from.Tenant, kind: kind, name: name}, from.Browser, at)
}

// KeyUse notes that a key was used, and on which page if that is known.
func (r *Recorder) KeyUse(from Sender, key uuid.UUID, at time.Time) {
	r.noteIfNews(subject{from.Tenant, KeyPage, key, Unnamed}, uuid.Nil, at)
	if from.Page != "" {
		r.noteIfNews(subject{from.Tenant, KeyPage, key, words.Truncate(from.Page, maxPageLength)}, from.Browser, at)
	}
}

// Refusal notes that a property's form had a field which the edge did not keep.
func (r *Recorder) Refusal(from Sender, property uuid.UUID, field formfields.Refusal, at time.Time) {
	noted := r.note(subject{from.Tenant, RefusedField, property, field.Key}, from.Browser, at)
	noted.Label = showable(field.Field)
	noted.IsPersonal = noted.IsPersonal || field.IsPersonal()
	noted.addPage(from)
}

// Cause notes, for the install check, why the edge did not keep something that a property sent.
func (r *Recorder) Cause(from Sender, property uuid.UUID, cause Cause, at time.Time) {
	s := subject{from.Tenant, Refusal, property, cause.Code + " " + cause.Name}
	known, ok := r.written[s]
	if !ok || at.Sub(known.LastSeenAt) > liveResolution || r.isNewContributor(s, from.Browser) {
		noted := r.note(s, from.Browser, at)
		noted.FieldKey = cause.FieldKey
		noted.addPage(from)
	}
}

func (s *Sighting) addPage(from Sender) {
	page := words.Truncate(from.Page, maxPageLength)
	if page == "" {
		return
	}
	if !slices.Contains(s.Pages, page) {
		s.Pages = append(s.Pages, page)
	}
	s.addContributor(page, from.Browser)
}

func (s *Sighting) addContributor(of string, browser uuid.UUID) {
	if browser != uuid.Nil {
		s.Contributors[of] = s.Contributors[of].With(browser)
	}
}

func (r *Recorder) isNewContributor(s subject, browser uuid.UUID) bool {
	return !r.written[s].Contributors[ofName].Covers(browser)
}

func (r *Recorder) noteIfNews(s subject, browser uuid.UUID, at time.Time) {
	known, ok := r.written[s]
	if !ok || at.Before(known.FirstSeenAt) || at.Sub(known.LastSeenAt) > resolution || r.isNewContributor(s, browser) {
		r.note(s, browser, at)
	}
}

func (r *Recorder) note(s subject, browser uuid.UUID, at time.Time) *Sighting {
	noted := r.pending[s]
	if noted == nil {
		noted = &Sighting{
			Kind: s.kind, OwnerID: s.owner, Name: s.name, FirstSeenAt: at, LastSeenAt: at,
			Contributors: map[string]contributors.Set{},
		}
		r.pending[s] = noted
	}
	noted.cover(at)
	noted.addContributor(ofName, browser)
	noted.Times++
	return noted
}

func (s *Sighting) cover(at time.Time) {
	if s.FirstSeenAt.IsZero() || at.Before(s.FirstSeenAt) {
		s.FirstSeenAt = at
	}
	if at.After(s.LastSeenAt) {
		s.LastSeenAt = at
	}
}

// Queue writes what was noted since the last call, all of it about this tenant.
// It takes a lock that makes the caps exact, so it goes last in the batch.
func (r *Recorder) Queue(batch *pgx.Batch, tenant uuid.UUID) {
	if len(r.pending) == 0 {
		return
	}
	postgres.QueueLock(batch, tenant, lockName)
	batch.Queue(
		upsert,
		slices.Collect(maps.Values(r.pending)),
		map[Kind]int{
			Param:        r.limits.Params,
			RefusedField: r.limits.RefusedFields,
			Refusal:      r.limits.RefusedFields,
			KeyPage:      r.limits.KeyPages,
		},
		maxPages,
	)
	maps.Copy(r.queued, r.pending)
	clear(r.pending)
}

// End says what became of the transaction.
func (r *Recorder) End(committed bool) {
	if len(r.written) > maxRemembered {
		clear(r.written)
	}
	for s, noted := range r.queued {
		if known := r.written[s]; committed {
			known.cover(noted.FirstSeenAt)
			known.cover(noted.LastSeenAt)
			senders := known.Contributors[ofName].Union(noted.Contributors[ofName])
			known.Contributors = map[string]contributors.Set{ofName: senders}
			r.written[s] = known
		}
	}
	clear(r.queued)
	clear(r.pending)
}

const upsert = `
	WITH noted AS (
		SELECT n.*, n.name = ''
			OR EXISTS (SELECT FROM sightings s WHERE (s.kind, s.owner_id, s.name) = (n.kind, n.owner_id, n.name))
			OR EXISTS (SELECT FROM catalog_entries c WHERE (c.catalog, c.key) = (n.kind, n.name) AND c.deleted_at IS NULL) AS has_place
		FROM jsonb_to_recordset($1) AS n (
			kind text, owner_id uuid, name text, first_seen_at timestamptz, last_seen_at timestamptz, times bigint,
			pages text[], contributors jsonb, label text, is_personal boolean, field_key text)
	), room AS (
		SELECT kind, coalesce(($2::jsonb->>kind)::int, 0) - (SELECT count(*) FROM sightings s WHERE s.kind = n.kind AND s.name <> '') AS places
		FROM noted n WHERE NOT has_place GROUP BY kind
	), placed AS (
		SELECT n.*, has_place OR row_number() OVER (PARTITION BY kind, has_place ORDER BY name) <= places AS fits
		FROM noted n LEFT JOIN room USING (kind)
	), merged AS (
		SELECT kind, owner_id, name, first_seen_at, last_seen_at, times, coalesce(pages[:$3], '{}'),
			merge_contributors('{}', contributors, pages[:$3]), label, is_personal, field_key
		FROM placed WHERE fits AND name <> ''
		UNION ALL
		SELECT kind, owner_id, '', min(first_seen_at), max(last_seen_at), sum(times), '{}', '{}', '', false, ''
		FROM placed WHERE NOT fits OR name = '' GROUP BY kind, owner_id
	)
	INSERT INTO sightings AS s (tenant_id, kind, owner_id, name, first_seen_at, last_seen_at, times, pages, contributors,
		label, is_personal, field_key)
	SELECT current_tenant(), * FROM merged
	ON CONFLICT (tenant_id, kind, owner_id, name) DO UPDATE SET
		first_seen_at = least(s.first_seen_at, excluded.first_seen_at),
		last_seen_at  = greatest(s.last_seen_at, excluded.last_seen_at),
		times         = s.times + excluded.times,
		label         = excluded.label,
		is_personal   = s.is_personal OR excluded.is_personal,
		field_key     = excluded.field_key,
		(pages, contributors) = (
			SELECT pages, merge_contributors(s.contributors, excluded.contributors, pages)
			FROM (SELECT ARRAY(SELECT DISTINCT unnest(s.pages || excluded.pages) ORDER BY 1 LIMIT $3)) AS kept (pages))`
