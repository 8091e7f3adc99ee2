package pairing_test

import (
	"crypto/sha256"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/pairing"
)

func fingerprint(t *testing.T, query string, channel facts.Channel) pairing.Fingerprint {
	t.Helper()
	values, err := url.ParseQuery(query)
	require.NoError(t, err)
	var fields []formfields.Field
	for name := range values {
		fields = append(fields, formfields.Field{Name: name, Values: values[name]})
	}
	return fingerprintOfFields(fields, values.Get("page"), channel)
}

func fingerprintOfFields(fields []formfields.Field, page string, channel facts.Channel) pairing.Fingerprint {
	rules := formfields.Rules{BusinessKeys: map[string]bool{"curso": true, "bolsa": true}}
	sorted := formfields.Sort(fields, rules)
	form := pairing.Form{Sorted: sorted, Wordings: pairing.Wordings(fields, rules, sorted)}
	return pairing.Of(form, page, channel, func(text string) []byte {
		sum := sha256.Sum256([]byte(text))
		return sum[:]
	})
}

func TestTwoReportsAreOneFormUnlessTheyDisagree(t *testing.T) {
	t.Parallel()
	const email = "email=mae@example.com&"
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{email + "nome=ANA LÚCIA LIMA", "email=Mae@Example.com&nome=Ana&sobrenome=Lucia Lima", true},
		{"celular=(41) 98765-4321", "phone=%2B5541987654321&" + email, true},
		{email + "nome=Ana", email + "nome=Ana Lima&curso=Direito", true},
		{email + "nascimento=04/03/2006", email + "nascimento=2006-03-04", true},
		{email + "curso=engenharia-producao", email + "curso=Engenharia de Produção", true},
		{email + "curso=eng-civil", email + "curso=Engenharia Civil", true},
		{email + "curso=12", email + "curso=Direito", true},
		{email + "bolsa=on", email + "bolsa=Sim", true},
		{email + "page=https://a.example/vest/", email + "page=https://www.a.example/vest", true},
		{email + "page=https://a.example/vest/", email + "page=https://a.example", true},
		{"nome=Ana&email_responsavel=mae@example.com", "nome=Ana&E-mail da mãe=mae@example.com", true},

		{email + "nome=Ana Lima", email + "nome=Bruno Lima", false},
		{email + "nome=Ana Clara Lima", email + "nome=Ana Luiza Lima", false},
		{email + "nome=Ana Lima", email + "nome=Ana Clara Lima", false},
		{email + "nascimento=2006-03-04", email + "nascimento=2008-03-04", false},
		{email + "curso=Direito", email + "curso=Letras", false},
		{email + "curso=Medicina", email + "curso=Medicina Veterinária", false},
		{email + "curso=Biologia", email + "curso=Biomedicina", false},
		{email + "curso=1", email + "curso=2", false},
		{email + "celular=(41) 98765-4321", email + "celular=(41) 98765-1111", false},
		{email + "page=https://a.example/", email + "page=https://a.example/vest", false},
		{email + "page=https://a.example/ebook", email + "page=https://a.example/vest", false},
		{email + "nome=Ana Lima", "celular=(41) 98765-4321&nome=Ana Lima", false},
	} {
		a, b := fingerprint(t, c.a, facts.Web), fingerprint(t, c.b, facts.Webhook)
		sharesContact := slices.ContainsFunc(
			a.Contacts,
			func(contact int64) bool { return slices.Contains(b.Contacts, contact) },
		)
		assert.Equal(t, c.same, sharesContact && a.Traits.Agreement(b.Traits) > 0, c)
		assert.Equal(t, a.Traits.Agreement(b.Traits), b.Traits.Agreement(a.Traits), c)
	}
}
