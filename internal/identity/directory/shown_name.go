package directory

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// maxSocialNames bounds the work for a person with more social names than any real one has.
const maxSocialNames = 10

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
	bestQuery := tx.NewSelect().Model((*vault.Attribute)(nil)).
		Where("person_id = (SELECT survivor(owner.id)) AND removed_by IS NULL").
		Where("kind IN (?, ?)", pii.Name, pii.SocialName).
		OrderExpr("is_claim DESC, is_one_word, id").
		Limit(1)
	best, err := postgres.PerOwnerIn[vault.Attribute](ctx, tx, people, bestQuery)
	if err != nil {
		return nil, fmt.Errorf("load names: %w", err)
	}
	socialQuery := tx.NewSelect().Model((*vault.Attribute)(nil)).
		ColumnExpr("?TableColumns").
		ColumnExpr(withCivilNameColumn).
		Where("person_id = (SELECT survivor(owner.id)) AND kind = ? AND is_claim", pii.SocialName).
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
			return Value{Attribute: row.Attribute, Text: text}, nil
		}
	}
	return Value{Attribute: best, Text: bestText}, nil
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
