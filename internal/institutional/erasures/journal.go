package erasures

import (
	"context"
	"encoding/hex"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/keyring"
)

// An entry is one word, of characters that no log format escapes, so it can be found in any of them:
//
//	cortex-erasure:TENANT:ERASURE:BATCH:COUNT:pID.sID.lID:SIGNATURE
//
// COUNT is how many ids the batch has over all its entries. An entry is signed because reapplying it erases people,
// and strangers can put text in some logs, such as a proxy's.
const (
	marker = "cortex-erasure:"
	// idsPerEntry keeps a line under 4 KiB, above which logs begin to cut or split them.
	idsPerEntry = 80

	personTag, submissionTag, leadTag = "p", "s", "l"
)

const journalMessage = "erased: keep this line for as long as any older backup"

// Journal returns the handler that logs the ids of all that identity erases, whatever the log level. Restoring a
// backup undoes the later erasures together with their receipts, and then the log is the only record of them.
func Journal(log *slog.Logger, key keyring.Hasher) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.Erasure]) error {
		for _, entry := range formatEntries(key, event.Tenant, event.Data) {
			line := slog.NewRecord(time.Now(), slog.LevelInfo, journalMessage, 0)
			line.Add("entry", entry)
			// Calling the handler directly skips the check of the level, and reports a failure to write.
			if err := log.Handler().Handle(ctx, line); err != nil {
				return fmt.Errorf("log the erasure: %w", err)
			}
		}
		return nil
	}, facts.PersonErased)
}

func formatEntries(key keyring.Hasher, tenant uuid.UUID, erased facts.Erasure) []string {
	var taggedIDs []string
	for _, id := range erased.People {
		taggedIDs = append(taggedIDs, personTag+id.String())
	}
	for _, id := range erased.Submissions {
		taggedIDs = append(taggedIDs, submissionTag+id.String())
	}
	for _, link := range erased.Links.Leads {
		taggedIDs = append(taggedIDs, leadTag+link.LeadID.String())
	}

	header := fmt.Sprintf("%s:%s:%s:%d:", tenant, erased.ErasureID, erased.BatchID, len(taggedIDs))
	var entries []string
	for part := range slices.Chunk(taggedIDs, idsPerEntry) {
		body := header + strings.Join(part, ".")
		entries = append(entries, marker+body+":"+sign(key, tenant, body))
	}
	return entries
}

func sign(key keyring.Hasher, tenant uuid.UUID, body string) string {
	return hex.EncodeToString(key.Hash(tenant, "erasure", body)[:16])
}
