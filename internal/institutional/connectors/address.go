package connectors

import (
	"net/url"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
)

// hidden stands for an address's path and query, where many CRMs put their credential.
const hidden = "/…"

// splitAddress returns what may be shown of a well-formed address, and the whole to seal.
// Given what was shown before, it has nothing new to seal.
func splitAddress(typed, before string) (shown, whole string, err error) {
	if typed == before {
		return before, "", nil
	}
	if strings.Contains(typed, hidden) {
		return "", "", fault.BadInput.Because(
			"setting_malformed",
			"%s must be %s",
			facts.Address,
			"typed whole in order to change it",
		)
	}
	address, err := url.Parse(typed)
	if err != nil {
		return "", "", err
	}
	if shown = address.Scheme + "://" + address.Host; address.RequestURI() != "/" {
		shown += hidden
	}
	return shown, typed, nil
}
