// Package campaign knows the parameters by which a link says where a visitor came from.
package campaign

import (
	"strings"

	"cortex/internal/platform/words"
)

var clickIDs = words.NewSet(`gclid gbraid wbraid dclid srsltid fbclid ctwa_clid igshid msclkid ttclid twclid li_fat_id
		epik sccid rdt_cid yclid tblci ob_click_id irclickid click_id clickid`)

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
