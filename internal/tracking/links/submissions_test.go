package links

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestABatchLeavesEachSubmissionWithThePersonOfItsHighestVersion(t *testing.T) {
	t.Parallel()
	form, ana, bia, caio := uuid.New(), uuid.New(), uuid.New(), uuid.New()
	give := func(person uuid.UUID, version int64) change {
		link := facts.SubmissionLink{SubmissionID: form, PersonID: person}
		return change{Links: facts.Links{Version: version, Submissions: []facts.SubmissionLink{link}}}
	}
	processed := map[uuid.UUID]storedSubmission{form: {PersonID: ana, IdentityVersion: 2, Processed: true}}
	waiting := map[uuid.UUID]storedSubmission{form: {PersonID: ana, IdentityVersion: 2}}

	for _, test := range []struct {
		name    string
		stored  map[uuid.UUID]storedSubmission
		changes []change
		// want is zero if the submission is not to be written.
		want uuid.UUID
	}{
		{"in order", processed, []change{give(bia, 3), give(caio, 4)}, caio},
		{"out of order", processed, []change{give(caio, 4), give(bia, 3)}, caio},
		{"no newer", processed, []change{give(bia, 2)}, uuid.Nil},
		{"no newer, but waited for", waiting, []change{give(bia, 1)}, ana},
		{"erased", nil, []change{give(bia, 3)}, uuid.Nil},
	} {
		require.Equal(t, test.want, newerSubmissions(test.stored, test.changes)[form].PersonID.UUID, test.name)
	}
}
