package bitrix24

import (
	"context"
	"slices"

	"cortex/internal/connectors/connector"
	"cortex/internal/platform/lists"
)

// update comments on the person's cards and contacts, and brings their data up to date after a correction or a merge.
// It never deletes or merges an item, because the college's own work is on it.
func update(ctx context.Context, account connector.Account, update connector.Update) error {
	portal, err := openIdle(ctx, account)
	if err != nil {
		return err
	}
	found := search{person: update.Person, known: update.Known}
	if err := portal.read(ctx, found.first()...); err != nil {
		return err
	}
	if err := portal.read(ctx, found.second()); err != nil {
		return err
	}
	items := slices.Concat(found.cards(), found.contacts())
	comments := lists.Map(items, item.listComments)
	if err := portal.read(ctx, comments...); err != nil {
		return err
	}

	text := updateComment(update, lists.Map(found.cards(), func(card item) string {
		return cardURL(account.Settings, card.entity.card(card.id()))
	}))
	hasPerson := update.Change == connector.Corrected || update.Change == connector.Merged
	var writes []*command
	for i, stored := range items {
		if hasPerson && stored.entity != deals {
			changes := personChanges(stored, update.Person, update.Guardian, update.Corrected)
			writes = append(writes, stored.change(changes))
		}
		writes = append(writes, stored.commentOnce(comments[i], update.Reference.String(), text))
	}
	portal.write(ctx, writes...)
	return firstError(writes...)
}
