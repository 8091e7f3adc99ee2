package polling_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/notices"
	"cortex/internal/connectors/polling"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/connectorspec"
)

const kind = "sample_crm"

func moved(reportID string) inbound.Notice {
	return inbound.Notice{Kind: inbound.CardMoved, Card: inbound.Card{ReportID: reportID, ID: "7", Stage: reportID}}
}

// sampleCRM gives its pages in turn, whatever it is asked, and notes each request.
type sampleCRM struct {
	mu    sync.Mutex
	pages []connector.Page
	// asked holds the token and the cursor of each poll.
	asked []string
}

func (c *sampleCRM) poll(ctx context.Context, account connector.Account, cursor string) (connector.Page, error) {
	token, err := account.State.Load(ctx, "token")
	if err != nil {
		return connector.Page{}, err
	}
	if err := account.State.Save(ctx, "token", "refreshed"); err != nil {
		return connector.Page{}, err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.asked = append(c.asked, token+"@"+cursor)
	if len(c.pages) == 0 {
		return connector.Page{}, errors.New("polled once too often")
	}
	page := c.pages[0]
	c.pages = c.pages[1:]
	return page, nil
}

// service is the connectors' database and keys, with one vendor.
type service struct {
	t      *testing.T
	url    string
	tenant uuid.UUID
	poller polling.Poller
}

func newService(t *testing.T, vendor connector.Vendor) service {
	t.Helper()
	url := teststack.Database(t, facts.Connectors)
	db, err := postgres.Open(t.Context(), url, facts.Connectors)
	require.NoError(t, err)
	t.Cleanup(db.Close)

	keys := keyring.Dir(t.TempDir())
	_, err = keys.Generate()
	require.NoError(t, err)
	opener, err := keys.SecretsOpener()
	require.NoError(t, err)
	sealer, err := keys.SecretsSealer()
	require.NoError(t, err)
	store, err := intake.NewStore(keys)
	require.NoError(t, err)
	store.DB = db

	return service{t: t, url: url, tenant: uuid.New(), poller: polling.Poller{
		Accounts: accounts.Store{DB: db, Vendors: connector.Table{vendor}, Opener: opener, Sealer: sealer},
		Recorder: notices.Recorder{Intake: store},
	}}
}

func (s service) connect(config facts.Connector) {
	s.t.Helper()
	row := &configcopy.Whole[facts.Connector]{
		Row:    configcopy.Row{ID: uuid.New(), TenantID: s.tenant, Version: 1, UpdatedAt: time.Now()},
		Kind:   facts.ConnectorConfig,
		Config: config,
	}
	require.NoError(s.t, s.poller.Accounts.DB.InTenant(s.t.Context(), s.tenant, func(tx *postgres.Tx) error {
		_, err := tx.NewInsert().Model(row).Exec(s.t.Context())
		return err
	}))
}

func (s service) start() {
	s.t.Helper()
	pool, err := postgres.OpenForJobs(s.t.Context(), s.url, facts.Connectors)
	require.NoError(s.t, err)
	s.t.Cleanup(pool.Close)
	runner := jobs.NewRunner()
	s.poller.Register(runner)
	stop, err := runner.Start(s.t.Context(), pool, slog.New(slog.DiscardHandler))
	require.NoError(s.t, err)
	s.t.Cleanup(stop)
}

func (s service) query(statement string) (column []string) {
	s.t.Helper()
	require.NoError(s.t, s.poller.Accounts.DB.InTenant(s.t.Context(), s.tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(statement).Scan(s.t.Context(), &column)
	}))
	return column
}

func TestAPollGoesOnFromItsLastCommittedPageAndStoresEachNoticeOnce(t *testing.T) {
	t.Parallel()
	strangersCard := inbound.Notice{
		Kind: inbound.CardCreated,
		Card: inbound.Card{ReportID: "x", ID: "8", Reference: uuid.New()},
	}
	// This one cannot be stored, because the vendor is no checkout.
	order := inbound.Notice{Kind: inbound.Refund, Sale: facts.Sale{OrderID: "1"}}
	crm := &sampleCRM{pages: []connector.Page{
		{Notices: []inbound.Notice{moved("a"), strangersCard, moved("b")}, Cursor: "1", HasMore: true},
		{Notices: []inbound.Notice{moved("c"), order}, Cursor: "2", HasMore: true},
		{Notices: []inbound.Notice{moved("c"), moved("d")}, Cursor: "2", HasMore: true},
		{Cursor: "2", HasMore: true},
	}}
	service := newService(t, connector.Vendor{Description: connectorspec.Description{Kind: kind}, Poll: crm.poll})
	service.connect(facts.Connector{Kind: kind, Enabled: true})
	service.connect(facts.Connector{Kind: kind, Enabled: false})
	service.connect(facts.Connector{Kind: "hotmart", Enabled: true})

	service.start()
	teststack.Await(t, "the poll to end", func() bool {
		return len(service.query(`SELECT id FROM river_job WHERE kind = 'poll' AND state = 'completed'`)) > 0
	})

	crm.mu.Lock()
	defer crm.mu.Unlock()
	require.Equal(t, []string{"@", "refreshed@1", "refreshed@1", "refreshed@2"}, crm.asked)
	require.Equal(
		t,
		[]string{"a", "b", "c", "d"},
		service.query(`SELECT data->>'stage' FROM capture_inbox ORDER BY id`),
	)
	require.Len(t, service.query(`SELECT DISTINCT args FROM river_job WHERE kind = 'poll'`), 1)
}
