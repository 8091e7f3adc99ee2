package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// The pauses keep these senders together well below the rate at which identity matches people.
const (
	messageInterval  = 500 * time.Millisecond
	purchaseInterval = time.Second
	importInterval   = 2 * time.Second
	rowsPerImport    = 5
)

// connectorSecrets serve both WhatsApp and the checkout.
var connectorSecrets = map[string]string{
	"app_secret": "the-app-secret", "verify_token": "the-verify-token", "hottok": "the-hottok",
}

// sendMessage has a stranger write on WhatsApp. It returns once the connectors have acknowledged it.
func (r *run) sendMessage(ctx context.Context, _ int) error {
	person := r.newStranger()
	fields := r.fieldsOf(person)
	call := inboundtest.WhatsApp(connectorSecrets, internationalPhone(fields), fields[pii.Name], "Quero me inscrever")
	if err := r.callHook(ctx, r.operatorOf(person).hooks["whatsapp"], call); err != nil {
		return err
	}
	r.ledger.acknowledgeContact(facts.WhatsApp, person, fields)
	return nil
}

// sendPurchase reports an order. Every other buyer is a visitor, whose form may still be on its way.
func (r *run) sendPurchase(ctx context.Context, n int) error {
	person := int(r.visits.Load())
	if n%2 == 0 {
		person = r.newStranger()
	}
	fields := r.fieldsOf(person)
	call := inboundtest.Checkout("hotmart", connectorSecrets, inboundtest.Order{
		Event: "approved", ID: fmt.Sprint("HP", n), Product: "Direito", Cents: 89000,
		Name: fields[pii.Name], Email: fields[pii.Email], CPF: fields[pii.CPF],
	})
	if err := r.callHook(ctx, r.operatorOf(person).hooks["hotmart"], call); err != nil {
		return err
	}
	r.ledger.acknowledgeContact(facts.Checkout, person, fields)
	return nil
}

// sendImport uploads a file of strangers, and the whole of it again until it gets an answer, as an operator would.
func (r *run) sendImport(ctx context.Context, n int) error {
	operator := r.operators[n%len(r.operators)]
	people := map[int]map[pii.Kind]string{}
	lines := []string{"Nome;E-mail;Celular"}
	for len(people) < rowsPerImport {
		person := r.newStranger()
		if r.operatorOf(person) != operator {
			continue
		}
		fields := r.fieldsOf(person)
		people[person] = fields
		lines = append(lines, fields[pii.Name]+";"+fields[pii.Email]+";"+fields[pii.Phone])
	}

	err := persist(ctx, "an import to be acknowledged", func() error {
		ctx, cancel := context.WithTimeout(ctx, changeTimeout)
		defer cancel()
		return operator.Import(ctx, strings.Join(lines, "\n"))
	})
	if err != nil {
		return err
	}
	for person, fields := range people {
		r.ledger.acknowledgeContact(facts.Import, person, fields)
	}
	return nil
}

// callHook repeats a webhook's call, each try to either side, until it gets 200.
func (r *run) callHook(ctx context.Context, path string, call inboundtest.Call) error {
	_, err := r.sender.untilAcknowledged(ctx, func(to *side) (*http.Request, error) {
		return newPost(ctx, to.settings.HooksAddress()+path+"?"+call.Query, call.Header, []byte(call.Body))
	})
	return err
}

func internationalPhone(fields map[pii.Kind]string) string {
	return "55" + strings.TrimPrefix(fields[pii.Phone], "+55")
}
