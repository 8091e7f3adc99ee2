// Package catalog holds the names that a tenant lets the edge store in clear: event types, acquisition parameters and
// business keys. Only an operator adds one, through [Add]; nothing is catalogued automatically.
package catalog

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// maxEntries is for each catalogue of a tenant. The edge keeps them all in memory.
const maxEntries = 1000

// Entry is one name in one catalogue.
type Entry struct {
	bun.BaseModel `bun:"catalog_entries"`
	versioned.Record

	Catalog facts.Catalog
	Key     string
	Label   string
}

// Fact implements [versioned.Entity].
func (e *Entry) Fact() broker.Fact {
	return facts.CatalogEntryConfig.At(e.Stamp(), facts.CatalogEntry{Catalog: e.Catalog, Key: e.Key, Label: e.Label})
}

// Add catalogues a name, under its key.
func Add(ctx context.Context, editor versioned.Editor, catalog facts.Catalog, name, label string) (*Entry, error) {
	key, err := parseKey(catalog, name)
	if err != nil {
		return nil, err
	}
	label, err = versioned.Name("the label", label)
	if err != nil {
		return nil, err
	}
	existing, err := Keys(ctx, editor.Tx, catalog)
	if err != nil {
		return nil, err
	}
	if len(existing) >= maxEntries {
		return nil, fault.LimitExceeded.Because("catalogue_full", "a catalogue has at most %d entries", maxEntries)
	}

	entry := &Entry{Catalog: catalog, Key: key, Label: label}
	err = editor.Create(ctx, entry)
	if postgres.Violates(err, "ux_catalog_entries__key") {
		return nil, fault.Conflict.Because("already_catalogued", "%q is already catalogued", entry.Key)
	}
	return entry, err
}

// Keys returns the tenant's own keys in a catalogue.
func Keys(ctx context.Context, tx *postgres.Tx, catalog facts.Catalog) ([]string, error) {
	var keys []string
	err := tx.NewSelect().Model((*Entry)(nil)).Column("key").Where("catalog = ?", catalog).Scan(ctx, &keys)
	if err != nil {
		return nil, fmt.Errorf("load the catalogue: %w", err)
	}
	return keys, nil
}

var (
	parameterName = regexp.MustCompile(`^[a-z0-9_.-]{1,60}$`)

	reserved = map[facts.Catalog][]string{
		facts.EventTypes:   {facts.StageChangeEvent, facts.ChannelContactEvent},
		facts.BusinessKeys: {string(formfields.Ignore), "form_fields", "source_ref", "cortex_ref"},
	}
)

// parseKey returns the key under which a name is catalogued. The value of a catalogued field or parameter is stored
// in clear, so a name that suggests personal or secret data is refused.
func parseKey(catalog facts.Catalog, name string) (string, error) {
	key := words.Key(name)
	// A parameter keeps the dots and dashes that it has in a URL.
	asInURL := strings.ToLower(strings.TrimSpace(name))
	if catalog == facts.AcquisitionParams && parameterName.MatchString(asInURL) {
		key = asInURL
	}

	hasValues := catalog != facts.EventTypes
	switch {
	case key == "":
		return "", fault.BadInput.Because("needs_letter_or_digit", "the key needs a letter or a digit")
	case slices.Contains(reserved[catalog], key):
		return "", fault.BadInput.Because("reserved_key", "%q is reserved", key)
	case hasValues && (pii.IsPersonalKey(name) || pii.IsSecretKey(name)):
		return "", fault.BadInput.Because("personal_key",
			"%q names personal or secret data, which is never stored in clear", key)
	}
	return key, nil
}
