package commands

import (
	"context"
	"maps"
	"slices"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// ChangeWeights asks for the version of the matcher's settings after the one that the author saw. Placeholders
// that are not nil replace the tenant's list. They may be somebody's contacts, so they are sealed as the reason is.
func (d Desk) ChangeWeights(
	ctx context.Context,
	author token.Caller,
	reason pii.Text,
	version int,
	weights map[string]float64,
	placeholders []string,
) (_ *Command, err error) {
	if strings.ContainsRune(strings.Join(slices.AppendSeq(slices.Clone(placeholders), maps.Keys(weights)), ""), 0) {
		return nil, fault.BadInput.Errorf("a name or placeholder has a character that is not text")
	}
	var list *facts.SealedList
	if placeholders != nil {
		// Whoever sees the list masked would replace it with its masks.
		if err := author.Require("leads.contacts.reveal"); err != nil {
			return nil, err
		}
		fields := make([]pii.Field, len(placeholders))
		for i, text := range placeholders {
			fields[i].Value = pii.Text(text)
		}
		list = &facts.SealedList{ID: ids.New()}
		if list.Sealed, err = sealing.Seal(d.Sealer, author.Tenant, list.ID, fields); err != nil {
			return nil, err
		}
	}
	return d.Send(ctx, author, reason, func(r facts.Request) broker.Fact {
		return facts.WeightsChangeRequested.With(
			facts.WeightsChange{Request: r, Version: version, Weights: weights, Placeholders: list},
		)
	})
}
