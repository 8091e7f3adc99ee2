package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/platform/token"
	"cortex/tests/bench/rig"
)

const gatewayConnections = 8

// gateway compares the CPU time of two gateways, each a process of its own, over the same subgraphs.
func (b *bench) gateway(ctx context.Context) ([]row, error) {
	var ours, theirs float64
	err := b.withLeads(ctx, b.leads/10, func(s *system) error {
		spare, err := rig.Options(ctx, "")
		if err != nil {
			return err
		}
		settings := s.settings
		settings.GatewayListen = spare.Settings.GatewayListen
		cortex, err := b.serve(ctx, todaysProgram, settings, app.Gateway)
		if err != nil {
			return err
		}
		defer cortex.stop()

		subgraphs, err := json.Marshal(s.Subgraphs)
		if err != nil {
			return err
		}
		address := fmt.Sprint("127.0.0.1:", spare.Port+1)
		apollo, err := b.start(
			ctx,
			address,
			[]string{"NODE_ENV=production"},
			"node",
			"tests/bench/speed/apollo/gateway.js",
			fmt.Sprint(spare.Port+1),
			string(subgraphs),
		)
		if err != nil {
			return err
		}
		defer apollo.stop()

		list := &listing{system: s}
		sides := []side{b.asking(ctx, list, cortex, settings.GatewayListen), b.asking(ctx, list, apollo, address)}
		for _, warmUp := range sides { // Node compiles what is hot
			if _, err := warmUp(); err != nil {
				return err
			}
		}
		ours, theirs, err = b.compare(sides[0], sides[1])
		return err
	})
	return []row{{
		what:     "Listing 50 leads through the gateway",
		measured: text("%.0f µs of CPU", ours),
		beside:   text("%.0f, with `@apollo/gateway`", theirs),
		ratio:    ours / theirs,
		target:   "At most 0.45×, the same JSON",
		holds:    ours/theirs <= 0.45,
	}}, err
}

// asking measures a gateway's microseconds of CPU for each request.
func (b *bench) asking(ctx context.Context, list *listing, gateway *process, address string) side {
	return func() (float64, error) {
		bearer, err := list.token(ctx, list.tenant)
		if err != nil {
			return 0, err
		}
		before, err := gateway.usage()
		if err != nil {
			return 0, err
		}
		answers, _, err := load{
			address,
			gatewayConnections,
			"Authorization: Bearer " + bearer + "\r\n",
		}.run(
			ctx,
			min(b.turn, token.Lifetime/2),
			list.ask,
		)
		if err != nil {
			return 0, err
		}
		after, err := gateway.usage()
		return float64((after.cpu - before.cpu).Microseconds()) / answers, err
	}
}

// listing is the Leads query. Every answer, from either gateway, must be the first one byte for byte.
type listing struct {
	*system

	once  sync.Once
	first []byte
}

var listingRequest = fmt.Appendf(nil, `{"query":%q}`, browsersQuery)

func (l *listing) ask(c *caller) (int, error) {
	answer, err := c.post("/graphql", listingRequest)
	if err != nil {
		return 0, err
	}
	l.once.Do(func() {
		if l.first = answer; gjson.GetBytes(answer, "errors").Exists() ||
			gjson.GetBytes(answer, "data.found.nodes.#").Int() != 50 {
			err = fmt.Errorf("the answer is not 50 leads: %s", answer)
		}
	})
	if !bytes.Equal(answer, l.first) {
		return 0, fmt.Errorf("two answers differ:\n%s\n%s", l.first, answer)
	}
	return 1, err
}

// token signs in as a tenant's service account, which may read names.
func (s *system) token(ctx context.Context, tenant demo.Tenant) (string, error) {
	form := url.Values{
		"grant_type":    {"client_credentials"},
		"client_id":     {tenant.Client.ID},
		"client_secret": {tenant.Client.Secret},
	}
	request, err := http.NewRequestWithContext(
		ctx,
		http.MethodPost,
		s.Gateway+"/auth/token",
		strings.NewReader(form.Encode()),
	)
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var grant struct {
		AccessToken string `json:"access_token"`
	}
	err = json.NewDecoder(response.Body).Decode(&grant)
	return grant.AccessToken, err
}
