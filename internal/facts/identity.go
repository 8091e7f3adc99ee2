package facts

import (
	"time"

	"github.com/google/uuid"
)

// Identity's facts about people. They hold ids and the grounds of a decision, never personal data.
var (
	// PersonIdentified is identity's answer to a submission.
	PersonIdentified = define[Identification]("identity.person.identified")
	// PersonMerged says that one person's id now stands for another's.
	PersonMerged = define[Regrouping]("identity.person.merged")
	// PersonUnmerged says that a merge was undone, or that a submission was taken from its person.
	PersonUnmerged = define[Regrouping]("identity.person.unmerged")
	// PersonCorrected says that an operator has corrected or removed one of a person's values.
	PersonCorrected = define[Correction]("identity.person.corrected")
	// PersonOrderApproved repeats an [OrderApproved] that named only a person, or came from an outside service, with
	// the submission that it now follows.
	PersonOrderApproved = define[Order]("identity.person.order_approved")
	// PersonOrderRefunded is the same for an [OrderRefunded].
	PersonOrderRefunded = define[Order]("identity.person.order_refunded")
)

// Grounds say why something was decided, so that it can be explained long after.
type Grounds struct {
	// Signal is the kind of evidence that decided it.
	Signal     string  `json:"signal"`
	Confidence float64 `json:"confidence"`
	// WeightsVersion is the version of the matcher's settings that was used.
	WeightsVersion int `json:"weights_version"`
}

// Identification says whose a submission is.
type Identification struct {
	Links
	Grounds

	InboxID      uuid.UUID `json:"delivery_id"`
	SubmissionID uuid.UUID `json:"submission_id"`
	PersonID     uuid.UUID `json:"person_id"`
}

// Subjects implements [Personal].
func (i Identification) Subjects() []uuid.UUID { return []uuid.UUID{i.SubmissionID} }

// Regrouping moves submissions between two people.
type Regrouping struct {
	Links
	Grounds

	MergeID uuid.UUID `json:"merge_id"`
	// PersonID is who stays.
	PersonID uuid.UUID `json:"person_id"`
	// OtherID is who was absorbed into the one who stays, or has come out of them.
	OtherID uuid.UUID `json:"other_id"`
}

// Subjects is the person who moved: the fact is still needed if only the one who stayed is erased.
func (r Regrouping) Subjects() []uuid.UUID { return []uuid.UUID{r.OtherID} }

// Correction names the kinds of value that have changed, and never a value. Whoever keeps a copy reads the person
// again.
type Correction struct {
	// CorrectionID is the operator's command. It is the same if the fact comes again.
	CorrectionID uuid.UUID `json:"correction_id"`
	PersonID     uuid.UUID `json:"person_id"`
	// Submissions are those that had the wrong value.
	Submissions []uuid.UUID `json:"submission_ids"`
	// Kinds are such as name, phone and guardian_email.
	Kinds []string `json:"kinds"`
}

// Subjects implements [Personal].
func (c Correction) Subjects() []uuid.UUID { return []uuid.UUID{c.PersonID} }

// Links is the whole new state of everything that a decision touched. A consumer
// keeps the highest version of each lead and submission, so the order and the
// repetition of facts do not matter.
type Links struct {
	// Version orders the facts. Keep the highest for each lead and each submission.
	Version int64 `json:"version"`
	// Leads is the whole new state of each lead that was touched.
	Leads []LeadLink `json:"leads"`
	// Submissions gives the person of each submission that was touched.
	Submissions []SubmissionLink `json:"submissions"`
}

// LeadLink lists the people who have sent a form from a lead.
type LeadLink struct {
	LeadID uuid.UUID `json:"lead_id"`
	Shared bool      `json:"shared"`
	People []Binding `json:"people"`
}

// Binding records a person's first submission from a lead.
type Binding struct {
	PersonID     uuid.UUID `json:"person_id"`
	SubmissionID uuid.UUID `json:"submission_id"`
	BoundAt      time.Time `json:"bound_at"`
}

// SubmissionLink names a submission's person.
type SubmissionLink struct {
	SubmissionID uuid.UUID `json:"submission_id"`
	PersonID     uuid.UUID `json:"person_id"`
}
