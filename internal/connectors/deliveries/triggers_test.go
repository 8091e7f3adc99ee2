package deliveries

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/vendors/crm"
	"cortex/internal/connectors/vendors/googleads"
	"cortex/internal/connectors/vendors/hotmart"
	"cortex/internal/connectors/vendors/meta"
	"cortex/internal/facts"
)

func TestWhichVendorGetsWhichDelivery(t *testing.T) {
	t.Parallel()
	for cause, want := range map[trigger][2]Kind{
		{Channel: facts.Web}:                             {Submission, FormConversion},
		{Channel: facts.Webhook}:                         {Submission, FormConversion},
		{Channel: facts.WhatsApp}:                        {Submission, ""},
		{Channel: facts.Checkout}:                        {Submission, ""},
		{Channel: facts.Import}:                          {Submission, ""},
		{Channel: facts.CRM}:                             {"", ""},
		{Channel: facts.GoogleForm}:                      {Submission, ""},
		{Channel: facts.MetaForm}:                        {Submission, ""},
		{Channel: facts.MetaForm, Stage: facts.NewState}: {"", Stage},
		{Channel: facts.Import, ReportID: uuid.Max}:      {"", Enrolment},
		{IsPurchase: true, ReportID: uuid.Max}:           {"", Purchase},
		{IsPurchase: true}:                               {"", Purchase},
	} {
		require.Equal(t, want, [2]Kind{cause.kindFor(crm.Vendor), cause.kindFor(meta.Vendor)}, cause)
		require.Empty(t, cause.kindFor(hotmart.Vendor))
	}
	require.Empty(t, trigger{Stage: facts.QualifiedState}.kindFor(googleads.Vendor))
}
