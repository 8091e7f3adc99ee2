package identify

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/erase"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/shared/sealing"
)

var (
	ana, bruno    = uuid.UUID{1}, uuid.UUID{2}
	laptop, phone = uuid.UUID{3}, uuid.UUID{4}
)

func TestAnErasedPersonsRepeatCountsUnlessAStoredOneIsAsClose(t *testing.T) {
	t.Parallel()
	var (
		none       matching.Repeat
		hisHere    = matching.Repeat{Person: bruno, SameBrowser: true}
		hisThere   = matching.Repeat{Person: bruno}
		erasedHere = erase.Form{LeadID: laptop, Fingerprint: []byte("a")}
	)
	for _, c := range []struct {
		name         string
		erased       erase.Form
		mode         sealing.Mode
		stored, want matching.Repeat
	}{
		{"other values", erase.Form{LeadID: laptop, Fingerprint: []byte("b")}, sealing.Declared, none, none},
		{
			"no stored repeat",
			erase.Form{LeadID: phone, Fingerprint: []byte("a")},
			sealing.Declared,
			none,
			matching.Repeat{Person: ana},
		},
		{"a closer one", erasedHere, sealing.Declared, hisThere, matching.Repeat{Person: ana, SameBrowser: true}},
		{"one as close", erasedHere, sealing.Declared, hisHere, hisHere},
		{"a message's lead is no browser", erasedHere, sealing.VerifiedPossession, hisThere, hisThere},
	} {
		incoming := &submission{
			Form: Form{Mode: c.mode},
			row:  &people.Submission{LeadID: laptop, Fingerprint: []byte("a")},
		}
		incoming.erasedSince = []erase.Erased{{PersonID: ana, Traits: erase.Traits{Forms: []erase.Form{c.erased}}}}
		require.Equal(t, c.want, closestRepeat(incoming, c.stored), c.name)
	}
}
