// Package campaign knows the parameters by which a link says where a visitor came from.
package campaign

import (
	"strings"

	"cortex/internal/platform/words"
)

// The parameters that the session of an ad platform's own form has, beside its campaign.
const (
	// MetaLeadID and GoogleLeadID are the platform's id for the lead. They identify a person to it, as a click id does.
	MetaLeadID   = "meta_lead_id"
	GoogleLeadID = "google_lead_id"
	// AdSetID and AdSet are the id and the name of Meta's ad set, or Google's ad group.
	AdSetID = "adset_id"
	AdSet   = "adset"
	// AdID and Ad are the id and the name of the ad, which Google calls a creative.
	AdID = "ad_id"
	Ad   = "ad"
	// AdFormID is the platform's id for the form.
	AdFormID = "ad_form_id"
)

var clickIDs = words.NewSet(`gclid gbraid wbraid dclid srsltid fbclid ctwa_clid igshid msclkid ttclid twclid li_fat_id
		epik sccid rdt_cid yclid tblci ob_click_id irclickid click_id clickid meta_lead_id google_lead_id`)

// IsClickID reports whether name, in any case, is a parameter by which an ad
// platform identifies a click.
func IsClickID(name string) bool { return clickIDs[strings.ToLower(name)] }

// Param returns the UTM or click id that a field is named for, however it is spelled, or "".
func Param(name string) string {
	if IsClickID(name) {
		return strings.ToLower(name)
	}
	if key := words.Key(name); strings.HasPrefix(key, "utm_") || IsClickID(key) {
		return key
	}
	return ""
}
