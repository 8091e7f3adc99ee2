package deliveries

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/arrivals"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/people"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// conversions sends to an ad platform, and only with the consent that it needs, as it stands now.
type conversions struct {
	courier

	platform ads.Platform
}

func (c conversions) batchSize() int { return min(c.platform.Limits().Batch, maxBatch) }

func (c conversions) deliver(ctx context.Context, batch []*Delivery) []error {
	var (
		results = make([]error, len(batch))
		ready   []ads.Conversion
		places  []int
	)
	for i, d := range batch {
		var conversion ads.Conversion
		switch conversion, results[i] = c.prepare(ctx, d); {
		case results[i] != nil:
		case d.Kind == Test: // it may go to another endpoint
			results[i] = c.platform.Send(ctx, []ads.Conversion{conversion})
		default:
			d.WasSent, ready, places = true, append(ready, conversion), append(places, i)
		}
	}
	for i, result := range c.send(ctx, ready) {
		results[places[i]] = result
	}
	return results
}

// send halves a batch that is refused, since one bad event can fail all of it.
func (c conversions) send(ctx context.Context, batch []ads.Conversion) []error {
	if len(batch) == 0 {
		return nil
	}
	err := c.platform.Send(ctx, batch)
	if failure, ok := errors.AsType[*outbound.Error](
		err,
	); ok && !failure.Temporary && failure.Code != ads.Unauthorized &&
		len(batch) > 1 {
		return append(c.send(ctx, batch[:len(batch)/2]), c.send(ctx, batch[len(batch)/2:])...)
	}
	return slices.Repeat([]error{err}, len(batch))
}

func (c conversions) prepare(ctx context.Context, d *Delivery) (ads.Conversion, error) {
	conversion := ads.Conversion{ID: d.ID, Kind: ads.Kind(d.Kind), At: d.OccurredAt, URL: d.URL, Sale: d.Sale}
	switch {
	case d.Kind == Test:
		conversion.At, conversion.Pseudonym = time.Now(), c.pseudonym(d.ID)
		return conversion, nil
	case time.Since(d.OccurredAt) > c.platform.Limits().MaxAge:
		return conversion, errTooOld
	case d.SubmissionID == uuid.Nil:
		return conversion, c.addBrowser(ctx, &conversion, d)
	case d.Kind == Purchase:
		if err := c.unlessRefunded(ctx, d); err != nil {
			return conversion, err
		}
	}
	submission, err := c.identified(ctx, d)
	if err != nil {
		return conversion, err
	}
	conversion.URL, conversion.Campaign = submission.URL, submission.Campaign
	return conversion, c.addPerson(ctx, &conversion, submission.Person.ID)
}

// unlessRefunded holds whichever came first, the refund or the approval.
func (c conversions) unlessRefunded(ctx context.Context, d *Delivery) error {
	refunded, err := arrivals.IsRefunded(ctx, c.db, d.TenantID, cmp.Or(d.OrderKey, d.SubmissionID))
	if refunded {
		return errRefunded
	}
	return err
}

// addBrowser is for a purchase that a page reported. It is browsing, so the browser must consent too, and must be one person's.
func (c conversions) addBrowser(ctx context.Context, conversion *ads.Conversion, d *Delivery) error {
	browser, err := c.reader.Browser(ctx, d.LeadID)
	switch {
	case err != nil:
		return err
	case browser.ID == uuid.Nil:
		return errErased
	case browser.SharingState != "SINGLE":
		return errSharedBrowser
	case slices.ContainsFunc(browser.Submissions.Nodes, func(s struct{ Processed bool }) bool { return !s.Processed }):
		return errNotIdentified
	case !browser.Consent.Grants(c.platform.Limits().Needs):
		return errNoConsent
	}
	if person := browser.Person.ID; person != uuid.Nil {
		if browser.Consent.Grants(facts.Ads) {
			return c.addPerson(ctx, conversion, person)
		}
		conversion.Pseudonym = c.pseudonym(person)
		_, err := c.consentOf(ctx, person)
		return err
	}
	conversion.Pseudonym = c.pseudonym(d.LeadID)
	if conversion.ForAds = browser.Consent.Grants(facts.Ads); conversion.ForAds {
		conversion.Clicks = clicksBy(conversion.At, browser.Sessions.Nodes)
	}
	return nil
}

// addPerson reads nobody's data unless it is going to be sent.
func (c conversions) addPerson(ctx context.Context, conversion *ads.Conversion, id uuid.UUID) error {
	conversion.Pseudonym = c.pseudonym(id)
	if consent, err := c.consentOf(ctx, id); err != nil || !consent.Grants(facts.Ads) {
		return err
	}
	visits, err := c.reader.Visits(ctx, id)
	if err != nil {
		return err
	}
	person, err := c.reader.Reveal(ctx, id, "ADVERTISING")
	switch {
	case err != nil:
		return err
	case person.PersonID == uuid.Nil:
		return errErased
	case !person.Grants(facts.Ads) || !person.Grants(c.platform.Limits().Needs):
		return errNoConsent
	}
	conversion.ForAds, conversion.Clicks = true, clicksBy(conversion.At, visits)
	conversion.Name, conversion.Emails, conversion.Phones = person.Name(), person.Sure(
		pii.Email,
	), person.Sure(
		pii.Phone,
	)
	return nil
}

// consentOf fails unless the person grants what the platform needs.
func (c conversions) consentOf(ctx context.Context, person uuid.UUID) (facts.Consent, error) {
	standing, err := c.reader.Standing(ctx, person)
	switch {
	case err != nil:
	case standing.Status == "ERASED":
		err = errErased
	case !standing.Grants(c.platform.Limits().Needs):
		err = errNoConsent
	}
	return standing.Consent, err
}

// clicksBy returns the last value of each parameter up to an instant, with when that value first came. The visits are newest first.
func clicksBy(at time.Time, visits []people.Visit) map[string]ads.Click {
	clicks := map[string]ads.Click{}
	for _, visit := range visits {
		for _, param := range visit.Params {
			if later, seen := clicks[param.Key]; !visit.StartedAt.After(at) && (!seen || later.ID == param.Value) {
				clicks[param.Key] = ads.Click{ID: param.Value, At: visit.StartedAt}
			}
		}
	}
	return clicks
}
