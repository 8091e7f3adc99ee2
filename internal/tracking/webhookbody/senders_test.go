package webhookbody_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/webhookbody"
)

const (
	asJSON      = "application/json"
	asForm      = "application/x-www-form-urlencoded"
	asMultipart = "multipart/form-data; boundary=boundary"
)

var (
	contentTypes = map[string]string{".json": asJSON, ".form": asForm, ".multipart": asMultipart}
	rules        = formfields.Rules{BusinessKeys: map[string]bool{"curso": true}}
)

func sample(t testing.TB, name string) (contentType, body string) {
	t.Helper()
	raw, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return contentTypes[filepath.Ext(name)], string(raw)
}

func readOne(t *testing.T, contentType, body string) webhookbody.Submission {
	t.Helper()
	submissions, err := webhookbody.Read(contentType, strings.NewReader(body))
	require.NoError(t, err, body)
	require.Len(t, submissions, 1, body)
	return submissions[0]
}

// describe sorts a submission, and writes personal values as "kind=value",
// business ones as "key:value", refusals as "field!" and parameters as "?name=value".
func describe(s webhookbody.Submission) string {
	sorted := formfields.Sort(s.Fields, rules)
	var parts []string
	for _, field := range sorted.Personal {
		parts = append(parts, string(field.Kind)+"="+field.Value.Expose())
	}
	slices.Sort(parts)
	for _, key := range slices.Sorted(maps.Keys(sorted.Business)) {
		parts = append(parts, key+":"+sorted.Business[key])
	}
	for _, refusal := range sorted.Refused {
		parts = append(parts, refusal.Field+"!")
	}
	for _, name := range slices.Sorted(maps.Keys(sorted.Params)) {
		parts = append(parts, "?"+name+"="+sorted.Params.Get(name))
	}
	return strings.Join(parts, "; ")
}

// readCase is a body, and what [describe] should say of its submission.
type readCase struct{ body, want string }

func requireRead(t *testing.T, cases []readCase) {
	t.Helper()
	for _, test := range cases {
		assert.Equal(t, test.want, describe(readOne(t, "", test.body)), test.body)
	}
}

func TestEachSendersBodyGivesTheApplicantAndNoRefusal(t *testing.T) {
	t.Parallel()
	const (
		page = "https://lp.example.edu.br/vestibular?utm_source=meta"
		name = "Vestibular"
		ana  = "email=ana@example.com; name=Ana Souza Lima; phone=(41) 98765-4321; curso:Direito"
		utm  = "; ?utm_source=meta"
	)
	at := time.Date(2026, time.March, 9, 17, 5, 12, 0, time.UTC)
	type result struct {
		sorted, page, form string
		at                 time.Time
	}
	files, err := os.ReadDir("testdata")
	require.NoError(t, err)
	got := map[string]result{}
	for _, file := range files {
		if !file.IsDir() {
			contentType, body := sample(t, file.Name())
			s := readOne(t, contentType, body)
			got[file.Name()] = result{describe(s), s.PageURL, s.FormName, s.OccurredAt}
		}
	}
	require.Equal(t, map[string]result{
		"contact-form-7.json":      {sorted: ana, page: page},
		"elementor-advanced.form":  {sorted: ana, page: page, form: name},
		"elementor-simple.form":    {sorted: ana, page: page, form: name},
		"elementor-simple-pt.form": {sorted: ana, page: page, form: name},
		"generic.json":             {sorted: ana, page: page, form: name, at: at},
		"generic.multipart":        {sorted: ana + utm},
		"greatpages.form":          {sorted: ana + utm, page: page},
		"rdstation-contact.json":   {sorted: ana + utm, form: name, at: at},
		"rdstation-leads.json":     {sorted: ana, page: page, form: name, at: at},
		"typeform.json": {
			sorted: strings.Replace(ana, "(41) 98765-4321", "+5541987654321", 1) + utm,
			form:   name,
			at:     at,
		},
		"webflow.json":    {sorted: ana + utm, form: name, at: at},
		"webflow-v1.json": {sorted: ana + utm, form: name, at: at},
	}, got)
}

func TestARetryHasTheSameIdentityAndAnotherSubmissionDoesNot(t *testing.T) {
	t.Parallel()
	for _, change := range []struct {
		file, old, new string
		same           bool
	}{
		{"webflow.json", "FormTextInput", "Plain", true},
		{"webflow.json", "aaa1", "bbb1", false},
		{"webflow-v1.json", "aaa2", "bbb2", false},
		{"typeform.json", "01KK9T", "01KK9Z", true},
		{"typeform.json", "m4x9c2", "zzzzzz", false},
		{"typeform.json", `"event_type": "form_response"`, `"event_type": "form_response_partial"`, false},
		{"rdstation-contact.json", "14:05:40.118", "15:00:00.000", true},
		{"rdstation-contact.json", "14:05:12", "15:00:00", false},
		{"rdstation-leads.json", `"interest": 10`, `"interest": 25`, true},
		{"rdstation-leads.json", `"cumulative_sum": "2"`, `"cumulative_sum": "3"`, false},
		{"elementor-simple.form", "+", "%20", true},
		{"elementor-simple.form", "March+9", "March+10", false},
		{"elementor-advanced.form", "Direito", "Letras", false},
		{"contact-form-7.json", "\n", "", true},
		{"greatpages.form", "ana%40", "bia%40", false},
		{"generic.multipart", "boundary\r", "boundary \r", true},
	} {
		contentType, body := sample(t, change.file)
		require.Contains(t, body, change.old)
		changed := strings.ReplaceAll(body, change.old, change.new)
		require.Equal(
			t,
			change.same,
			readOne(t, contentType, body).Identity == readOne(t, contentType, changed).Identity,
			change,
		)
	}

	_, body := sample(t, "generic.multipart")
	require.Equal(t, readOne(t, asMultipart, body).Identity,
		readOne(t, "multipart/form-data; boundary=other", strings.ReplaceAll(body, "--boundary", "--other")).Identity)
	require.Equal(t, readOne(t, "", `{"a": "1", "b": 2}`).Identity, readOne(t, "", "b=2&a=1").Identity)
}

func TestTheIDOfAContactOrAFormNeverNamesASubmission(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`{"contact": {"uuid": "c1", "cf_curso": "Direito"}}`,
		`{"leads": [{"id": "1", "uuid": "c1", "custom_fields": {"curso": "Direito"}}]}`,
		`{"triggerType": "form_submission", "payload": {"formId": "f1", "data": {"curso": "Direito"}}}`,
		`{"form_response": {"form_id": "f1", "answers": [{"type": "text", "text": "Direito", "field": {"id": "a"}}]}}`,
		`id=1&form_id=f1&curso=Direito`,
	} {
		require.NotEqual(
			t,
			readOne(t, "", body).Identity,
			readOne(t, "", strings.Replace(body, "Direito", "Letras", 1)).Identity,
			body,
		)
	}
}

func TestAListGivesASubmissionEach(t *testing.T) {
	t.Parallel()
	const list = `[{"email": "ana@example.com"}, {"email": "bia@example.com"}]`
	for _, body := range []string{list, `{"leads": ` + list + `}`} {
		submissions, err := webhookbody.Read(asJSON, bytes.NewBufferString(body))
		require.NoError(t, err)
		require.Len(t, submissions, 2)
		require.Equal(t, "email=bia@example.com", describe(submissions[1]))
		require.NotEqual(t, submissions[0].Identity, submissions[1].Identity)
	}
}
