package deliveries

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestWhoIsToldOfWhat(t *testing.T) {
	t.Parallel()
	for o, want := range map[occasion][2]Kind{
		{Channel: facts.Web}:      {Submission, Lead},
		{Channel: facts.Webhook}:  {Submission, Lead},
		{Channel: facts.WhatsApp}: {Submission, ""},
		{Channel: facts.Checkout}: {Submission, ""},
		{Channel: facts.Import}:   {Submission, ""},
		{IsPurchase: true}:        {"", Purchase},
	} {
		require.Equal(t, want, [2]Kind{o.kindFor(facts.CRM), o.kindFor(facts.Meta)}, o)
		require.Empty(t, o.kindFor(facts.Hotmart))
	}
}
