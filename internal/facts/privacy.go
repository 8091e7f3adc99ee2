package facts

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/purge"
)

// What operators ask of identity on a person's behalf, or on the institution's.
const (
	ErasureRequested    broker.Type[ErasureRequest]    = "institutional.person_erasure.requested"
	RetentionRequested  broker.Type[RetentionRequest]  = "institutional.retention.requested"
	WithdrawalRequested broker.Type[WithdrawalRequest] = "institutional.consent_withdrawal.requested"
)

// ReapplicationRequested is what the command line asks of identity after a restore.
const ReapplicationRequested broker.Type[ReapplicationRequest] = "institutional.erasure_reapplication.requested"

// What every holder of a person's data obeys.
const (
	PersonErased     broker.Type[Erasure]    = "identity.person.erased"
	ConsentWithdrawn broker.Type[Withdrawal] = "identity.person.consent_withdrawn"
)

// Holders are the services that must report before an erasure is complete.
var Holders = []string{Identity, Tracking, Connectors}

// Purged is a holder's report on a batch of an erasure.
func Purged(holder string) broker.Type[purge.Report] {
	return broker.Type[purge.Report](holder + ".erasure.reported")
}

// The kinds of copy that no erasure reaches.
const (
	// InSystem is a CRM, a checkout or an ad platform that has the person's data.
	InSystem = "system"
	// InTool is an outside tool that knows one of their browsers by a pseudonym.
	InTool = "tool"
	// InExport is a file that an operator has downloaded.
	InExport = "export"
	// InBackup is the installation's own backups.
	InBackup = "backup"
)

// ErasureRequest asks for one person to be erased. The erasure takes the request's id.
type ErasureRequest struct {
	Request

	PersonID uuid.UUID `json:"person_id"`
	// PreviewVersion is that of the preview which the operator confirmed. It is empty if they named none.
	PreviewVersion string `json:"preview_version,omitempty"`
}

// RetentionRequest asks for everybody to be erased who never enrolled, and has sent nothing since a time.
type RetentionRequest struct {
	Request

	IdleSince time.Time `json:"idle_since"`
}

// ReapplicationRequest asks for an erasure that a restore has undone to be made again.
type ReapplicationRequest struct {
	Request
	Erased
}

// Erased is the ids that an [Erasure] named.
type Erased struct {
	People      []uuid.UUID `json:"person_ids"`
	Submissions []uuid.UUID `json:"submission_ids"`
	Leads       []uuid.UUID `json:"lead_ids"`
}

// Erasure names what identity has erased. A holder deletes all that it has on them.
type Erasure struct {
	purge.Batch

	// People includes those whom they had absorbed.
	People      []uuid.UUID `json:"person_ids"`
	Submissions []uuid.UUID `json:"submission_ids"`
	// Links has every lead that they used, with whoever is left on it. Its browsing goes, and other people's submissions stay.
	Links Links `json:"links"`
}

// WithdrawalRequest takes back a person's consent to some things.
type WithdrawalRequest struct {
	Request

	PersonID uuid.UUID     `json:"person_id"`
	Parts    []ConsentPart `json:"parts"`
}

// Withdrawal says that a person has refused other than through a page.
type Withdrawal struct {
	PersonID uuid.UUID     `json:"person_id"`
	Parts    []ConsentPart `json:"parts"`
	// Leads are the browsers that are theirs alone.
	Leads []uuid.UUID `json:"lead_ids"`
}

// Subjects returns the ids of what a fact is about: the narrowest thing that it names. So a
// sister's submission is hers, though it came from her brother's browser. An [Erasure] has no subject.
func Subjects(message broker.Message) []uuid.UUID {
	var event broker.Event[struct {
		CardRef

		Submission uuid.UUID `json:"submission_id"`
		Other      uuid.UUID `json:"other_id"`
		Lead       uuid.UUID `json:"lead_id"`
		Person     uuid.UUID `json:"person_id"`
		Candidate  uuid.UUID `json:"candidate_id"`
		Merge      uuid.UUID `json:"merge_id"`
		Attribute  uuid.UUID `json:"attribute_id"`
		A          uuid.UUID `json:"person_id_a"`
		B          uuid.UUID `json:"person_id_b"`
	}]
	_ = json.Unmarshal(message.Body, &event) // a malformed fact is about whatever could be read of it
	d := event.Data
	subjects := []uuid.UUID{cmp.Or(d.Submission, d.Other, d.Lead, d.Person, d.Candidate, d.Merge, d.Attribute), d.A, d.B}
	if d.Card != "" {
		subjects = append(subjects, d.Tombstone())
	}
	return slices.DeleteFunc(subjects, func(id uuid.UUID) bool { return id == uuid.Nil })
}
