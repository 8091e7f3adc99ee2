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
// lead, so no two tools can join their records. There are none unless both the visit and the browser's latest answer
// grant analytics.
func (w *writeSet) addPseudonyms(visit *freshVisit, pepper keyring.Hasher) map[string]string {
	isGranted := visit.Consent.Analytics == facts.Granted && visit.lead.Consent.Analytics == facts.Granted
	if !isGranted || len(visit.Tools) == 0 {
		return nil
	}
	byTool := make(map[string]string, len(visit.Tools))
	for _, tool := range visit.Tools {
		hash := pepper.Hash(visit.Tenant, tool, visit.lead.ID.String())
		value := hex.EncodeToString(hash[:pseudonymBytes])
		byTool[tool] = value
		w.pseudonyms.add(pseudonym{lead: visit.lead.ID, tool: tool, value: value})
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
