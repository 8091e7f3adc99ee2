package privacy

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/discovery"
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/links"
	"cortex/internal/tracking/totals"
)

// erase deletes all that tracking holds on the erased people, leaves tombstones, and reports to identity.
func erase(
	ctx context.Context,
	tx *postgres.Tx,
	holder *erasure.Holder,
	counter totals.Counter,
	event broker.Event[facts.Erasure],
) error {
	if err := erasure.Lock(ctx, tx); err != nil {
		return err
	}
	// Forms that identity has not answered are sent again, so that it can say whether any is the erased person's.
	if err := inbox.ResendRetained(ctx, tx); err != nil {
		return err
	}
	subject, err := lockSubject(ctx, tx, event.Data)
	if err != nil {
		return err
	}

	// These are read first, since their rows are about to go.
	outside, err := findOutsideRecords(ctx, tx, subject)
	if err != nil {
		return err
	}
	browsers, err := browsersOf(ctx, tx, subject)
	if err != nil {
		return err
	}

	rows, err := clearSubject(ctx, tx, counter, subject)
	if err != nil {
		return err
	}
	report := facts.ErasureReport{ErasureBatch: event.Data.ErasureBatch, Rows: rows, OutOfReach: outside.copies()}
	tombstones := slices.Concat(subject.People, subject.Submissions, subject.Emptied, outside.tombstones())
	if err := holder.Finish(ctx, tx, report, tombstones); err != nil {
		return err
	}
	if err := links.ApplyToLeads(ctx, tx, event.ID, event.Type, event.Data.Links); err != nil {
		return err
	}
	return discovery.Erase(ctx, tx, browsers)
}

// lockSubject returns all that an erasure reaches. It waits for the edge's writers, and keeps them from adding to
// the subject's leads.
func lockSubject(ctx context.Context, tx *postgres.Tx, erased facts.Erasure) (*Subject, error) {
	subject := &Subject{People: erased.People, Submissions: erased.Submissions}
	for _, link := range erased.Links.Leads {
		subject.Leads = append(subject.Leads, link.LeadID)
	}
	_, err := tx.ExecContext(ctx, `SELECT FROM leads WHERE id = ANY (?leads) ORDER BY id FOR UPDATE`, subject)
	if err != nil {
		return nil, fmt.Errorf("lock the leads: %w", err)
	}
	if err := subject.Expand(ctx, tx); err != nil {
		return nil, err
	}
	return subject, nil
}

// outsideRecords are where a subject is known beyond Cortex, which cannot erase them there.
type outsideRecords struct {
	cards []facts.CardRef
	// tools are the analytics tools that were given a pseudonym.
	tools []string
}

func findOutsideRecords(ctx context.Context, tx *postgres.Tx, subject *Subject) (outsideRecords, error) {
	var found outsideRecords
	err := tx.NewRaw(`SELECT namespace, system, card FROM crm_cards WHERE `+ofCards, subject).Scan(ctx, &found.cards)
	if err != nil {
		return outsideRecords{}, fmt.Errorf("find the cards: %w", err)
	}
	err = tx.NewRaw(`SELECT DISTINCT tool FROM pseudonyms WHERE `+ofLeads, subject).Scan(ctx, &found.tools)
	if err != nil {
		return outsideRecords{}, fmt.Errorf("find the tools: %w", err)
	}
	return found, nil
}

func (o outsideRecords) copies() []facts.OutsideCopy {
	var copies []facts.OutsideCopy
	for _, card := range o.cards {
		copies = append(copies, facts.OutsideCopy{Kind: facts.InSystem, Name: card.System})
	}
	for _, tool := range o.tools {
		copies = append(copies, facts.OutsideCopy{Kind: facts.InTool, Name: tool})
	}
	return copies
}

// tombstones keep a CRM's later moves of the cards from being stored.
func (o outsideRecords) tombstones() []uuid.UUID {
	var tombstones []uuid.UUID
	for _, card := range o.cards {
		tombstones = append(tombstones, card.Tombstone())
	}
	return tombstones
}

// browsersOf returns every id under which the sightings may know the subject's browsers.
func browsersOf(ctx context.Context, tx *postgres.Tx, subject *Subject) ([]uuid.UUID, error) {
	var keys []struct{ MatchingKeyHash []byte }
	err := tx.NewRaw(`SELECT matching_key_hash FROM lead_keys WHERE `+ofLeads, subject).Scan(ctx, &keys)
	if err != nil {
		return nil, fmt.Errorf("find the visitor keys: %w", err)
	}
	browsers := slices.Clone(subject.Leads)
	for _, key := range keys {
		browsers = append(browsers, discovery.KeyContributor(key.MatchingKeyHash))
	}
	return browsers, nil
}

// closeLeads ends any credit that somebody else's submission has from these browsers' visits. It queues the recount
// as well, in case the totals are failing.
const closeLeads = `
	UPDATE leads SET is_closed = true WHERE id = ANY (?leads);
	` + totals.Recount + ofLeads

// clearSubject deletes an erased subject's rows, and then every label that was theirs alone.
// Its counts stay, under "other". The caller has locked the subject's leads.
func clearSubject(
	ctx context.Context, tx *postgres.Tx, counter totals.Counter, subject *Subject,
) (erasure.Counts, error) {
	if err := labels.Lock(ctx, tx); err != nil {
		return nil, fmt.Errorf("lock the totals: %w", err)
	}
	counter.CountLeads(ctx, tx, subject.Leads) // What has not been counted yet is counted before it goes.

	counts, err := Holdings.Clear(ctx, tx, subject)
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, closeLeads, subject); err != nil {
		return nil, fmt.Errorf("close the leads: %w", err)
	}
	counter.CountLeads(ctx, tx, subject.Leads)

	forgottenLabels, err := labels.Erase(ctx, tx, slices.Concat(subject.Leads, subject.Submissions))
	if err != nil {
		return nil, err
	}
	counts.Add("report_labels", forgottenLabels)
	return counts, nil
}
