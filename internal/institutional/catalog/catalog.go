// Package catalog holds each tenant's own vocabulary for capture: event types,
// acquisition parameters and business keys. Only a person ever adds to it.
package catalog

import (
	"context"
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

// Entry is one word of one catalogue.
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
func Add(
	ctx context.Context,
	editor versioned.Editor,
	catalog facts.Catalog,
	name, label string,
) (entry *Entry, err error) {
	entry = &Entry{Catalog: catalog}
	if entry.Key, err = keyOf(catalog, name); err != nil {
		return nil, err
	}
	if entry.Label, err = versioned.Name("the label", label); err != nil {
		return nil, err
	}
	keys, err := Keys(ctx, editor.Tx, catalog)
	if err != nil {
		return nil, err
	}
	if len(keys) >= maxEntries {
		return nil, fault.LimitExceeded.Because("catalogue_full", "a catalogue has at most %d entries", maxEntries)
	}
	err = editor.Create(ctx, entry)
	if postgres.Violates(err, "ux_catalog_entries__key") {
		return nil, fault.Conflict.Because("already_catalogued", "%q is already catalogued", entry.Key)
	}
	return entry, err
}

// Keys returns the tenant's own keys in a catalogue.
func Keys(ctx context.Context, tx *postgres.Tx, catalog facts.Catalog) (keys []string, err error) {
	err = tx.NewSelect().Model((*Entry)(nil)).Column("key").Where("catalog = ?", catalog).Scan(ctx, &keys)
	return keys, err
}

var (
	parameterName = regexp.MustCompile(`^[a-z0-9_.-]{1,60}$`)

	reserved = map[facts.Catalog][]string{
		facts.EventTypes:   {facts.StageChangeEvent, facts.ChannelContactEvent},
		facts.BusinessKeys: {string(formfields.Ignore), "form_fields", "source_ref", "cortex_ref"},
	}
)

// keyOf is the door that keeps personal data out of the clear: the value of a
// catalogued field or parameter is stored as it is, so a name that suggests
// personal data is refused.
func keyOf(catalog facts.Catalog, name string) (string, error) {
	key := words.Key(name)
	if asInURL := strings.ToLower(
		strings.TrimSpace(name),
	); catalog == facts.AcquisitionParams &&
		parameterName.MatchString(asInURL) {
		key = asInURL
	}
	switch {
	case key == "":
		return "", fault.BadInput.Because("needs_letter_or_digit", "the key needs a letter or a digit")
	case slices.Contains(reserved[catalog], key):
		return "", fault.BadInput.Because("reserved_key", "%q is reserved", key)
	case catalog != facts.EventTypes && (pii.IsPersonalKey(name) || pii.IsSecretKey(name)):
		return "", fault.BadInput.Because(
			"personal_key",
			"%q names personal or secret data, which is never stored in clear",
			key,
		)
	}
	return key, nil
}
