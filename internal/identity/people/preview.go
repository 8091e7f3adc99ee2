package people

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// recentMerge is how long another operator's merge stops an erasure that names no preview.
const recentMerge = 24 * time.Hour

// PreviewVersion identifies who an erasure of the subject would take. It changes with every merge, unmerge and detach.
// A new submission does not change it, or a public form could keep somebody from being erased.
func PreviewVersion(ctx context.Context, tx *postgres.Tx, subject *Subject) (string, error) {
	var steps []uuid.UUID
	err := tx.NewRaw(`
		SELECT id FROM person_merges
		WHERE kind <> '`+string(joined)+`' AND (person_id = ANY (?people) OR other_id = ANY (?people))`,
		subject).Scan(ctx, &steps)
	if err != nil {
		return "", fmt.Errorf("read the lineage for a preview: %w", err)
	}
	hash := sha256.New()
	for _, id := range union(subject.People, steps) {
		hash.Write(id[:])
	}
	return hex.EncodeToString(hash.Sum(nil)[:8]), nil
}

// requirePreviewed refuses an erasure that may take somebody whom its author has not seen.
func (l *Ledger) requirePreviewed(ctx context.Context, person uuid.UUID, request facts.ErasureRequest) error {
	if request.PreviewVersion == "" {
		return l.requireNoRecentMerge(ctx, person, request.ActorID)
	}
	subject, err := SubjectOf(ctx, l.Tx, person)
	if err != nil {
		return err
	}
	current, err := PreviewVersion(ctx, l.Tx, subject)
	if err != nil {
		return err
	}
	if current != request.PreviewVersion {
		return refuse("stale_preview", "that person has been merged or parted since that preview: look at a new one")
	}
	return nil
}

// requireNoRecentMerge stands in for a preview. The author knows of their own merges, and the matcher's are beyond
// doubt, but another operator may have just added anybody.
func (l *Ledger) requireNoRecentMerge(ctx context.Context, person, author uuid.UUID) error {
	found, err := l.NewSelect().Model((*lineage)(nil)).
		Join("JOIN commands ON commands.id = step.command_id").
		Where("step.other_id = ANY ((SELECT ids_of(?))::uuid[])", person).
		Where("step.kind = ? AND step.created_at > ?", merged, time.Now().Add(-recentMerge)).
		Where("commands.actor_id <> ?", author).
		Where(stands).
		Exists(ctx)
	if err != nil {
		return fmt.Errorf("look for recent merges: %w", err)
	}
	if found {
		return refuse("stale_preview",
			"another operator has recently merged somebody with that person: look at a preview, and give its version")
	}
	return nil
}
