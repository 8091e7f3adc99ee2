package sightings

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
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
	return &Recorder{limits: limits, pending: map[subject]*Sighting{}, queued: map[subject]*Sighting{}, written: map[subject]Sighting{}}
}

// Name notes that a parameter or business key came with an event.
func (r *Recorder) Name(tenant uuid.UUID, kind Kind, name string, at time.Time) {
	r.noteIfNews(subject{tenant: tenant, kind: kind, name: name}, at)
}

// KeyUse notes that a key was used, and on which page if that is known.
func (r *Recorder) KeyUse(tenant, key uuid.UUID, page string, at time.Time) {
	r.noteIfNews(subject{tenant, KeyPage, key, Unnamed}, at)
	r.noteIfNews(subject{tenant, KeyPage, key, words.Truncate(page, maxPageLength)}, at)
}

// Refusal notes that a property's form had a field with this key, which the edge did not keep.
func (r *Recorder) Refusal(tenant, property uuid.UUID, key, page string, at time.Time) {
	r.note(subject{tenant, RefusedField, property, key}, at).addPage(page)
}

// Cause notes, for the install check, why the edge did not keep something that a property sent.
func (r *Recorder) Cause(tenant, property uuid.UUID, cause Cause, page string, at time.Time) {
	s := subject{tenant, Refusal, property, cause.Code + " " + cause.Name}
	if known, ok := r.written[s]; !ok || at.Sub(known.LastSeenAt) > liveResolution {
		r.note(s, at).addPage(page)
	}
}

func (s *Sighting) addPage(page string) {
	if page = words.Truncate(page, maxPageLength); page != "" && !slices.Contains(s.Pages, page) {
		s.Pages = append(s.Pages, page)
	}
}

func (r *Recorder) noteIfNews(s subject, at time.Time) {
	if known, ok := r.written[s]; !ok || at.Before(known.FirstSeenAt) || at.Sub(known.LastSeenAt) > resolution {
		r.note(s, at)
	}
}

func (r *Recorder) note(s subject, at time.Time) *Sighting {
	noted := r.pending[s]
	if noted == nil {
		noted = &Sighting{Kind: s.kind, OwnerID: s.owner, Name: s.name, FirstSeenAt: at, LastSeenAt: at}
		r.pending[s] = noted
	}
	noted.cover(at)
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
	batch.Queue(upsert, slices.Collect(maps.Values(r.pending)),
		map[Kind]int{Param: r.limits.Params, RefusedField: r.limits.RefusedFields, Refusal: r.limits.RefusedFields, KeyPage: r.limits.KeyPages}, maxPages)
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
		FROM jsonb_to_recordset($1) AS n (kind text, owner_id uuid, name text, first_seen_at timestamptz, last_seen_at timestamptz, times bigint, pages text[])
	), room AS (
		SELECT kind, coalesce(($2::jsonb->>kind)::int, 0) - (SELECT count(*) FROM sightings s WHERE s.kind = n.kind AND s.name <> '') AS places
		FROM noted n WHERE NOT has_place GROUP BY kind
	), placed AS (
		SELECT n.*, has_place OR row_number() OVER (PARTITION BY kind, has_place ORDER BY name) <= places AS fits
		FROM noted n LEFT JOIN room USING (kind)
	), merged AS (
		SELECT kind, owner_id, name, first_seen_at, last_seen_at, times, coalesce(pages[:$3], '{}') FROM placed WHERE fits AND name <> ''
		UNION ALL
		SELECT kind, owner_id, '', min(first_seen_at), max(last_seen_at), sum(times), '{}' FROM placed WHERE NOT fits OR name = '' GROUP BY kind, owner_id
	)
	INSERT INTO sightings AS s (tenant_id, kind, owner_id, name, first_seen_at, last_seen_at, times, pages)
	SELECT current_tenant(), * FROM merged
	ON CONFLICT (tenant_id, kind, owner_id, name) DO UPDATE SET
		first_seen_at = least(s.first_seen_at, excluded.first_seen_at),
		last_seen_at  = greatest(s.last_seen_at, excluded.last_seen_at),
		times         = s.times + excluded.times,
		pages         = ARRAY(SELECT DISTINCT unnest(s.pages || excluded.pages) ORDER BY 1 LIMIT $3)`
