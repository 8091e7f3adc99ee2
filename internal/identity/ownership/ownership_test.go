package ownership_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/ownership"
)

var ana, bruno, caio = uuid.UUID{1}, uuid.UUID{2}, uuid.UUID{3}

type (
	claims = []ownership.Claim
	people = []uuid.UUID
)

// document returns a claim that was the nth to be stored.
func document(person uuid.UUID, number, country string, nth byte) ownership.Claim {
	return ownership.Claim{
		PersonID:         person,
		ValueHash:        []byte(number),
		Country:          country,
		IsDocument:       true,
		FirstAttributeID: uuid.UUID{nth},
	}
}

func day(n int) time.Time { return time.Date(2027, 3, n, 0, 0, 0, 0, time.UTC) }

func phone(person uuid.UUID, number string, lastUsed int) ownership.Claim {
	return ownership.Claim{PersonID: person, ValueHash: []byte(number), LastUsedAt: day(lastUsed)}
}

func TestADocumentBelongsToWhoeverGaveItFirst(t *testing.T) {
	t.Parallel()
	hers, his := document(ana, "1", "BR", 1), document(bruno, "1", "BR", 2)
	for _, c := range []struct {
		name     string
		claims   claims
		changed  people
		disputed claims
	}{
		{"one holder", claims{hers}, people{ana}, nil},
		{"a second person gives it", claims{his, hers}, people{bruno}, claims{his}},
		{"two are separated, and both have it", claims{his, hers}, people{ana, bruno}, claims{his}},
		{"an older claim returns after it has passed on", claims{hers, his}, people{ana}, claims{hers}},
		{"the same number from two countries", claims{hers, document(bruno, "1", "PT", 2)}, people{bruno}, nil},
		{"two documents", claims{hers, document(bruno, "2", "BR", 2)}, people{ana, bruno}, nil},
		{"a phone is no document", claims{phone(ana, "1", 1), phone(bruno, "1", 2)}, people{bruno}, nil},
	} {
		require.Equal(t, c.disputed, ownership.DisputedDocuments(c.claims, c.changed), c.name)
	}
}

func TestAPhoneBelongsToWhoeverUsedItLast(t *testing.T) {
	t.Parallel()
	first, second, third := phone(ana, "1", 1), phone(bruno, "1", 2), phone(caio, "1", 3)
	type ended = []ownership.EndedBinding
	for _, c := range []struct {
		name   string
		claims claims
		ended  ended
	}{
		{"one user", claims{first}, nil},
		{"it changes hands", claims{first, second}, ended{{Claim: first, EndedAt: day(2)}}},
		{
			"each binding ends with the next user's",
			claims{second, first, third},
			ended{{Claim: second, EndedAt: day(3)}, {Claim: first, EndedAt: day(2)}},
		},
		{"the newer person wins a tie", claims{first, phone(bruno, "1", 1)}, ended{{Claim: first, EndedAt: day(1)}}},
		{"two numbers", claims{first, phone(bruno, "2", 2)}, nil},
		{"a document is no phone", claims{document(ana, "1", "BR", 1), document(bruno, "1", "BR", 2)}, nil},
	} {
		require.Equal(t, c.ended, ownership.EndedBindings(c.claims), c.name)
	}
}
