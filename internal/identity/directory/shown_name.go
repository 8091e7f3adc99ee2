package directory

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/names"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// maxSocialNames bounds the work for a person with more social names than any real one has.
const maxSocialNames = 10

// isOwners is true of an attribute of the person that owner.id stands for. It spells out the function survivor, since a
// call for each person adds half to the time.
const isOwners = `person_id = (SELECT coalesce(alias_of, id) FROM people WHERE id = owner.id)`

// socialName is a social name as it is stored, with what its submission said besides.
type socialName struct {
	vault.Attribute

	// WithCivilName means that its submission had a civil name too, and that one of the two was a full name.
	WithCivilName bool
}

const withCivilNameColumn = `EXISTS (
	SELECT FROM attributes civil
	JOIN submissions s ON s.id = civil.submission_id
	WHERE s.id = attribute.submission_id AND s.has_full_name AND civil.kind = 'name' AND civil.is_claim
) AS with_civil_name`

// shownNames returns the name by which each of the people who has one is shown, exported and delivered. That is their
// earliest social name that replaces their other names, or else their earliest full name.
func (d Directory) shownNames(ctx context.Context, tx *postgres.Tx, people []uuid.UUID) (map[uuid.UUID]Value, error) {
	best, err := postgres.PerOwnerIn[vault.Attribute](ctx, tx, people, bestNameQuery(tx))
	if err != nil {
		return nil, fmt.Errorf("load names: %w", err)
	}
	socialQuery := tx.NewSelect().Model((*vault.Attribute)(nil)).
		ColumnExpr("?TableColumns").
		ColumnExpr(withCivilNameColumn).
		Where(isOwners+" AND kind = ? AND is_claim", pii.SocialName).
		Order("id").
		Limit(maxSocialNames)
	social, err := postgres.PerOwnerIn[socialName](ctx, tx, people, socialQuery)
	if err != nil {
		return nil, fmt.Errorf("load social names: %w", err)
	}

	shown := make(map[uuid.UUID]Value, len(best))
	for person, rows := range best {
		shown[person], err = d.chooseName(rows[0], social[person])
		if err != nil {
			return nil, err
		}
	}
	return shown, nil
}

// bestNameQuery selects the earliest full name of the person owner.id, or else the best that they have.
func bestNameQuery(tx *postgres.Tx) *bun.SelectQuery {
	return tx.NewSelect().Model((*vault.Attribute)(nil)).
		Where(isOwners+" AND removed_by IS NULL").
		Where("kind IN (?, ?)", pii.Name, pii.SocialName).
		OrderExpr("is_claim DESC, is_one_word, id").
		Limit(1)
}

// ownNames is [Directory.shownNames] as if nobody had been merged: each id has the best name among the submissions
// that were first given to it. A social name still stands for all, since the civil name is shown only in a reveal.
func (d Directory) ownNames(ctx context.Context, tx *postgres.Tx, people []uuid.UUID) (map[uuid.UUID]Value, error) {
	shown, err := d.shownNames(ctx, tx, people)
	if err != nil {
		return nil, err
	}
	ownQuery := bestNameQuery(tx).Where(`owner.id = (
		SELECT home_id FROM submissions WHERE (id, tenant_id) = (attribute.submission_id, attribute.tenant_id))`)
	best, err := postgres.PerOwnerIn[vault.Attribute](ctx, tx, people, ownQuery)
	if err != nil {
		return nil, fmt.Errorf("load the names that people had before a merge: %w", err)
	}

	own := make(map[uuid.UUID]Value, len(best))
	for person, rows := range best {
		if shown[person].Kind == pii.SocialName {
			own[person] = shown[person]
			continue
		}
		own[person], err = d.chooseName(rows[0], nil)
		if err != nil {
			return nil, err
		}
	}
	return own, nil
}

func (d Directory) chooseName(best vault.Attribute, social []socialName) (Value, error) {
	bestText, err := d.Vault.Read(best)
	if err != nil {
		return Value{}, err
	}
	for _, row := range social {
		text, err := d.Vault.Read(row.Attribute)
		if err != nil {
			return Value{}, err
		}
		if socialNameReplaces(text, bestText, row.WithCivilName) {
			return Value{Attribute: row.Attribute, Text: names.Clean(text)}, nil
		}
	}
	return Value{Attribute: best, Text: names.Clean(bestText)}, nil
}

// socialNameReplaces reports whether a social name is shown in place of the person's other name.
//
// One that conflicts with it can have reached the person only on firm evidence or an operator's word. One that merely
// resembles it, such as "Lima" for Ana Lima, joins on an e-mail alone, so it needs a civil name on its own form.
func socialNameReplaces(social, other pii.Text, withCivilName bool) bool {
	return withCivilName || names.Compare(social, other) == names.Conflict
}

// civilName returns the best of a person's names that is not their social name typed into the ordinary field.
func civilName(values []Value, social pii.Text) pii.Text {
	var best pii.Text
	for _, value := range values {
		if value.Kind != pii.Name || !value.IsClaim() {
			continue
		}
		if names.Compare(value.Text, social) == names.Conflict {
			return value.Text
		}
		if best == "" {
			best = value.Text
		}
	}
	return best
}
