package vault

import (
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/platform/ids"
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
	// IsValid is about the value's form; IsDisputed, about whose it is.
	IsValid       bool
	IsPlaceholder bool
	// IsListed is a placeholder on the tenant's own list, for as long as it is there.
	IsListed   bool
	IsDisputed bool
	// IsOneWord marks a name that is shown only for want of a fuller one.
	IsOneWord bool
	BoundAt   time.Time
	UnboundAt time.Time `bun:",nullzero"`
	RemovedBy uuid.UUID `bun:",nullzero"`
}

// Protect returns the row for a value that came in this mode, still without its submission and person.
func (v Vault) Protect(tenant uuid.UUID, value identifier.Identifier, mode sealing.Mode) (Attribute, error) {
	a := Attribute{
		ID: ids.New(), TenantID: tenant, Kind: value.Kind, ValueHash: v.Hash(tenant, value.Kind, value.Value),
		Country: value.Country, AcquisitionMode: mode, IsValid: value.Valid, IsPlaceholder: value.Placeholder,
		IsOneWord: value.Kind.Base() == pii.Name && len(names.Words(value.Value)) < 2,
	}
	// Using a phone or an address proves that one holds it, and nothing about what came with it.
	if mode == sealing.VerifiedPossession && a.Kind != pii.Email && a.Kind != pii.Phone {
		a.AcquisitionMode = sealing.Declared
	}
	var err error
	a.ValueEncrypted, err = v.Encrypt(tenant, a.ID, value.Value)
	return a, err
}

// Read decrypts a row's value.
func (v Vault) Read(a Attribute) (pii.Text, error) {
	return v.Decrypt(a.TenantID, a.ID, a.ValueEncrypted)
}

// IsClaim reports whether the value is fit to use. It is the column of that name.
func (a Attribute) IsClaim() bool {
	return a.IsValid && !a.IsPlaceholder && !a.IsListed && a.UnboundAt.IsZero() && a.RemovedBy == uuid.Nil
}
