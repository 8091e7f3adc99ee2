package edge

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/facts"
)

func mustParse(t *testing.T, body string) object {
	t.Helper()
	parsed, err := parseObject([]byte(body))
	require.NoError(t, err)
	return parsed
}

// refusedIn returns each refusal as its field and its code.
func refusedIn(body object) string {
	var all []string
	for _, one := range *body.refused {
		all = append(all, one.Field+" "+one.Code)
	}
	return strings.Join(all, ", ")
}

func TestOnlyAClearAnswerIsConsent(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		body        string
		wantAds     facts.ConsentState
		wantRefused string
	}{
		{`{}`, facts.Absent, ""},
		{`{"consent": {"ads": "GRANTED"}}`, facts.Granted, ""},
		{`{"consent": {"ads": "denied"}}`, facts.Denied, ""},
		{`{"consent": {"ads": "pending"}}`, facts.Absent, ""},
		{`{"consent": {"ads": "yes"}}`, facts.Absent, "consent.ads invalid"},
		{`{"consent": {"ads": true}}`, facts.Absent, "consent.ads invalid"},
		{`{"consent": {"marketing": "granted"}}`, facts.Absent, "consent.marketing unknown_field"},
		{`{"consent": "granted"}`, facts.Absent, "consent invalid"},
	} {
		body := mustParse(t, test.body)
		require.Equal(t, test.wantAds, readConsent(body).Ads, test.body)
		require.Equal(t, test.wantRefused, refusedIn(body), test.body)
	}
}

func TestASaleKeepsItsAmountOnlyIfThatIsValid(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		metadata    string
		want        facts.Sale
		wantRefused string
	}{
		{`{"order_id": 7, "product": "MBA"}`, facts.Sale{OrderID: "7", Product: "MBA"}, ""},
		{`{"value": 19.9}`, facts.Sale{Cents: 1990, Currency: "BRL"}, ""},
		{`{"value": 5, "currency": "usd"}`, facts.Sale{Cents: 500, Currency: "USD"}, ""},
		{`{"value": "free", "order_id": "a"}`, facts.Sale{OrderID: "a"}, "metadata.value invalid"},
		{`{"value": 5, "currency": "reais"}`, facts.Sale{}, "metadata.currency invalid"},
	} {
		event := mustParse(t, `{}`)
		require.Equal(t, test.want, readSale(gjson.Parse(test.metadata), event), test.metadata)
		require.Equal(t, test.wantRefused, refusedIn(event), test.metadata)
	}
}

func TestAReferenceIsAVisitorKeyAndAnID(t *testing.T) {
	t.Parallel()
	const key = "a.visitor.key.with.dots"
	id := uuid.New()

	gotKey, gotID, ok := parseRef(" " + key + "." + id.String() + "\n")
	require.True(t, ok)
	require.Equal(t, key, gotKey)
	require.Equal(t, id, gotID)

	for _, ref := range []string{"", key, id.String(), "short." + id.String(), key + "." + uuid.Nil.String()} {
		_, _, ok := parseRef(ref)
		require.False(t, ok, ref)
	}
}
