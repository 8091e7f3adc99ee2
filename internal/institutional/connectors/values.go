package connectors

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/connectorspec"
)

// hiddenPath stands for an address's path and query, where many CRMs put their credential.
const hiddenPath = "/…"

// values is an operator's input once it has been checked.
type values struct {
	settings map[string]string
	// secrets are those to seal now. The others stay as they are.
	secrets map[string]string
	// generated is the one of them that Cortex has just made, if any.
	generated string
}

// parseValues checks input against its vendor's description. Its refusals never quote a value.
// For a new connector, stored has no settings and no secrets.
func parseValues(description connectorspec.Description, input Input, stored facts.Connector) (values, error) {
	parsed := values{settings: trimmed(input.Settings), secrets: trimmed(input.Secrets)}

	maps.DeleteFunc(parsed.settings, func(_, value string) bool { return value == "" })
	if err := checkFormats(parsed.settings, description.Settings, connectorspec.PlainID); err != nil {
		return values{}, err
	}
	if err := checkRequired(parsed.settings, description.Settings, nil); err != nil {
		return values{}, err
	}

	parsed.generateSecret(description.Secrets, stored.Sealed)
	if err := checkFormats(parsed.secrets, description.Secrets, connectorspec.AnySecret); err != nil {
		return values{}, err
	}
	if err := checkRequired(parsed.secrets, description.Secrets, stored.Sealed); err != nil {
		return values{}, err
	}

	for _, field := range description.Settings {
		if !field.IsAddress {
			continue
		}
		if err := parsed.hideAddress(field.Key, stored.Settings[field.Key]); err != nil {
			return values{}, err
		}
	}
	return parsed, nil
}

// generateSecret makes a secret that can be generated, if it was given as blank or the connector has none yet.
func (v *values) generateSecret(fields []connectorspec.Field, sealed map[string][]byte) {
	for _, field := range fields {
		typed, isGiven := v.secrets[field.Key]
		isWanted := typed == "" && (isGiven || sealed[field.Key] == nil)
		if field.Generate != nil && isWanted {
			v.generated = field.Generate()
			v.secrets[field.Key] = v.generated
		}
	}
}

// hideAddress moves an address to the secrets, and leaves only its origin in the settings.
// If the operator sent back what they were shown, the sealed address stays as it is.
func (v *values) hideAddress(key, shownBefore string) error {
	typed, isGiven := v.settings[key]
	if !isGiven || typed == shownBefore {
		return nil
	}
	if strings.Contains(typed, hiddenPath) {
		return malformed(key, "typed whole in order to change it")
	}
	address, err := url.Parse(typed)
	if err != nil {
		return malformed(key, connectorspec.WebAddress.Expected)
	}
	shown := fmt.Sprintf("%s://%s", address.Scheme, address.Host)
	if address.RequestURI() != "/" {
		shown += hiddenPath
	}
	v.settings[key] = shown
	v.secrets[key] = typed
	return nil
}

// checkFormats refuses a key that no field has, and a value that is not in its field's format.
func checkFormats(given map[string]string, fields []connectorspec.Field, byDefault connectorspec.Format) error {
	known := make([]string, len(fields))
	for i, field := range fields {
		known[i] = field.Key
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		i := slices.Index(known, key)
		if i < 0 {
			return fault.BadInput.Errorf("this kind of connector takes only %v there", known)
		}
		format := fields[i].Format
		if format.Accepts == nil {
			format = byDefault
		}
		if !format.Accepts(given[key]) {
			return malformed(key, format.Expected)
		}
	}
	return nil
}

// checkRequired refuses a required field that is neither given nor already sealed.
func checkRequired(given map[string]string, fields []connectorspec.Field, sealed map[string][]byte) error {
	for _, field := range fields {
		if !field.IsOptional && given[field.Key] == "" && sealed[field.Key] == nil {
			return fault.BadInput.Because("setting_missing", "%s is missing", field.Key)
		}
	}
	return nil
}

func malformed(key, expected string) error {
	return fault.BadInput.Because("setting_malformed", "%s must be %s", key, expected)
}

// trimmed drops the spaces and line ends that come with a pasted value.
func trimmed(typed map[string]string) map[string]string {
	tidy := make(map[string]string, len(typed))
	for key, value := range typed {
		tidy[key] = strings.TrimSpace(value)
	}
	return tidy
}
