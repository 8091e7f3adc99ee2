package edge

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/pairing"
)

// digest lets two reports of a form be compared without keeping its values. It
// holds, for each value, a byte for its sort and a short keyed hash. The hashes
// cover the client's id, so they link no form to another.
type digest []byte

const digestEntry = 1 + 8

// telling are the kinds that tell one person's form from another's. Each one's sort is its place here.
var telling = []pii.Kind{pii.Name, pii.Email, pii.Phone, pii.CPF}

const otherSort = 0xff

func (e *Edge) digestOf(visit *ingest.Visit, clientID uuid.UUID, form formfields.Sorted) (d digest) {
	add := func(sort byte, value string) {
		d = append(append(d, sort), e.Hasher.Hash(visit.Tenant, clientID.String(), value)[:digestEntry-1]...)
	}
	for _, field := range form.Personal {
		value := strings.Join(words.Split(field.Value.Expose()), "")
		if field.Kind == pii.Phone {
			value = value[max(0, len(value)-8):] // a builder may add the country and area codes
		}
		add(byte(slices.Index(telling, field.Kind)), value) //nolint:gosec // -1 is meant to become otherSort
	}
	for _, key := range slices.Sorted(maps.Keys(form.Business)) {
		add(otherSort, "field "+key)
	}
	if form.Consent != (formfields.Consent{}) {
		add(otherSort, "answers "+string(form.Consent.Analytics)+" "+string(form.Consent.Ads))
	}
	if visit.Channel == facts.Web {
		add(otherSort, "the page's own consent")
	}
	return d
}

// fingerprintOf is empty for a webhook that has a reference to the page's report, since that is surer.
func (e *Edge) fingerprintOf(visit *ingest.Visit, event ingest.Event, form pairing.Form) pairing.Fingerprint {
	if visit.Channel == facts.Webhook && visit.KeyHash != nil {
		return pairing.Fingerprint{}
	}
	scope := "pairing " + visit.PropertyID.String()
	hash := func(text string) []byte { return e.Hasher.Hash(visit.Tenant, scope, text) }
	return pairing.Of(form, event.Page.URL, visit.Channel, hash)
}

// compare says whether d has a value that the earlier report lacks, and whether the two are plainly different people's.
func (d digest) compare(earlier digest) (adds, differs bool) {
	var inEarlier, inLater, inBoth [256]bool
	known := map[string]bool{}
	for entry := range slices.Chunk(earlier, digestEntry) {
		inEarlier[entry[0]], known[string(entry)] = true, true
	}
	for entry := range slices.Chunk(d, digestEntry) {
		inLater[entry[0]], inBoth[entry[0]] = true, inBoth[entry[0]] || known[string(entry)]
		adds = adds || !known[string(entry)]
	}
	for sort := range telling {
		differs = differs || inEarlier[sort] && inLater[sort] && !inBoth[sort]
	}
	return adds, differs
}
