package webhookbody_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/webhookbody"
)

func part(disposition, value string) string {
	return "--boundary\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + value + "\r\n"
}

const lastPart = "--boundary--\r\n"

func TestTheSameNameIsReadHoweverItIsEncoded(t *testing.T) {
	t.Parallel()
	for _, sent := range [][2]string{
		{asForm, ` {"nome": "João"}`},
		{"", "\ufeff" + `{"nome": "Jo\u00e3o\u0000"}`},
		{"text/plain;;", `{"nome": "João"}`},
		{asJSON, "nome=Jo%C3%A3o%00\n"},
		{asJSON + "; charset=ISO-8859-1", "{\"nome\": \"Jo\xe3o\"}"},
		{asForm + "; charset=windows-1252", "nome=Jo%E3o"},
		{asMultipart, part(`name="nome"`+"\r\nContent-Type: text/plain; charset=latin1", "Jo\xe3o") + lastPart},
	} {
		require.Equal(t, "name=João", describe(readOne(t, sent[0], sent[1])), sent)
	}
}

func TestOddValuesCostNothing(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{`curso=100% EAD; noite%&&x&email=ana%40example.com`, "email=ana@example.com; curso:100% EAD; noite%"},
		{`{"phone": 5541987654321}`, "phone=5541987654321"},
		{`{"phone": 4.1987654321E10}`, "phone=41987654321"},
		{`{"curso": [12345678901234567890123, 1.50, true]}`, "curso:12345678901234567890123, 1.50, true"},
		{`{"nome": "Ana\ud800", "curso": null, "a.b*": "["}`, "name=Ana\ufffd; a.b*!"},
	})
}

func TestABadBodyIsRefusedByItsCauseAndNeverQuoted(t *testing.T) {
	t.Parallel()
	for _, bad := range []struct{ contentType, body, cause string }{
		{asForm, " ", "no fields"},
		{asJSON, `{}`, "no fields"},
		{asJSON, `{"leads": []}`, "no fields"},
		{asJSON, `{"email": ana@example.com}`, "malformed at byte 11"},
		{asJSON, `["ana@example.com"]`, "submission 1 of the list is not"},
		{asJSON, `"ana@example.com"`, "not a JSON object"},
		{"text/xml", `<lead email="ana@example.com"/>`, "not a JSON object"},
		{"text/plain", "nome=Ana\r\nemail=ana@example.com", "not a JSON object"},
		{asJSON, `{"triggerType": "site_publish", "payload": {"email": "ana@example.com"}}`, "not form_submission"},
		{asJSON, strings.Repeat(`{"a":`, webhookbody.MaxDepth+1), "deeper than 16"},
		{
			asJSON, `{"leads": [` + strings.Repeat(`{},`, webhookbody.MaxSubmissions) + `{}]}`,
			"more than 100 submissions",
		},
		{asJSON, `{"a": [` + strings.Repeat(`1,`, webhookbody.MaxValues) + `1]}`, "more than 30000 values"},
		{asForm, strings.Repeat(`a=1&`, webhookbody.MaxValues) + "a=1", "more than 30000 values"},
		{
			asMultipart, strings.Repeat(part(`name="a"`, "1"), webhookbody.MaxValues+1) + lastPart,
			"more than 30000 values",
		},
		{asJSON, `{"` + strings.Repeat("a", 2000) + `": [` + strings.Repeat(`1,`, 1000) + `1]}`, "nested names"},
		{asForm + "; charset=klingon", "a=1", "charset"},
		{"multipart/form-data", "a=1", "no boundary"},
		{asMultipart, "email=ana@example.com", "does not use its boundary"},
		{asMultipart, part(`name="email"`, "ana@example.com"), "cut short"},
	} {
		_, err := webhookbody.Read(bad.contentType, strings.NewReader(bad.body))
		require.ErrorContains(t, err, bad.cause)
		require.Equal(t, fault.BadInput, fault.KindOf(err), bad.cause)
		require.NotContains(t, err.Error(), "ana@")
	}
}

func TestOnlyTextCountsTowardsTheSizeLimit(t *testing.T) {
	t.Parallel()
	half := strings.Repeat("x", webhookbody.MaxTextBytes/2)
	withFile := part(`name="cv"; filename="cv.pdf"`, half+half+half) + part(`name="nome"`, "Ana") + lastPart
	require.Equal(t, "name=Ana", describe(readOne(t, asMultipart, withFile)))

	for contentType, body := range map[string]string{
		asForm:      "a=" + half + half,
		asMultipart: part(`name="a"`, half) + part(`name="b"`, half) + lastPart,
	} {
		_, err := webhookbody.Read(contentType, strings.NewReader(body))
		require.Equal(t, &http.MaxBytesError{Limit: webhookbody.MaxTextBytes}, err)
	}
}

func TestABodyThatFailsAnywhereIsNeverTakenInPart(t *testing.T) {
	t.Parallel()
	for contentType, body := range map[string]string{
		asForm:      "nome=Ana&curso=Direito",
		asMultipart: part(`name="nome"`, "Ana") + part(`name="cv"; filename="cv.pdf"`, "…"),
	} {
		for cut := range len(body) {
			tooLarge := &http.MaxBytesError{Limit: int64(cut)}
			_, err := webhookbody.Read(
				contentType,
				io.MultiReader(strings.NewReader(body[:cut]), iotest.ErrReader(tooLarge)),
			)
			require.Same(t, tooLarge, err)

			_, err = webhookbody.Read(
				contentType,
				io.MultiReader(strings.NewReader(body[:cut]), iotest.ErrReader(io.ErrUnexpectedEOF)),
			)
			require.ErrorContains(t, err, "cut short")
		}
	}
}

func FuzzRead(f *testing.F) {
	files, err := os.ReadDir("testdata")
	require.NoError(f, err)
	for _, file := range files {
		if !file.IsDir() {
			contentType, body := sample(f, file.Name())
			f.Add(contentType, body)
		}
	}
	f.Fuzz(func(t *testing.T, contentType, body string) {
		submissions, err := webhookbody.Read(contentType, strings.NewReader(body))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || fault.KindOf(err) == fault.BadInput {
			return
		}
		require.NoError(t, err)
		require.NotEmpty(t, submissions)
		again, _ := webhookbody.Read(contentType, strings.NewReader(body))
		require.Equal(t, submissions, again)
		for _, s := range submissions {
			all := fmt.Sprint(s.Fields, s.PageURL, s.FormName, s.Ref, formfields.Sort(s.Fields, rules))
			require.Equal(t, words.Clean(all), all)
		}
	})
}
