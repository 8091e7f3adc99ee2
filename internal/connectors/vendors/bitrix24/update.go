package bitrix24

import (
	"cmp"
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
	mode := getMode()
	if err := portal.run(ctx, append(found.first(), mode)...); err != nil {
		return err
	}
	if err := cmp.Or(mode.err, found.firstRefusal(mode)); err != nil {
		return err
	}
	if err := portal.read(ctx, found.second()); err != nil {
		return err
	}
	items := slices.Concat(found.cards(), found.contacts())
	confirmed := len(items)
	hasPerson := update.Change == connector.Corrected || update.Change == connector.Merged
	if !hasPerson {
		items = append(items, found.unconfirmedContacts()...)
	}
	comments := lists.Map(items, item.listComments)
	if err := portal.read(ctx, comments...); err != nil {
		return err
	}

	links := lists.Map(found.cards(), func(card item) string {
		return cardURL(account.Settings, card.entity.card(card.id()))
	})
	var writes []*command
	for i, stored := range items {
		if hasPerson && stored.entity != deals {
			changes := personChanges(stored, update.Person, update.Guardian, update.Corrected)
			writes = append(writes, stored.change(changes))
		}
		text := updateComment(update, links)
		if i >= confirmed {
			text = unconfirmedNote(links) + text
		}
		writes = append(writes, stored.commentOnce(comments[i], update.Reference.String(), text))
	}
	portal.write(ctx, writes...)
	return firstError(writes...)
}
