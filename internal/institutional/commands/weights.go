package commands

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// ChangeWeights asks identity to change the matcher's settings, if they are still at the version that the author saw.
//
// Placeholders are values that the matcher ignores. Unless they are nil, they replace the tenant's list.
func (s Sender) ChangeWeights(
	ctx context.Context,
	author token.Caller,
	reason pii.Text,
	version int,
	weights map[string]float64,
	placeholders []string,
) (*Command, error) {
	names := slices.Collect(maps.Keys(weights))
	hasNUL := func(text string) bool { return strings.ContainsRune(text, 0) }
	if slices.ContainsFunc(names, hasNUL) || slices.ContainsFunc(placeholders, hasNUL) {
		return nil, fault.BadInput.Errorf("a name or placeholder has a character that is not text")
	}

	change := facts.WeightsChange{Version: version, Weights: weights}
	if placeholders != nil {
		// Whoever sees the list masked would replace it with its masks.
		if err := author.Require("leads.contacts.reveal"); err != nil {
			return nil, err
		}
		sealed, err := s.SealList(author.Tenant, placeholders...)
		if err != nil {
			return nil, err
		}
		change.Placeholders = sealed
	}
	return s.Send(ctx, author, reason, func(request facts.Request) broker.Fact {
		change.Request = request
		return facts.WeightsChangeRequested.With(change)
	})
}

// SealList seals to identity some texts of a command that may be somebody's real contact or document.
func (s Sender) SealList(tenant uuid.UUID, texts ...string) (*facts.SealedList, error) {
	fields := make([]pii.Field, len(texts))
	for i, text := range texts {
		fields[i].Value = pii.Text(text)
	}
	id := ids.New()
	sealed, err := sealing.Seal(s.Sealer, tenant, id, fields)
	if err != nil {
		return nil, fmt.Errorf("seal a command's texts: %w", err)
	}
	return &facts.SealedList{ID: id, Sealed: sealed}, nil
}
