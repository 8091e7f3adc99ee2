// Package enrolments keeps tracking's copy of each person's enrolments, which identity decides. Package journey shows
// them as events, and package totals counts those that stand.
package enrolments

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/totals"
)

// upsertEnrolments keeps the highest version. It also has the totals count again the person's submissions, and those
// that the enrolments name, which another fact may be moving to the person at this moment.
const upsertEnrolments = `
	INSERT INTO person_enrolments AS stored (tenant_id, person_id, version, enrolments)
	VALUES (current_tenant(), ?person_id, ?version, ?enrolments)
	ON CONFLICT (tenant_id, person_id) DO UPDATE
	SET version = excluded.version, enrolments = excluded.enrolments
	WHERE stored.version < excluded.version;

	` + totals.Recount + `person_id = ?person_id;
	` + totals.Recount + `id = ANY (?submission_ids)`

// Handler applies [facts.EnrolmentsChanged].
func Handler(db *postgres.DB) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.PersonEnrolments]) error {
		state := event.Data
		submissions := lists.Map(state.Enrolments, func(e facts.Enrolment) uuid.UUID { return e.SubmissionID })
		return erasure.SkipIfErased(ctx, db, event.Tenant, []uuid.UUID{state.PersonID}, func(tx *postgres.Tx) error {
			_, err := tx.ExecContext(ctx, upsertEnrolments, postgres.Args{
				"person_id":      state.PersonID,
				"version":        state.Version,
				"enrolments":     state.Enrolments,
				"submission_ids": postgres.IDs(submissions),
			})
			if err != nil {
				return fmt.Errorf("store a person's enrolments: %w", err)
			}
			return nil
		})
	}, facts.EnrolmentsChanged)
}
