package config

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/formfields"
)

const (
	// cacheLifetime is how long a change that another replica consumed can go unnoticed here.
	cacheLifetime = 2 * time.Second
	loadTimeout   = 5 * time.Second
)

var errUnknownKey = fault.Unauthenticated.Errorf("no property has this key")

// Source is all that a key says about a request. The tenant and the property
// come from here, never from the client. It is shared: do not change it.
type Source struct {
	Tenant     uuid.UUID
	PropertyID uuid.UUID
	KeyID      uuid.UUID
	Origins    []string
	Tools      []string
	EventTypes map[string]bool
	Fields     formfields.Rules
	// TrustsPurchases says whether a purchase that a page reports counts as one.
	TrustsPurchases bool
	// BrowserParts are the parts of consent whose details of a browser some connector needs.
	BrowserParts []facts.ConsentPart

	kind       facts.KeyKind
	validUntil time.Time
}

// Sources finds the [Source] of a key.
type Sources struct {
	db   *postgres.DB
	keys keyList
	// cache maps a key to its *cachedSource. It holds only keys that exist, so the internet cannot grow it.
	cache   sync.Map
	loading singleflight.Group
	// changes counts the facts applied here, so that what was loaded before one is not used after it.
	changes atomic.Int64
}

type cachedSource struct {
	source   *Source
	loadedAt time.Time
	changes  int64
	// reloading is set while a request loads its replacement.
	reloading atomic.Bool
}

// NewSources reads the copy in db. Every request of the edge may wait for that, so nothing else should use db.
func NewSources(db *postgres.DB) *Sources { return &Sources{db: db, keys: keyList{db: db}} }

// Find refuses a key that is unknown or of another kind.
func (s *Sources) Find(ctx context.Context, kind facts.KeyKind, key string) (*Source, error) {
	source, err := s.find(ctx, key)
	if err != nil {
		return nil, err
	}
	if source.kind != kind {
		return nil, errUnknownKey
	}
	return source, nil
}

func (s *Sources) find(ctx context.Context, key string) (*Source, error) {
	found, _ := s.cache.Load(key)
	cached, isCached := found.(*cachedSource)
	if !isCached {
		return s.findUncached(ctx, key)
	}

	age := time.Since(cached.loadedAt)
	isUnchanged := cached.changes == s.changes.Load()
	if isUnchanged && age <= cacheLifetime {
		return cached.source, nil
	}
	// One request reloads a busy key and the others go on, or a flood's bodies would pile up behind it.
	isReloader := cached.reloading.CompareAndSwap(false, true)
	if isReloader {
		defer cached.reloading.Store(false)
	} else if isUnchanged && age <= cacheLifetime+loadTimeout {
		return cached.source, nil
	}

	source, err := s.loadOnce(ctx, key)
	switch fault.KindOf(err) {
	case fault.Unavailable:
		// A slow read must not cost a form. If the database is really away, the form's commit will say so.
		return cached.source, nil
	case fault.Unauthenticated:
		s.cache.Delete(key)
		return nil, err
	default:
		return source, err
	}
}

// findUncached asks the list of keys first, so that an unknown key costs no query of its own.
func (s *Sources) findUncached(ctx context.Context, key string) (*Source, error) {
	exists, err := s.keys.has(ctx, key)
	if err != nil {
		return nil, err
	}
	if !exists {
		return nil, errUnknownKey
	}
	return s.loadOnce(ctx, key)
}

// loadOnce shares one load among the requests that need it at the same time.
func (s *Sources) loadOnce(ctx context.Context, key string) (*Source, error) {
	loaded, err, _ := s.loading.Do(key, func() (any, error) { return s.load(ctx, key) })
	source, _ := loaded.(*Source)
	return source, err
}

// Retired refuses a key that is past its end.
func (s *Source) Retired() error {
	if !s.validUntil.IsZero() && time.Now().After(s.validUntil) {
		return fault.Unauthenticated.Errorf("this key was retired at %s", s.validUntil.Format(time.RFC3339))
	}
	return nil
}

func (s *Sources) load(ctx context.Context, key string) (*Source, error) {
	// Other requests wait for this load, so it outlives the one that began it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
	defer cancel()

	changes := s.changes.Load()
	var row ingestKey
	err := s.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&row).Where("hash = ?", ids.HashSecret(key)).Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errUnknownKey
	}
	if err != nil {
		return nil, fmt.Errorf("load the key: %w", err)
	}

	source := &Source{
		Tenant:     row.TenantID,
		PropertyID: row.PropertyID,
		KeyID:      row.ID,
		kind:       row.Kind,
		validUntil: row.ValidUntil,
	}
	err = s.db.InTenant(ctx, row.TenantID, func(tx *postgres.Tx) error { return source.readRules(ctx, tx) })
	if err != nil {
		return nil, err
	}
	s.cache.Store(key, &cachedSource{source: source, loadedAt: time.Now(), changes: changes})
	return source, nil
}

// readRules fills in what the key's property and its tenant's catalogues allow.
func (s *Source) readRules(ctx context.Context, tx *postgres.Tx) error {
	var site property
	err := tx.NewSelect().Model(&site).Where("id = ?", s.PropertyID).WhereAllWithDeleted().Scan(ctx)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return fault.Unavailable.Errorf("this key's property has not reached the edge yet")
	case err != nil:
		return fmt.Errorf("load the property: %w", err)
	case !site.DeletedAt.IsZero():
		return errUnknownKey
	}
	connectors, err := configcopy.Configs(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return fmt.Errorf("load the connectors: %w", err)
	}
	eventTypes, err := Accepted(ctx, tx, facts.EventTypes)
	if err != nil {
		return err
	}
	businessKeys, err := Accepted(ctx, tx, facts.BusinessKeys)
	if err != nil {
		return err
	}

	s.Origins = site.Origins
	s.Tools = site.Tools
	s.EventTypes = eventTypes
	s.Fields = formfields.Rules{Map: site.FieldMap, BusinessKeys: businessKeys}.Indexed()
	s.TrustsPurchases = trustsPurchases(site.BrowserPurchase, connectors)
	for _, connector := range connectors {
		if part := browserdetails.NeededBy(connector.Kind); part != "" && connector.Enabled {
			s.BrowserParts = append(s.BrowserParts, part)
		}
	}
	return nil
}

// trustsPurchases reports whether a page's purchases count. Under the automatic policy they count only while no
// checkout is connected, since that reports the same sales and cannot be forged.
func trustsPurchases(policy facts.PurchasePolicy, connectors []facts.Connector) bool {
	if policy != facts.PurchaseAuto {
		return policy == facts.PurchaseOn
	}
	isLiveCheckout := func(c facts.Connector) bool { return c.Enabled && c.Kind.IsCheckout() }
	return !slices.ContainsFunc(connectors, isLiveCheckout)
}
