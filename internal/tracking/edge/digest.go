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
)

// digest lets two reports of a form be compared without keeping its values. For each value it has one entry: a byte
// for the kind of value, and a short keyed hash. The hashes cover the client's id, so they link no form to another.
type digest []byte

const (
	digestHashBytes  = 8
	digestEntryBytes = 1 + digestHashBytes

	// phoneSuffixDigits is how much of a phone is compared, since a builder may add the country and area codes.
	phoneSuffixDigits = 8
)

// identifyingKinds tell one person's form from another's. An entry's first byte is its kind's position here, or
// [otherKind]. Digests are stored, so the order must not change.
var identifyingKinds = []pii.Kind{pii.Name, pii.Email, pii.Phone, pii.CPF}

const otherKind = 0xff

func kindByte(kind pii.Kind) byte {
	if position := slices.Index(identifyingKinds, kind); position >= 0 {
		return byte(position) //nolint:gosec // There are only a few kinds.
	}
	return otherKind
}

func (e *Edge) digestOf(payload *ingest.Payload, clientID uuid.UUID, form formfields.Sorted) digest {
	var entries digest
	add := func(kind byte, value string) {
		hash := e.Hasher.Hash(payload.Tenant, clientID.String(), value)
		entries = append(entries, kind)
		entries = append(entries, hash[:digestHashBytes]...)
	}
	for _, field := range form.Personal {
		value := strings.Join(words.Split(field.Value.Expose()), "")
		if field.Kind == pii.Phone {
			value = value[max(0, len(value)-phoneSuffixDigits):]
		}
		add(kindByte(field.Kind), value)
	}
	for _, key := range slices.Sorted(maps.Keys(form.Business)) {
		add(otherKind, "field "+key)
	}
	if form.Consent != (formfields.Consent{}) {
		add(otherKind, "answers "+string(form.Consent.Analytics)+" "+string(form.Consent.Ads))
	}
	if payload.Channel == facts.Web {
		add(otherKind, "the page's own consent")
	}
	return entries
}

// comparison is how a report of a form stands to the earlier reports under the same id.
type comparison struct {
	// addsValues is true if the report has a value that the earlier ones lack.
	addsValues bool
	// isAnotherPerson is true if both sides have values of an identifying kind, and share none of them.
	isAnotherPerson bool
}

func (d digest) compare(earlier digest) comparison {
	var (
		result                     comparison
		inEarlier, inLater, shared [256]bool // They are indexed by an entry's first byte.
	)
	known := map[string]bool{}
	for entry := range slices.Chunk(earlier, digestEntryBytes) {
		inEarlier[entry[0]] = true
		known[string(entry)] = true
	}
	for entry := range slices.Chunk(d, digestEntryBytes) {
		inLater[entry[0]] = true
		if known[string(entry)] {
			shared[entry[0]] = true
		} else {
			result.addsValues = true
		}
	}
	for kind := range identifyingKinds {
		if inEarlier[kind] && inLater[kind] && !shared[kind] {
			result.isAnotherPerson = true
		}
	}
	return result
}
