package ingest

import (
	"encoding/hex"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
)

const pseudonymBytes = 16

// pseudonym is the id by which one analytics tool knows a browser.
type pseudonym struct {
	lead  uuid.UUID
	tool  string
	value string
}

// addPseudonyms returns the browser's pseudonym for each of the page's tools. Each is a keyed hash of the tool and the
// lead, so no two tools can join their records. There are none unless both the payload and the browser's latest answer
// grant analytics.
func (w *writeSet) addPseudonyms(payload *freshPayload, pepper keyring.Hasher) map[string]string {
	isGranted := payload.Consent.Analytics == facts.Granted && payload.lead.Consent.Analytics == facts.Granted
	if !isGranted || len(payload.Tools) == 0 {
		return nil
	}
	byTool := make(map[string]string, len(payload.Tools))
	for _, tool := range payload.Tools {
		hash := pepper.Hash(payload.Tenant, tool, payload.lead.ID.String())
		value := hex.EncodeToString(hash[:pseudonymBytes])
		byTool[tool] = value
		w.pseudonyms.add(pseudonym{lead: payload.lead.ID, tool: tool, value: value})
	}
	return byTool
}

const insertPseudonyms = `
	INSERT INTO pseudonyms (tenant_id, lead_id, tool, pseudonym)
	SELECT current_tenant(), *
	FROM unnest($1::uuid[], $2::text[], $3::text[]) AS given (lead_id, tool, pseudonym)
	ON CONFLICT DO NOTHING`

func queuePseudonyms(batch *pgx.Batch, pseudonyms []pseudonym) {
	batch.Queue(insertPseudonyms,
		column(pseudonyms, func(p pseudonym) pgID { return p.lead }),
		column(pseudonyms, func(p pseudonym) string { return p.tool }),
		column(pseudonyms, func(p pseudonym) string { return p.value }),
	)
}
