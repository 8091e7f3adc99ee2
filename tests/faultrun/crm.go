package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"cortex/tests/bench/rig"
)

const (
	cardInterval = 200 * time.Millisecond
	// movedTo is the stage to which each card is moved once it has been made.
	movedTo = "CONTACTED"
)

var crmSecret = "whsec_" + base64.StdEncoding.EncodeToString([]byte("made up for the fault run alone"))

// delivery is what a CRM was sent.
type delivery struct{ channel, name string }

// crm is a CRM on loopback that serves every tenant. Like any receiver of Standard Webhooks, it knows a repeat by its
// id.
type crm struct {
	server *httptest.Server
	signer *standardwebhooks.Webhook

	mu sync.Mutex
	// deliveries are by reference.
	deliveries map[string]delivery
	repeats    int
	// uncarded are the references that have no card yet, oldest first.
	uncarded []string
}

func startCRM() (*crm, error) {
	signer, err := standardwebhooks.NewWebhook(crmSecret)
	if err != nil {
		return nil, err
	}
	c := &crm{signer: signer, deliveries: map[string]delivery{}}
	c.server = httptest.NewServer(c)
	return c, nil
}

func (c *crm) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || c.signer.Verify(body, r.Header) != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	data := gjson.GetBytes(body, "data")
	reference := data.Get("reference").String()

	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.deliveries[reference]; known {
		c.repeats++
		return
	}
	c.deliveries[reference] = delivery{channel: data.Get("channel").String(), name: data.Get("contact.name").String()}
	c.uncarded = append(c.uncarded, reference)
}

// nextUncarded takes the oldest delivery that has no card. Its reference is empty if there is none.
func (c *crm) nextUncarded() (reference string, sent delivery) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.uncarded) == 0 {
		return "", delivery{}
	}
	reference, c.uncarded = c.uncarded[0], c.uncarded[1:]
	return reference, c.deliveries[reference]
}

// sendCard has the CRM make a card of a delivery, and move it. Every other move is reported before its card.
func (r *run) sendCard(ctx context.Context, n int) error {
	reference, sent := r.crm.nextUncarded()
	person, named := personNamed(sent.name)
	if !named || r.ledger.isToBeErased(person) {
		return nil
	}
	reports := []rig.Object{
		{"type": "card.created", "data": rig.Object{"card": n, "reference": reference, "stage": "NEW"}},
		{"type": "card.moved", "data": rig.Object{"card": n, "stage": movedTo}},
	}
	for i := range reports {
		if err := r.report(ctx, r.operatorOf(person).hooks["crm"], reports[(i+n)%2]); err != nil {
			return fmt.Errorf("report card %d: %w", n, err)
		}
	}
	r.ledger.acknowledgeCard(sent)
	return nil
}

// report signs each try anew, under the same id.
func (r *run) report(ctx context.Context, path string, report rig.Object) error {
	body, err := json.Marshal(report)
	if err != nil {
		return err
	}
	id := uuid.NewString()
	_, err = r.sender.untilAcknowledged(ctx, func(to *side) (*http.Request, error) {
		now := time.Now()
		signature, err := r.crm.signer.Sign(id, now, body)
		if err != nil {
			return nil, err
		}
		header := http.Header{}
		header.Set(standardwebhooks.HeaderWebhookID, id)
		header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		header.Set(standardwebhooks.HeaderWebhookSignature, signature)
		return newPost(ctx, to.settings.HooksAddress()+path, header, body)
	})
	return err
}
