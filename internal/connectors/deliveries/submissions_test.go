package deliveries

import (
	"context"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/notices"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
)

// newSender returns the sender of a CRM that answers every submission with the card 42.
func newSender(t *testing.T) crmSender {
	t.Helper()
	keys := keyring.Dir(t.TempDir())
	_, err := keys.Generate()
	require.NoError(t, err)
	store, err := intake.NewStore(keys)
	require.NoError(t, err)
	store.DB = teststack.Open(t, facts.Connectors)

	send := func(context.Context, connector.Account, connector.Submission) (*inbound.Card, error) {
		return &inbound.Card{System: "acme", ID: "42", Stage: "NEW"}, nil
	}
	crm := &connector.CRM{Send: connector.OneByOne(send)}
	account := &accounts.Account{ID: uuid.New(), Tenant: uuid.New(), Vendor: connector.Vendor{CRM: crm}}
	return crmSender{destination{account: account, db: store.DB, recorder: notices.Recorder{Intake: store}}, crm}
}

func TestACardThatACRMNamesInItsAnswerIsRecordedOnce(t *testing.T) {
	t.Parallel()
	sender := newSender(t)
	delivery := &Delivery{
		ID:           uuid.New(),
		TenantID:     sender.account.Tenant,
		ConnectorID:  sender.account.ID,
		SubmissionID: uuid.New(),
		LeadID:       uuid.New(),
		Kind:         Submission,
		Status:       Pending,
	}
	inTenant := func(fn func(*postgres.Tx) error) {
		require.NoError(t, sender.db.InTenant(t.Context(), delivery.TenantID, fn))
	}
	inTenant(func(tx *postgres.Tx) error {
		_, err := tx.NewInsert().Model(delivery).Exec(t.Context())
		require.NoError(t, err)
		return recordSenders(t.Context(), tx, []facts.Milestone{{
			SubmissionID: delivery.SubmissionID,
			Subject:      facts.Subject{PersonID: uuid.New(), LeadID: delivery.LeadID},
		}})
	})

	for range 2 {
		require.NoError(t, sender.submit(t.Context(), []connector.Submission{{Reference: delivery.ID}})[0])
	}
	require.NoError(t, sender.submit(t.Context(), []connector.Submission{{Reference: uuid.New(), IsTest: true}})[0])

	var recorded []string
	inTenant(func(tx *postgres.Tx) error {
		const query = `SELECT concat_ws(' ', type, data->>'card', data->>'lead_id') FROM capture_inbox`
		return tx.NewRaw(query).Scan(t.Context(), &recorded)
	})
	require.Equal(t, []string{"crm.card.created 42 " + delivery.LeadID.String()}, recorded)
}

func TestACardsNoticeWithNoReportIDIsRefused(t *testing.T) {
	t.Parallel()
	sender := newSender(t)
	move := inbound.Notice{Kind: inbound.CardMoved, Card: inbound.Card{ID: "42", Stage: "WON"}}

	require.ErrorContains(t, sender.recorder.Record(t.Context(), sender.account, move), "no ReportID")
}

func TestABatchNeverHasOnePersonTwice(t *testing.T) {
	t.Parallel()
	of := func(person, url string) connector.Submission {
		return connector.Submission{Pseudonym: person, URL: url}
	}

	rounds := splitByPerson([]connector.Submission{of("ana", "1"), of("ana", "2"), of("rui", "3"), of("ana", "4")})

	want := [][]connector.Submission{{of("ana", "1"), of("rui", "3")}, {of("ana", "2")}, {of("ana", "4")}}
	require.Equal(t, want, rounds)
}
