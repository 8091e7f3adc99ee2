package links

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestALeadHasAnOwnerOnlyIfOnePersonHasUsedIt(t *testing.T) {
	t.Parallel()
	ana := facts.Binding{PersonID: uuid.New()}
	bia := facts.Binding{PersonID: uuid.New()}

	for _, test := range []struct {
		name      string
		link      facts.LeadLink
		wantState SharingState
		wantOwner uuid.UUID
	}{
		{"nobody", facts.LeadLink{}, Single, uuid.Nil},
		{"one person", facts.LeadLink{People: []facts.Binding{ana}}, Single, ana.PersonID},
		{"two people", facts.LeadLink{People: []facts.Binding{ana, bia}}, Shared, uuid.Nil},
		{"one person, marked shared", facts.LeadLink{People: []facts.Binding{ana}, Shared: true}, Shared, uuid.Nil},
	} {
		state, owner := ownerOf(test.link)
		require.Equal(t, test.wantState, state, test.name)
		require.Equal(t, uuid.NullUUID{UUID: test.wantOwner, Valid: test.wantOwner != uuid.Nil}, owner, test.name)
	}
}
