package leadfile

import (
	"regexp"
	"slices"

	"cortex/internal/facts"
)

// AdLead names a lead of an ad platform's own form, as the platform's connector knows it.
type AdLead struct {
	Channel facts.Channel
	ID      string
}

var (
	metaLeadID = regexp.MustCompile(`^l:(\d+)$`)
	// googleLeadID is long, so a row's number under the same heading is never taken for one.
	googleLeadID = regexp.MustCompile(`^[\w-]{20,}$`)
)

// adLeadColumns are the columns that may hold a platform's id for the lead. Each is -1 if the file has none.
type adLeadColumns struct{ meta, google int }

// findAdLeadColumns goes by the folded headings alone, so a row is the same lead under any mapping.
func findAdLeadColumns(headings []string) adLeadColumns {
	found := adLeadColumns{meta: slices.Index(headings, "id"), google: -1}
	if slices.Contains(headings, "gclid") {
		found.google = slices.Index(headings, "leadid")
	}
	return found
}

// read returns zero unless the record is from a platform's export.
func (c adLeadColumns) read(rec record) AdLead {
	if c.meta >= 0 {
		if match := metaLeadID.FindStringSubmatch(rec.cell(c.meta)); match != nil {
			return AdLead{Channel: facts.MetaForm, ID: match[1]}
		}
	}
	if c.google >= 0 && googleLeadID.MatchString(rec.cell(c.google)) {
		return AdLead{Channel: facts.GoogleForm, ID: rec.cell(c.google)}
	}
	return AdLead{}
}
