package deliveries

import (
	"context"
	"fmt"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/people"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/pipelines"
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
	return []error{s.submit(ctx, submission)}
}

// submit has the vendor send a submission, and records the card if the CRM's answer names one.
func (s submissionSender) submit(ctx context.Context, submission connector.Submission) error {
	card, err := s.account.Vendor.SendSubmission(ctx, s.account.ForVendor, submission)
	if err != nil {
		return err
	}
	if card == nil {
		return nil
	}
	if err := s.recorder.RecordCreated(ctx, s.account, submission.Reference, *card); err != nil {
		return fmt.Errorf("record the CRM's card: %w", err)
	}
	return nil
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
		return configcopy.Configs(ctx, tx, facts.PipelineConfig)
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
		Person:    personDataOf(person),
		Guardian:  guardianOf(person),
		Consent:   person.Consent,
		State:     state,
		Pipeline:  pipeline,
		Lane:      lane,
	}, nil
}

func personDataOf(person people.Details) connector.PersonData {
	return connector.PersonData{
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
