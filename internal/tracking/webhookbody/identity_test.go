package webhookbody_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestABodyStillHasTheIdentityThatTheFirstReleaseStored(t *testing.T) {
	t.Parallel()
	short := func(identity string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(identity))) }
	for file, released := range map[string]string{
		"contact-form-7.json":         "df952e5fd2f2",
		"elementor-advanced.form":     "e0305d24a0cb",
		"elementor-simple-pt.form":    "73fdc451a055",
		"elementor-simple.form":       "81ab81c8495d",
		"generic.json":                "6e2949a47ce8",
		"generic.multipart":           "ec9eba573e9a",
		"greatpages.form":             "52a8f457659b",
		"rdstation-contact.json":      "add782690bb7",
		"rdstation-leads.json":        "ee22237bb4e7",
		"typeform.json":               "e8957e3a0b7f",
		"webflow-v1.json":             "b723410ab703",
		"webflow.json":                "3095eedd7384",
		"shapes/activecampaign.form":  "af9ccc9373c3",
		"shapes/apps-script.json":     "fdea93d61793",
		"shapes/event-name.json":      "ffa6c03e8505",
		"shapes/fluent-forms.json":    "6f1270590776",
		"shapes/form-name-only.json":  "5a34e2ab39b7",
		"shapes/formbricks.json":      "9131e1a235e3",
		"shapes/google-ads-lead.json": "1f66b21ec504",
		"shapes/gravity.json":         "a5a9c81df87c",
		"shapes/hubspot-fields.json":  "23fe94ba6172",
		"shapes/jotform.multipart":    "5bac6c50a868",
		"shapes/mautic.json":          "4a72cacee060",
		"shapes/meta-field-data.json": "8977f3715443",
		"shapes/meta-leadgen.json":    "3f1b533fbe64",
		"shapes/netlify.json":         "af766bbb1d49",
		"shapes/respondi.json":        "20ed33f624c2",
		"shapes/tally.json":           "f56642e9de2a",
		"shapes/unbounce.form":        "b564a4d4a99f",
		"shapes/wix.json":             "0d6b3a6bb734",
	} {
		contentType, body := sample(t, file)
		s := readOne(t, contentType, body)
		require.Contains(t, []string{short(s.Identity), short(s.FormerIdentity)}, released, file)
	}
}

func TestAnEnvelopesIDNamesItsSubmission(t *testing.T) {
	t.Parallel()
	for _, change := range []struct {
		file, old, new string
		same           bool
	}{
		{"tally.json", "5b0e0c1e-1111", "5b0e0c1e-2222", true},
		{"tally.json", "r1Ab2c", "r2Cd3e", false},
		{"google-ads-lead.json", "s3cret", "rotated", true},
		{"google-ads-lead.json", "lead-0001", "lead-0002", false},
		{"jotform.multipart", "6100000000000000001", "6100000000000000002", false},
		{"gravity.json", `"active"`, `"read"`, true},
		{"gravity.json", `"81"`, `"82"`, false},
		{"mautic.json", "17:06:00", "17:09:00", true},
		{"mautic.json", `"curso": "Direito"`, `"curso": "Artes"`, false},
	} {
		contentType, body := sample(t, "shapes/"+change.file)
		require.Contains(t, body, change.old)
		first, second := readOne(
			t,
			contentType,
			body,
		), readOne(
			t,
			contentType,
			strings.ReplaceAll(body, change.old, change.new),
		)
		require.Equal(t, change.same, first.Identity == second.Identity, change)
		require.False(t, first.CanRecur, change)
	}
}

func TestOnlyABodyWithNeitherAnIDNorATimeCanRecur(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]bool{
		`email=ana@example.com`:                                          true,
		`{"id": "form-1", "data": {"email": "ana@example.com"}}`:         true,
		`{"payload": {"id": "7", "data": {"email": "ana@example.com"}}}`: false,
		`email=ana@example.com&submission_id=7`:                          false,
		`email=ana@example.com&submitted_at=2026-03-09T17:05:12Z`:        false,
	} {
		require.Equal(t, want, readOne(t, "", body).CanRecur, body)
	}
}
