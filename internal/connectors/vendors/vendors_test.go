package vendors_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/connectors/vendors"
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

func TestEveryVendorIsFullyDescribed(t *testing.T) {
	t.Parallel()
	isTranslated := func(text connectorspec.Text) bool { return text.En != "" && text.PtBR != "" }
	kinds := map[facts.ConnectorKind]bool{}
	for _, vendor := range vendors.All {
		kind := string(vendor.Kind)
		assert.Regexp(t, `^[a-z][a-z0-9_]*$`, kind)
		assert.False(t, kinds[vendor.Kind], "%s is listed twice", kind)
		kinds[vendor.Kind] = true

		assert.NotEmpty(t, vendor.Name, kind)
		assert.True(t, isTranslated(vendor.Summary), "%s needs a summary in both languages", kind)
		assert.Equal(t, vendor.Receive != nil, isTranslated(vendor.WebhookHelp), "%s: help goes with a webhook", kind)
		assert.Equal(t, vendor.API.URL != "", vendor.API.Doc != "", "%s: an API has an address and a doc", kind)
		assert.False(t, vendor.CRM != nil && vendor.Conversions != nil, "%s sends in two ways", kind)

		keys := map[string]bool{facts.ClientSecret: true}
		for _, field := range slices.Concat(vendor.Settings, vendor.Secrets) {
			assert.False(t, keys[field.Key], "%s: the key %s is taken", kind, field.Key)
			keys[field.Key] = true
			assert.True(t, isTranslated(field.Label) && isTranslated(field.Hint), "%s: %s lacks words", kind, field.Key)
		}
	}
}

// A stored connector of a kind that left the table could be neither used nor shown.
func TestEveryReleasedKindStaysInTheTable(t *testing.T) {
	t.Parallel()
	released := []facts.ConnectorKind{"whatsapp", "hotmart", "kiwify", "ticto", "crm", "meta", "tiktok", "ga4"}
	for _, kind := range released {
		assert.Equal(t, kind, vendors.All.Find(kind).Kind)
	}
}
