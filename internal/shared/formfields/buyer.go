package formfields

import (
	"cortex/internal/shared/pii"
)

// disownBuyer refuses the data of whoever paid, where the form also has that of the one who attends: one buyer may
// enrol several people. A buyer's contact stands in for a missing one. Their document never stands beside another
// name, since it alone would join everybody whom they paid for.
func (f form) disownBuyer() {
	buyers := f.where(func(e *entry) bool { return e.label.Buyer && e.kind != "" && e.target == "" })
	if len(buyers) == 0 {
		return
	}
	// These are the kinds that the form asks of the attendee, and those that were filled in.
	asked := map[pii.Kind]bool{}
	given := map[pii.Kind]bool{}
	for _, e := range f.where(func(e *entry) bool { return !e.label.Buyer && !e.hidden && !e.isDiallingCode() }) {
		asked[e.kind] = true
		given[e.kind] = given[e.kind] || len(e.values) > 0
	}
	for _, e := range buyers {
		attendeeHas := given
		if len(e.values) == 0 { // A file's headings are also read by themselves.
			attendeeHas = asked
		}
		canStandIn := e.kind == pii.Email || e.kind == pii.Phone
		if attendeeHas[e.kind] || attendeeHas[pii.Name] && !canStandIn {
			e.refuse(PersonalData)
		}
	}
}
