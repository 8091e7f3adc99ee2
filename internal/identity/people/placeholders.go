package people

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/vault"
	"cortex/internal/shared/pii"
)

const (
	maxPlaceholders      = 500
	maxPlaceholderLength = 255
)

// Placeholders decrypts the tenant's own list. An earlier version has none.
func (s Settings) Placeholders(keys vault.Vault) (list []pii.Text, err error) {
	if s.PlaceholdersEncrypted == nil {
		return nil, nil
	}
	encoded, err := keys.Decrypt(s.TenantID, s.ID, s.PlaceholdersEncrypted)
	if err != nil {
		return nil, err
	}
	for value := range strings.SplitSeq(encoded.Expose(), separator) {
		list = append(list, pii.Text(value))
	}
	return list, nil
}

// separator is in no placeholder: institutional refuses it.
const separator = "\x00"

func (s *Settings) setPlaceholders(keys vault.Vault, list []pii.Text) (err error) {
	var texts []string
	s.PlaceholderHashes = [][]byte{}
	for _, value := range list {
		switch text := value.Expose(); {
		case strings.TrimSpace(text) == "":
		case len(texts) == maxPlaceholders || utf8.RuneCountInString(text) > maxPlaceholderLength:
			return refuse(
				"too_many_placeholders",
				"the list has at most %d placeholders, of %d characters each",
				maxPlaceholders,
				maxPlaceholderLength,
			)
		default:
			texts, s.PlaceholderHashes = append(
				texts,
				text,
			), append(
				s.PlaceholderHashes,
				keys.Hashes(s.TenantID, value)...)
		}
	}
	if s.PlaceholderCount = len(texts); s.PlaceholderCount > 0 {
		s.PlaceholdersEncrypted, err = keys.Encrypt(s.TenantID, s.ID, pii.Text(strings.Join(texts, separator)))
	}
	return err
}

// relist applies a change of the list to the values already held, and to the doubts that rest on them.
func (l *Ledger) relist(ctx context.Context, before Settings) error {
	var changed, doubted []uuid.UUID
	err := l.NewRaw(`
		UPDATE attributes SET is_listed = NOT is_listed, updated_at = now()
		WHERE value_hash = ANY (?0::bytea[] || ?1::bytea[]) AND is_listed <> (value_hash = ANY (?0::bytea[])) RETURNING person_id`,
		pgdialect.Array(l.settings.PlaceholderHashes), pgdialect.Array(before.PlaceholderHashes)).Scan(ctx, &changed)
	if err != nil || len(changed) == 0 {
		return err
	}
	err = l.exec(
		ctx,
		`UPDATE attributes a SET is_disputed = true WHERE person_id IN (?) AND value_hash = ANY (?::bytea[]) AND is_claim AND `+contradicted,
		bun.List(changed),
		pgdialect.Array(before.PlaceholderHashes),
	)
	if err == nil {
		err = l.settle(ctx, changed...)
	}
	if err == nil {
		err = l.NewRaw(`SELECT DISTINCT person_a FROM merge_candidates WHERE status = ? AND person_a IN (?)`, Pending, bun.List(changed)).
			Scan(ctx, &doubted)
	}
	if err != nil {
		return err
	}
	return l.requeue(ctx, doubted...)
}

func (s Settings) lists(hash []byte) bool {
	return slices.ContainsFunc(s.PlaceholderHashes, func(listed []byte) bool { return bytes.Equal(listed, hash) })
}
