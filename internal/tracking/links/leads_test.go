package links

import (
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/lists"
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

func TestABatchLeavesEachLeadInItsHighestVersion(t *testing.T) {
	t.Parallel()
	lead, erased := uuid.New(), uuid.New()
	stored := map[uuid.UUID]storedLead{lead: {ID: lead, IdentityVersion: 2}}

	for _, test := range []struct {
		name        string
		versions    []int64
		wantJournal []int64
	}{
		{"in order", []int64{3, 4}, []int64{3, 4}},
		{"out of order", []int64{4, 3}, []int64{4}},
		{"twice", []int64{3, 3}, []int64{3}},
		{"no newer than what is stored", []int64{1, 2}, []int64{}},
	} {
		changes := lists.Map(test.versions, func(version int64) change {
			return change{
				Links: facts.Links{Version: version, Leads: []facts.LeadLink{{LeadID: lead}, {LeadID: erased}}},
			}
		})
		states, journal := newerLeads(stored, changes)
		require.Equal(
			t,
			test.wantJournal,
			lists.Map(journal, func(e journalEntry) int64 { return e.Version }),
			test.name,
		)
		require.Equal(t, slices.Max(append(test.wantJournal, 0)), states[lead].Version, test.name)
		require.NotContains(t, states, erased, test.name)
	}
}
