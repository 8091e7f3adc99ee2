package connectors

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
)

// Form is what one kind of connector must be told.
type Form struct {
	Kind                        facts.ConnectorKind
	Settings, Optional, Secrets []string
}

// Forms has every kind.
var Forms = []Form{
	{Kind: facts.WhatsAppKind, Secrets: []string{"app_secret", "verify_token"}},
	{Kind: facts.Hotmart, Secrets: []string{"hottok"}},
	{Kind: facts.Kiwify, Secrets: []string{"token"}},
	{Kind: facts.Ticto, Secrets: []string{"token"}},
	{Kind: facts.CRM, Settings: []string{facts.Address, "system"}, Secrets: []string{facts.SigningSecret}},
	{
		Kind:     facts.Meta,
		Settings: []string{"pixel_id"},
		Optional: []string{"test_event_code"},
		Secrets:  []string{"access_token"},
	},
	{
		Kind:     facts.TikTok,
		Settings: []string{"pixel_id"},
		Optional: []string{"test_event_code"},
		Secrets:  []string{"access_token"},
	},
	{Kind: facts.GA4, Settings: []string{"measurement_id"}, Secrets: []string{"api_secret"}},
}

func formOf(kind facts.ConnectorKind) Form {
	return Forms[slices.IndexFunc(Forms, func(f Form) bool { return f.Kind == kind })]
}

// shape is what a value must look like, and the same in words.
type shape struct {
	fits func(string) bool
	says string
}

func matching(pattern, says string) shape {
	return shape{regexp.MustCompile(pattern).MatchString, says}
}

var (
	plainID   = matching(`^[A-Za-z0-9_-]{1,64}$`, "up to 64 letters, digits, dashes and underscores")
	anySecret = matching(`^[\x20-\x7e]{8,1000}$`, "8 to 1,000 plain characters")

	shapes = map[string]*shape{
		facts.Address:    {isWebAddress, "an https address with no password in it"},
		"measurement_id": new(matching(`^G-[A-Z0-9]{4,20}$`, "G- and then capitals and digits")),
		facts.SigningSecret: new(
			matching(
				`^whsec_([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`,
				"whsec_ and then 24 to 64 bytes in base64",
			),
		),
	}
)

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && len(text) <= 2000 && (address.Scheme == "https" || address.Scheme == "http") &&
		address.Hostname() != "" &&
		address.User == nil
}

func (f Form) parseSettings(typed map[string]string) (map[string]string, error) {
	settings := trimmed(typed)
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings, check(settings, slices.Concat(f.Settings, f.Optional), &plainID, f.Settings)
}

func (f Form) checkSecrets(given map[string]string, kept map[string][]byte) error {
	return check(
		given,
		f.Secrets,
		&anySecret,
		slices.DeleteFunc(slices.Clone(f.Secrets), func(name string) bool { return kept[name] != nil }),
	)
}

// check never quotes a value.
func check(values map[string]string, known []string, usual *shape, required []string) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, key) {
			return fault.BadInput.Errorf("this kind of connector takes only %v there", known)
		}
		if shape := cmp.Or(shapes[key], usual); !shape.fits(values[key]) {
			return fault.BadInput.Because("setting_malformed", "%s must be %s", key, shape.says)
		}
	}
	for _, key := range required {
		if values[key] == "" {
			return fault.BadInput.Because("setting_missing", "%s is missing", key)
		}
	}
	return nil
}

// trimmed drops the spaces and line ends that come with a pasted value.
func trimmed(values map[string]string) map[string]string {
	tidy := make(map[string]string, len(values))
	for key, value := range values {
		tidy[key] = strings.TrimSpace(value)
	}
	return tidy
}
