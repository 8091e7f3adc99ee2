package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

const mobile = "+5541987654321"

func TestAVerifiedPhoneJoinsUntilItsVerificationWearsOff(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	mother := cortex.Verified(sealing.VerifiedPossession, Form{"name": "Marta Lima", "phone": mobile})

	require.NotEqual(t,
		mother.PersonID,
		cortex.Submit(Form{"name": "Ana Lima", "phone": mobile}).PersonID,
		"her child is not her",
	)
	require.Equal(t, mother.PersonID, cortex.Submit(Form{"name": "Marta Souza Lima", "phone": mobile}).PersonID)
	require.Equal(t,
		mother.PersonID,
		cortex.Verified(sealing.VerifiedPossession, Form{"name": "Mãe", "phone": mobile}).PersonID,
	)

	cortex.SQL(facts.Identity, `UPDATE attributes SET bound_at = now() - interval '2 years'`)
	stranger := cortex.Verified(sealing.VerifiedPossession, Form{"name": "Rui Prado", "phone": mobile})
	require.NotEqual(t, mother.PersonID, stranger.PersonID)
	require.Equal(t,
		stranger.PersonID,
		cortex.Verified(sealing.VerifiedPossession, Form{"name": "Mãe", "phone": mobile}).PersonID,
		"a message like one of hers does not give her the number back",
	)
}

func TestARecycledNumberPassesToItsNewHolderAndKeepsItsHistory(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	old := cortex.Verified(sealing.VerifiedPossession, Form{"phone": mobile, "cpf": "529.982.247-25"})
	current := cortex.Verified(sealing.VerifiedPossession, Form{"phone": mobile, "cpf": "111.444.777-35"})
	require.NotEqual(t, old.PersonID, current.PersonID)
	reveal := func(person string) e2e.Response {
		return cortex.Admin.Query(`query($id: ID!) { p: revealPerson(ref: $id, purpose: SUPPORT) {
			contacts { value } attributes { kind acquisitionMode boundAt unboundAt }
		} }`, "id", person)
	}

	was, is := reveal(old.PersonID), reveal(current.PersonID)
	require.Empty(t, was.Strings("p.contacts"))
	require.Equal(t, []string{mobile}, is.Strings("p.contacts.#.value"))
	require.Equal(t, []string{"DECLARED", "VERIFIED_POSSESSION"}, was.Strings("p.attributes.#.acquisitionMode"))
	require.Equal(t, is.Get("p.attributes.1.boundAt").String(), was.Get("p.attributes.1.unboundAt").String())
	require.Equal(t, current.PersonID, cortex.Verified(sealing.VerifiedPossession, Form{"phone": mobile}).PersonID)
}

func TestAVerifiedModeIsBelievedOnlyUnderTheConnectorsKey(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	typed := cortex.Submit(Form{"name": "Bia Lima", "cpf": "529.982.247-25"})
	buyer := Form{"name": "Beatriz Lima", "cpf": "529.982.247-25"}

	otherKeys := keyring.Dir(t.TempDir())
	_, err := otherKeys.Generate()
	require.NoError(t, err)
	forger, err := otherKeys.Attester()
	require.NoError(t, err)
	sealer, err := cortex.Settings.KeysDir.Sealer()
	require.NoError(t, err)
	forged := facts.Contact{SubmissionID: uuid.New(), Channel: facts.Checkout}
	forged.Sealed, err = sealing.SealVerified(
		sealer,
		forger,
		cortex.ID,
		forged.SubmissionID,
		sealing.VerifiedTransaction,
		e2e.Personal(buyer),
	)
	require.NoError(t, err)
	cortex.Publish(facts.ContactsExchange, cortex.Tenant, facts.ContactReceived.With(forged))
	require.NotEqual(t, typed.PersonID, cortex.Processed(forged.SubmissionID.String()).PersonID)

	buyer["email"] = "bia@example.com"
	require.Equal(t,
		typed.PersonID,
		cortex.Verified(sealing.VerifiedTransaction, buyer).PersonID,
		"then it is the name that is wrong",
	)
}

func TestAnOrderEnrolsItsBuyerAndFollowsThemThroughAMergeAndBack(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana, buyer := cortex.Submit(Form{"name": "Ana Lima"}), cortex.Submit(Form{"name": "Anna Lima"})
	id := uuid.MustParse(buyer.PersonID)
	standing := func(person string) string {
		return cortex.Viewer.Query(`query($id: ID!) { person(id: $id) {
			status presences { service } externalRefs { system externalId } } }`, "id", person).
			Get("person.[status,presences.#.service,externalRefs.#.externalId]").
			Raw
	}
	const enrolled, identified = `["ENROLLED",["crm","order","tracking"],["H-1","77"]]`,
		`["IDENTIFIED",["tracking"],[]]`

	order := facts.OrderApproved.With(
		facts.Order{
			System:       "hotmart",
			Sale:         facts.Sale{OrderID: "H-1"},
			SubmissionID: uuid.MustParse(buyer.ID),
			At:           time.Now().Add(-time.Hour),
		},
	)
	cortex.Publish(facts.OrderExchange, cortex.Tenant, order, order)
	cortex.Publish(
		facts.CRMExchange,
		cortex.Tenant,
		facts.CardCreated.With(
			facts.Card{
				CardRef: facts.CardRef{System: "bitrix", Card: "anonymous"},
				LeadID:  uuid.MustParse(buyer.LeadID),
			},
		),
		facts.CardCreated.With(
			facts.Card{
				CardRef:  facts.CardRef{System: "bitrix", Card: "77"},
				LeadID:   uuid.MustParse(buyer.LeadID),
				PersonID: id,
			},
		),
	)
	teststack.Await(t, "the enrolment", func() bool { return standing(buyer.PersonID) == enrolled })

	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, ana.PersonID, buyer.PersonID))
	require.Equal(t, enrolled, standing(ana.PersonID))
	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "x")`, lastMerge(cortex, ana.PersonID)))
	require.Equal(t, []string{identified, enrolled}, []string{standing(ana.PersonID), standing(buyer.PersonID)})
}

func TestAnOrderThatOvertakesItsSubmissionStillEnrols(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	sealer, err := cortex.Settings.KeysDir.Sealer()
	require.NoError(t, err)
	contact := facts.Contact{SubmissionID: uuid.New(), Channel: facts.Checkout}
	contact.Sealed, err = sealing.Seal(sealer, cortex.ID, contact.SubmissionID, e2e.Personal(Form{"name": "Ana Lima"}))
	require.NoError(t, err)

	cortex.Publish(
		facts.OrderExchange,
		cortex.Tenant,
		facts.OrderApproved.With(facts.Order{Sale: facts.Sale{OrderID: "1"}, SubmissionID: contact.SubmissionID}),
	)
	teststack.Await(t, "the order", func() bool { return cortex.Count(facts.Identity, "presences") == 1 })
	cortex.Publish(facts.ContactsExchange, cortex.Tenant, facts.ContactReceived.With(contact))

	cortex.Processed(contact.SubmissionID.String())
	require.Equal(t, []string{"enrolled"}, cortex.SQL(facts.Identity, `SELECT status FROM people`))
}
