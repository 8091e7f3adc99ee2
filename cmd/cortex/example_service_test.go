package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

// advisor is the example service, as a process of its own behind a proxy that notes the last token that it was sent.
type advisor struct {
	t         *testing.T
	binary    string
	listen    string
	variables []string
	process   *exec.Cmd

	url       string
	lastToken atomic.Value
}

func newAdvisor(t *testing.T, cortex *e2e.Cortex) *advisor {
	t.Helper()
	a := &advisor{
		t:      t,
		binary: filepath.Join(t.TempDir(), "advisor"),
		listen: fmt.Sprint("127.0.0.1:", e2e.FreePorts(t)),
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", a.binary, "cortex/examples/advisor")
	output, err := build.CombinedOutput()
	require.NoError(t, err, string(output))

	create := func(format string, args ...any) gjson.Result {
		return cortex.Admin.Query(`mutation { made: ` + fmt.Sprintf(format, args...) + ` }`).Get("made")
	}
	product := create(`createProduct(input: {name: "Direito"}) { id }`).Get("id").Str
	create(`createLot(input: {productId: %q, name: "Único", price: 1290.5, firstDay: "2020-01-01"}) { id }`, product)
	role := create(`createRole(name: "Advisor", permissions: ["leads.list.read", "commercial.prices.read"]) { id }`)
	account := create(`createServiceAccount(name: "Advisor", roleId: %q) { id secret }`, role.Get("id").Str)
	a.variables = []string{
		"ADVISOR_LISTEN=" + a.listen,
		"ADVISOR_GATEWAY=" + cortex.System.Gateway,
		"ADVISOR_TENANT_ID=" + cortex.ID.String(),
		"ADVISOR_CLIENT_ID=" + account.Get("id").Str,
		"ADVISOR_CLIENT_SECRET=" + account.Get("secret").Str,
		"ADVISOR_PRODUCT_ID=" + product,
	}

	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		a.lastToken.Store(strings.TrimPrefix(r.In.Header.Get("Authorization"), "Bearer "))
		r.SetURL(&url.URL{Scheme: "http", Host: a.listen})
	}})
	t.Cleanup(proxy.Close)
	t.Cleanup(a.stop)
	a.url = proxy.URL + "/graphql"
	return a
}

func (a *advisor) start(brokerURL string) {
	a.t.Helper()
	a.stop()
	a.process = exec.CommandContext(a.t.Context(), a.binary)
	a.process.Env = append([]string{"ADVISOR_AMQP_URL=" + brokerURL}, a.variables...)
	a.process.Stderr = a.t.Output()
	require.NoError(a.t, a.process.Start())
	teststack.Await(a.t, "the advisor to listen", func() bool {
		connection, err := new(net.Dialer).DialContext(a.t.Context(), "tcp", a.listen)
		return err == nil && connection.Close() == nil
	})
}

func (a *advisor) stop() {
	if a.process != nil {
		_ = a.process.Process.Kill() // The end of the test may have killed it already.
		_ = a.process.Wait()
		a.process = nil
	}
}

// keepAsking queries a gateway without a pause, until the function that it returns reports how that went.
func keepAsking(t *testing.T, client *e2e.Client) (stop func() (answered int, failures []string)) {
	t.Helper()
	var (
		isStopped atomic.Bool
		answered  int
		failures  []string
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; !isStopped.Load(); answered++ {
			answer := client.Try(`{ viewer { id } applicants(first: 1) { nodes { id } } }`)
			if answer.Status != http.StatusOK || len(answer.Codes()) > 0 {
				failures = append(failures, answer.Body)
			}
		}
	}()
	stop = func() (int, []string) {
		isStopped.Store(true)
		<-done
		return answered, failures
	}
	t.Cleanup(func() { stop() })
	return stop
}

func TestTheExampleServiceJoinsARunningSystemWithTwoGateways(t *testing.T) {
	cortex := e2e.StartOwn(t)
	setEnvironment(t, cortex.Settings)
	// The second gateway calls the same subgraphs as the first.
	second := cortex.Settings
	second.GatewayListen = fmt.Sprint("127.0.0.1:", e2e.FreePorts(t))
	process, err := app.Start(t.Context(), second, cortex.Log.Logger, app.Gateway)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, process.Stop()) })
	gateways := []*e2e.Client{cortex.Admin, cortex.Admin.At("http://" + second.GatewayListen + "/graphql")}

	service := newAdvisor(t, cortex)
	service.start("")
	stopAsking := keepAsking(t, gateways[1])
	added := gjson.Parse(must(t, "service", "add", "advisor", "--json", "--subgraph", service.url,
		"--subscribe", "tracking.submission.identified", "--subscribe", "identity.person.merged",
		"--publish", "service.presence.recorded", "--permission", "advisor.offers.read", "--holds-personal-data"))
	brokerURL := added.Get("amqp_url").Str
	for _, gateway := range gateways {
		teststack.Await(t, "the new graph", func() bool {
			return gateway.Query(`{ type: __type(name: "Offer") { name } }`).Get("type.name").Exists()
		})
	}
	answered, failures := stopAsking()
	require.Positive(t, answered)
	require.Empty(t, failures)

	// Her fact waits in the queue until the service has connected.
	browser := cortex.NewBrowser()
	browser.Visit("/")
	browser.Visit("/cursos/direito")
	ana := browser.Submit(e2e.Form{"name": "Ana Lima", "email": "ana@example.com"})
	service.start(brokerURL)
	const offerOf = `query($id: ID!) {
		person(id: $id) { displayName offer { pageViews total } presences { service } }
	}`

	t.Run("it consumes a fact, reads the graph, publishes a presence and adds a field", func(t *testing.T) {
		teststack.Await(t, "the presence", func() bool {
			return len(cortex.Admin.Query(offerOf, "id", ana.PersonID).Strings("person.presences.#.service")) == 2
		})
		for _, gateway := range gateways {
			require.JSONEq(t, `{
				"displayName": "Ana Lima",
				"offer": {"pageViews": 2, "total": "1290.50"},
				"presences": [{"service": "advisor"}, {"service": "tracking"}]
			}`, gateway.Query(offerOf, "id", ana.PersonID).Get("person").Raw)
		}
		require.Equal(t, []string{"FORBIDDEN"}, cortex.Viewer.Try(offerOf, "id", ana.PersonID).Codes())
		require.Equal(t, "null", cortex.Other.Admin.Query(offerOf, "id", ana.PersonID).Get("person").Raw)
	})

	t.Run("it cannot use its token on Cortex, read another queue or publish a merge", func(t *testing.T) {
		cortex.Admin.Query(offerOf, "id", ana.PersonID)
		token, _ := service.lastToken.Load().(string)
		require.NotEmpty(t, token)
		reveal := fmt.Sprintf(`{ revealPerson(ref: %q, purpose: CONTACT) { name } }`, ana.PersonID)
		for _, address := range []string{cortex.System.Subgraphs[facts.Identity], cortex.System.Gateway + "/graphql"} {
			answer := cortex.Bearer(token).At(address).Try(reveal)
			require.Equal(t, http.StatusUnauthorized, answer.Status)
			require.Contains(t, answer.Body, "made for an outside service")
		}

		_, _, err := teststack.Channel(t, brokerURL).Get(facts.SubmissionsQueue.Name, false)
		require.ErrorContains(t, err, "ACCESS_REFUSED")
		for _, exchange := range []string{facts.InstitutionalExchange.Name, added.Get("exchange").Str} {
			channel := teststack.Channel(t, brokerURL)
			closed := channel.NotifyClose(make(chan *amqp.Error, 1))
			require.NoError(t, channel.Publish(exchange, string(facts.MergeRequested), false, false, amqp.Publishing{}))
			require.Equal(t, amqp.AccessRefused, (<-closed).Code)
		}
	})

	t.Run("it obeys an erasure, and is on the receipt", func(t *testing.T) {
		require.Empty(t, cortex.Command(`erasePerson(id: %q, reason: "pedido")`, ana.PersonID))
		receipt := cortex.Admin.Query(`{ erasures { nodes { lines { service place rows } } } }`)
		require.JSONEq(t, `{"service": "advisor", "place": "offers", "rows": 1}`,
			receipt.Get(`erasures.nodes.0.lines.#(service=="advisor")`).Raw)
		require.Equal(t, "null", cortex.Admin.Query(offerOf, "id", ana.PersonID).Get("person.offer").Raw)
	})

	t.Run("while it is down, only its own field fails", func(t *testing.T) {
		service.stop()
		bruno := cortex.Submit(e2e.Form{"name": "Bruno Reis", "email": "bruno@example.com"})
		answer := cortex.Admin.Try(offerOf, "id", bruno.PersonID)
		require.Equal(t, []string{"UNAVAILABLE"}, answer.Codes())
		require.Equal(t, "Bruno Reis", gjson.Get(answer.Body, "data.person.displayName").Str)
	})
}
