package vault

import (
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Attribute is one value of one submission, as it is stored.
type Attribute struct {
	ID              uuid.UUID `bun:",pk"`
	TenantID        uuid.UUID
	PersonID        uuid.UUID
	SubmissionID    uuid.UUID
	Kind            pii.Kind
	ValueEncrypted  []byte
	ValueHash       []byte
	Country         string
	AcquisitionMode sealing.Mode
	// IsValid means that the value is well formed, such as a CPF whose check digits agree.
	IsValid bool
	// IsPlaceholder marks a value that people type to get past a form, such as naotem@naotem.com.
	IsPlaceholder bool
	// IsListed marks a placeholder on the tenant's own list, for as long as it is there.
	IsListed bool
	// IsDisputed means that the value is somebody else's, or that another of the person's contradicts it.
	IsDisputed bool
	// IsOneWord marks a name that is shown only for want of a fuller one.
	IsOneWord bool
	// BoundAt is when the value was given. UnboundAt is when a contact passed to somebody else, if it has.
	BoundAt   time.Time
	UnboundAt time.Time `bun:",nullzero"`
	// RemovedBy is the command in which an operator said that the value is wrong, if one has.
	RemovedBy uuid.UUID `bun:",nullzero"`
}

// Protect returns the row for a value that came in this mode, still without its submission and person. The order of
// ids is that in which values were given, and decides who gave one first.
func (v Vault) Protect(tenant, id uuid.UUID, value identifier.Identifier, mode sealing.Mode) (Attribute, error) {
	// Using a phone or an address proves that one holds it, and nothing about what came with it.
	if mode == sealing.VerifiedPossession && !value.Kind.IsContact() {
		mode = sealing.Declared
	}
	encrypted, err := v.Encrypt(tenant, id, value.Value)
	if err != nil {
		return Attribute{}, err
	}
	return Attribute{
		ID:              id,
		TenantID:        tenant,
		Kind:            value.Kind,
		ValueEncrypted:  encrypted,
		ValueHash:       v.Hash(tenant, value.Kind, value.Value),
		Country:         value.Country,
		AcquisitionMode: mode,
		IsValid:         value.Valid,
		IsPlaceholder:   value.Placeholder,
		IsOneWord:       value.Kind.Base() == pii.Name && len(names.Words(value.Value)) < 2,
	}, nil
}

// Read decrypts a row's value.
func (v Vault) Read(attribute Attribute) (pii.Text, error) {
	return v.Decrypt(attribute.TenantID, attribute.ID, attribute.ValueEncrypted)
}

// IsClaim reports whether the value is fit to use. It must agree with the generated column is_claim.
func (a Attribute) IsClaim() bool {
	return a.IsValid && !a.IsPlaceholder && !a.IsListed && a.UnboundAt.IsZero() && a.RemovedBy == uuid.Nil
}
