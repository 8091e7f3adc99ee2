package identify

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/token"
)

// write stores a run's decisions, and answers its submissions.
func write(ctx context.Context, e *people.Editor, all []decided) error {
	leads := lists.Map(all, func(d decided) people.Lead { return people.LeadOf(d.Sent.Subject) })
	if err := people.RegisterLeads(ctx, e.Tx, leads...); err != nil {
		return err
	}

	plain, toFollowUp := lists.Partition(all, func(d decided) bool { return !d.needsFollowUp })
	if len(plain) > 0 {
		if err := store(ctx, e, plain); err != nil {
			return err
		}
		if err := answer(ctx, e, lists.Map(plain, func(d decided) *submission { return d.submission })); err != nil {
			return err
		}
	}
	// At most the last one needs a follow-up. It is stored once the others are answered, since until it is merged it
	// could make their browsers look shared.
	for _, last := range toFollowUp {
		if err := store(ctx, e, toFollowUp); err != nil {
			return err
		}
		if err := followUp(ctx, e.ForEvent(last.EventID), last); err != nil {
			return err
		}
		if err := answer(ctx, e, []*submission{last.submission}); err != nil {
			return err
		}
	}
	return nil
}

// store writes each table once.
func store(ctx context.Context, e *people.Editor, all []decided) error {
	var (
		created    []uuid.UUID
		rows       []*people.Submission
		joins      []*people.LineageStep
		values     []people.Values
		candidates []mergecandidate.Candidate
	)
	for _, one := range all {
		row := one.row
		if one.IsLeadErased {
			if err := distrustErasedBrowser(ctx, e, row); err != nil {
				return err
			}
		}
		if row.Joined {
			joins = append(joins, &people.LineageStep{
				Kind:          people.StepJoin,
				PersonID:      row.PersonID,
				SubmissionID:  row.ID,
				Grounds:       row.Grounds,
				SourceEventID: one.EventID,
			})
		} else {
			created = append(created, row.PersonID)
		}
		rows = append(rows, row)
		values = append(values, one.values)
		candidates = append(candidates, one.candidates...)
	}

	if err := e.CreatePeople(ctx, created...); err != nil {
		return err
	}
	if _, err := e.NewInsert().Model(&rows).Returning("NULL").Exec(ctx); err != nil {
		return fmt.Errorf("store submissions: %w", err)
	}
	if err := e.RecordSteps(ctx, joins...); err != nil {
		return err
	}
	if err := e.StoreValues(ctx, values...); err != nil {
		return err
	}
	if err := e.StoreCandidates(ctx, candidates); err != nil {
		return err
	}
	return auditEntered(ctx, e, all)
}

// auditEntered writes a row of the access log for each submission that an operator typed in.
func auditEntered(ctx context.Context, e *people.Editor, all []decided) error {
	for _, one := range all {
		if one.Author.ID == uuid.Nil {
			continue
		}
		kinds := lists.Map(one.values.Attributes, func(a vault.Attribute) string { return string(a.Kind) })
		err := accesslog.Record(ctx, e.Tx, token.Caller{ID: one.Author.ID, Name: one.Author.Name}, accesslog.Read{
			Operation: accesslog.Change,
			Purpose:   accesslog.Contact,
			Fields:    slices.Compact(kinds),
			People:    []uuid.UUID{one.row.PersonID},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// followUp makes the changes that a stored submission may cause elsewhere. Its values may show that two people are one,
// take a contact from its last user, or give a contact a second holder. An order may have been waiting for it.
func followUp(ctx context.Context, e *people.Editor, last decided) error {
	row := last.row
	if last.repeatsOwnForm {
		if err := keepValuesRemoved(ctx, e, row); err != nil {
			return err
		}
	}
	if last.isRepeat {
		if err := e.RefreshPeople(ctx, row.PersonID); err != nil {
			return err
		}
	} else if err := rematchSender(ctx, e, row); err != nil {
		return err
	}
	if !last.isLikeOthers {
		return nil
	}
	return e.ReviewGuesses(ctx, row.PersonID)
}

// keepValuesRemoved stops an exact repeat of a form from bringing back a value that an operator removed.
func keepValuesRemoved(ctx context.Context, e *people.Editor, repeat *people.Submission) error {
	_, err := e.ExecContext(ctx, `
		UPDATE attributes a
		SET removed_by = removed.removed_by
		FROM attributes removed
		WHERE a.submission_id = ?
			AND (removed.person_id, removed.value_hash) = (a.person_id, a.value_hash)
			AND removed.removed_by IS NOT NULL`,
		repeat.ID)
	if err != nil {
		return fmt.Errorf("keep removed values removed: %w", err)
	}
	return nil
}

// answer settles the consent of undated imports, and publishes whose each stored submission now is.
func answer(ctx context.Context, e *people.Editor, submissions []*submission) error {
	if err := dropRefusedGrants(ctx, e, submissions); err != nil {
		return err
	}
	if err := updateBrowserDetails(ctx, e, submissions); err != nil {
		return err
	}
	links, err := e.RefreshLinks(ctx, lists.Map(submissions, func(s *submission) uuid.UUID { return s.row.ID })...)
	if err != nil {
		return err
	}

	answers := make([]broker.Fact, len(submissions))
	for i, incoming := range submissions {
		own := linksOf(incoming.row, links)
		answers[i] = facts.PersonIdentified.With(facts.Identification{
			Links:        own,
			Grounds:      incoming.row.Grounds,
			InboxID:      incoming.Sent.InboxID,
			SubmissionID: incoming.row.ID,
			PersonID:     own.Submissions[0].PersonID,
		}).CausedBy(incoming.Trace)
	}
	return e.Store.Outbox.Add(ctx, e.Tx, answers...)
}

// linksOf returns the part of a run's links that is about one of its submissions.
func linksOf(row *people.Submission, all facts.Links) facts.Links {
	lead := slices.IndexFunc(all.Leads, func(link facts.LeadLink) bool { return link.LeadID == row.LeadID })
	own := slices.IndexFunc(
		all.Submissions,
		func(link facts.SubmissionLink) bool { return link.SubmissionID == row.ID },
	)
	return facts.Links{Version: all.Version, Leads: all.Leads[lead : lead+1], Submissions: all.Submissions[own : own+1]}
}
