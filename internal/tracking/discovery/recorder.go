package discovery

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
	// resolution is how stale a last sighting may be. Without it, every request would write the same few rows.
	resolution = time.Minute
	// liveResolution is the same for the install check, which somebody may be watching.
	liveResolution = 2 * time.Second

	// maxPages is how many pages a sighting lists.
	maxPages      = 10
	maxPageLength = 500
	// maxRemembered bounds a recorder's memory of what it has written.
	maxRemembered = 20_000
)

// sightingKey is a sighting's primary key.
type sightingKey struct {
	tenant uuid.UUID
	kind   Kind
	owner  uuid.UUID
	name   string
}

// Recorder adds sightings to one writer's transactions, and skips those that would tell nothing new.
// It is for one goroutine.
//
// Add sightings, call [Recorder.Queue] once for each tenant, and then [Recorder.Committed] or [Recorder.RolledBack].
type Recorder struct {
	limits Limits

	// A sighting is pending until it is queued in a transaction, and written once that has committed.
	pending map[sightingKey]*Sighting
	queued  map[sightingKey]*Sighting
	written map[sightingKey]Sighting
}

// NewRecorder returns a recorder that remembers nothing yet.
func NewRecorder(limits Limits) *Recorder {
	return &Recorder{
		limits:  limits,
		pending: map[sightingKey]*Sighting{},
		queued:  map[sightingKey]*Sighting{},
		written: map[sightingKey]Sighting{},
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
func KeyContributor(keyHash []byte) uuid.UUID {
	var id uuid.UUID
	copy(id[:], keyHash)
	return id
}

// AddName records that a parameter or business key came with an event.
func (r *Recorder) AddName(from Sender, kind Kind, name string, at time.Time) {
	if kind == BusinessKey {
		from.Browser = uuid.Nil // The key is spelled from the catalogue, so it is nobody's text.
	}
	r.addUnlessKnown(sightingKey{tenant: from.Tenant, kind: kind, name: name}, from.Browser, at)
}

// AddKeyUse records that an ingest key was used, and on which page if that is known.
func (r *Recorder) AddKeyUse(from Sender, ingestKey uuid.UUID, at time.Time) {
	key := sightingKey{tenant: from.Tenant, kind: KeyPage, owner: ingestKey, name: Unnamed}
	r.addUnlessKnown(key, uuid.Nil, at)
	if from.Page != "" {
		key.name = words.Truncate(from.Page, maxPageLength)
		r.addUnlessKnown(key, from.Browser, at)
	}
}

// AddRefusedField records, for the discovery queue, that a property's form had a field which the edge did not keep.
func (r *Recorder) AddRefusedField(from Sender, property uuid.UUID, field formfields.Refusal, at time.Time) {
	key := sightingKey{tenant: from.Tenant, kind: RefusedField, owner: property, name: field.Key}
	sighting := r.add(key, from.Browser, at)
	sighting.Label = sanitizeName(field.Field)
	sighting.IsPersonal = sighting.IsPersonal || field.IsPersonal()
	sighting.addPage(from)
}

// AddCause records, for the install check, why the edge did not keep something that a property sent.
func (r *Recorder) AddCause(from Sender, property uuid.UUID, cause Cause, at time.Time) {
	key := sightingKey{tenant: from.Tenant, kind: Refusal, owner: property, name: cause.Code + " " + cause.Name}
	written, isWritten := r.written[key]
	isRecent := at.Sub(written.LastSeenAt) <= liveResolution
	if isWritten && isRecent && written.hasContributor(from.Browser) {
		return
	}
	sighting := r.add(key, from.Browser, at)
	sighting.FieldKey = cause.FieldKey
	sighting.addPage(from)
}

// addUnlessKnown skips a sighting whose time and browser the stored row already covers.
func (r *Recorder) addUnlessKnown(key sightingKey, browser uuid.UUID, at time.Time) {
	written, isWritten := r.written[key]
	coversTime := !at.Before(written.FirstSeenAt) && at.Sub(written.LastSeenAt) <= resolution
	if isWritten && coversTime && written.hasContributor(browser) {
		return
	}
	r.add(key, browser, at)
}

func (r *Recorder) add(key sightingKey, browser uuid.UUID, at time.Time) *Sighting {
	sighting := r.pending[key]
	if sighting == nil {
		sighting = &Sighting{
			Kind:         key.kind,
			OwnerID:      key.owner,
			Name:         key.name,
			Contributors: map[string]contributors.Set{},
		}
		r.pending[key] = sighting
	}
	sighting.extendTo(at)
	sighting.addContributor(ofName, browser)
	sighting.Times++
	return sighting
}

// Queue writes what was added since the last call, all of it about this tenant.
// It takes a lock that makes the caps exact, so it goes last in the batch.
func (r *Recorder) Queue(batch *pgx.Batch, tenant uuid.UUID) {
	if len(r.pending) == 0 {
		return
	}
	caps := map[Kind]int{
		Param:        r.limits.Params,
		RefusedField: r.limits.RefusedFields,
		Refusal:      r.limits.RefusedFields,
		KeyPage:      r.limits.KeyPages,
	}
	postgres.QueueLock(batch, tenant, lockName)
	batch.Queue(upsertSightings, slices.Collect(maps.Values(r.pending)), caps, maxPages)
	maps.Copy(r.queued, r.pending)
	clear(r.pending)
}

// Committed remembers the queued sightings as written.
func (r *Recorder) Committed() {
	if len(r.written) > maxRemembered {
		clear(r.written)
	}
	for key, sighting := range r.queued {
		written := r.written[key]
		written.extendTo(sighting.FirstSeenAt)
		written.extendTo(sighting.LastSeenAt)
		senders := written.Contributors[ofName].Union(sighting.Contributors[ofName])
		written.Contributors = map[string]contributors.Set{ofName: senders}
		r.written[key] = written
	}
	clear(r.queued)
	clear(r.pending)
}

// RolledBack drops the sightings of a transaction that failed.
func (r *Recorder) RolledBack() {
	clear(r.queued)
	clear(r.pending)
}

func (s *Sighting) extendTo(at time.Time) {
	if s.FirstSeenAt.IsZero() || at.Before(s.FirstSeenAt) {
		s.FirstSeenAt = at
	}
	if at.After(s.LastSeenAt) {
		s.LastSeenAt = at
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

// addContributor records who sent a text, which is a page or [ofName].
func (s *Sighting) addContributor(text string, browser uuid.UUID) {
	if browser != uuid.Nil {
		s.Contributors[text] = s.Contributors[text].With(browser)
	}
}

func (s *Sighting) hasContributor(browser uuid.UUID) bool {
	return s.Contributors[ofName].Covers(browser)
}
