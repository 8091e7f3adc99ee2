package settings

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

const (
	maxPlaceholders      = 500
	maxPlaceholderLength = 255
)

// setPlaceholders encrypts and hashes a list. It skips blank entries, and refuses a list that passes a limit.
func setPlaceholders(s *people.Settings, keys vault.Vault, list []pii.Text) error {
	var texts []string
	s.PlaceholderHashes = [][]byte{}
	for _, value := range list {
		text := value.Expose()
		if strings.TrimSpace(text) == "" {
			continue
		}
		if len(texts) == maxPlaceholders || utf8.RuneCountInString(text) > maxPlaceholderLength {
			return people.Refuse("too_many_placeholders",
				"the list has at most %d placeholders, of %d characters each", maxPlaceholders, maxPlaceholderLength)
		}
		texts = append(texts, text)
		s.PlaceholderHashes = append(s.PlaceholderHashes, keys.Hashes(s.TenantID, value)...)
	}
	if len(texts) == 0 {
		return nil
	}

	encrypted, err := keys.Encrypt(s.TenantID, s.ID, pii.Text(strings.Join(texts, people.PlaceholderSeparator)))
	if err != nil {
		return err
	}
	s.PlaceholderCount = len(texts)
	s.PlaceholdersEncrypted = encrypted
	return nil
}

// applyPlaceholders applies a change of the list to the values that are already stored, and to the merge candidates
// that rest on them.
func applyPlaceholders(ctx context.Context, e *people.Editor, previous people.Settings) error {
	previousHashes := pgdialect.Array(previous.PlaceholderHashes)
	var changed []uuid.UUID
	err := e.NewRaw(`
		UPDATE attributes
		SET is_listed = NOT is_listed, updated_at = now()
		WHERE value_hash = ANY (?current::bytea[] || ?previous::bytea[])
			AND is_listed <> (value_hash = ANY (?current::bytea[]))
		RETURNING person_id`,
		postgres.Args{"current": pgdialect.Array(e.Settings.PlaceholderHashes), "previous": previousHashes},
	).Scan(ctx, &changed)
	if err != nil {
		return fmt.Errorf("mark the values that are placeholders: %w", err)
	}
	if len(changed) == 0 {
		return nil
	}

	// A document that has left the list counts again, and may contradict another that its person has given.
	_, err = e.ExecContext(ctx, `
		UPDATE attributes a
		SET is_disputed = true
		WHERE person_id = ANY (?people) AND value_hash = ANY (?previous::bytea[]) AND is_claim
			AND `+people.IsContradicted,
		postgres.Args{"people": postgres.IDs(changed), "previous": previousHashes})
	if err != nil {
		return fmt.Errorf("dispute former placeholders: %w", err)
	}
	if err := e.RefreshPeople(ctx, changed...); err != nil {
		return err
	}

	var inReview []uuid.UUID
	err = e.NewRaw(`SELECT DISTINCT person_a FROM merge_candidates WHERE status = 'pending' AND person_a = ANY (?)`,
		postgres.IDs(changed)).Scan(ctx, &inReview)
	if err != nil {
		return fmt.Errorf("find the changed people who are in review: %w", err)
	}
	return e.RefreshCandidates(ctx, inReview...)
}
