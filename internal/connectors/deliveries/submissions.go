package deliveries

import (
	"context"
	"fmt"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/people"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/pipelines"
	"cortex/internal/shared/replica"
)

// submissionSender sends submissions to a CRM, one at a time.
type submissionSender struct {
	destination
}

func (submissionSender) batchSize() int { return 1 }

func (s submissionSender) send(ctx context.Context, batch []*Delivery) []error {
	delivery := batch[0]
	submission, err := s.prepare(ctx, delivery)
	if err != nil {
		return []error{err}
	}
	delivery.WasSent = true
	return []error{s.account.Vendor.SendSubmission(ctx, s.account.ForVendor, submission)}
}

// prepare reveals the person last, so that an earlier failure leaves no row in the access log.
func (s submissionSender) prepare(ctx context.Context, delivery *Delivery) (connector.Submission, error) {
	if delivery.Kind == Test {
		return connector.Submission{Reference: delivery.ID, At: delivery.OccurredAt, IsTest: true}, nil
	}
	submission, err := s.identifiedSubmission(ctx, delivery.SubmissionID)
	if err != nil {
		return connector.Submission{}, err
	}
	status, err := s.reader.Status(ctx, submission.PersonID)
	if err != nil {
		return connector.Submission{}, err
	}
	pipelineMap, err := postgres.Get(ctx, s.db, delivery.TenantID, func(tx *postgres.Tx) (pipelines.Map, error) {
		return replica.Configs(ctx, tx, facts.PipelineConfig)
	})
	if err != nil {
		return connector.Submission{}, fmt.Errorf("load the pipelines: %w", err)
	}
	person, err := s.reader.Reveal(ctx, submission.PersonID, people.ForCRM)
	if err != nil {
		return connector.Submission{}, err
	}
	if person.IsErased() {
		return connector.Submission{}, errErased
	}

	state := facts.NewState
	// A checkout's buyer is enrolled, though the order may reach identity a moment after the submission.
	if status.IsEnrolled || submission.Channel == facts.Checkout {
		state = facts.EnrolledState
	}
	pipeline, lane := pipelineMap.Route(submission.Fields, state)
	return connector.Submission{
		Reference: delivery.ID,
		At:        delivery.OccurredAt,
		Channel:   submission.Channel,
		URL:       submission.URL,
		Fields:    submission.Fields,
		Campaign:  submission.Campaign,
		Pseudonym: s.pseudonym(person.ID),
		Contact:   contactOf(person),
		Guardian:  guardianOf(person),
		Consent:   person.Consent,
		State:     state,
		Pipeline:  pipeline,
		Lane:      lane,
	}, nil
}

func contactOf(person people.Details) connector.Contact {
	return connector.Contact{
		Name:      person.Name(),
		Emails:    person.Values[pii.Email],
		Phones:    person.Values[pii.Phone],
		CPF:       person.Best(pii.CPF),
		BirthDate: person.Best(pii.BirthDate),
	}
}

func guardianOf(person people.Details) connector.Guardian {
	return connector.Guardian{
		Names:  person.Values[pii.GuardianName],
		Emails: person.Values[pii.GuardianEmail],
		Phones: person.Values[pii.GuardianPhone],
	}
}
