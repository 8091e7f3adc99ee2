package access

import (
	"context"
	"crypto/subtle"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
)

const (
	maxGraceHours = 30 * 24
	maxOldSecrets = 5
)

// OldSecret is a service account's secret that has been replaced, and works until its grace ends.
type OldSecret struct {
	Hash  []byte    `json:"hash"`
	Until time.Time `json:"until"`
}

// RotateSecret makes a new secret. The old one works for some hours more, so that the program can be changed without
// an outage, and older ones keep the grace that they were given. With no grace, all of them stop at once.
func (g Grantor) RotateSecret(ctx context.Context, id uuid.UUID, version, graceHours int) (*ServiceAccount, error) {
	if graceHours < 0 || graceHours > maxGraceHours {
		return nil, fault.BadInput.Because("grace_out_of_range",
			"the old secret can be kept for 0 to %d hours", maxGraceHours)
	}
	return g.updateServiceAccount(ctx, id, version, func(account *ServiceAccount) error {
		if err := account.retireSecret(time.Now(), time.Duration(graceHours)*time.Hour); err != nil {
			return err
		}
		return g.newSecret(ctx, account)
	})
}

// retireSecret adds the current secret to the old ones, and forgets those whose grace has ended.
func (a *ServiceAccount) retireSecret(now time.Time, grace time.Duration) error {
	if grace == 0 {
		a.OldSecrets = nil
		return nil
	}
	working := a.WorkingOldSecrets(now)
	if len(working) >= maxOldSecrets {
		return fault.LimitExceeded.Because(
			"too_many_secrets",
			"%d old secrets still work: wait for one to end, or rotate with no grace, which ends them all",
			maxOldSecrets,
		)
	}
	working = append(working, OldSecret{Hash: a.SecretHash, Until: now.Add(grace)})
	a.OldSecrets = working
	return nil
}

// newSecret gives the account a new secret. Earlier issuers stay on record while an old secret still works.
func (g Grantor) newSecret(ctx context.Context, account *ServiceAccount) error {
	issuers, err := g.issuersOfNewCredential(ctx)
	if err != nil {
		return err
	}
	if len(account.OldSecrets) > 0 {
		issuers = ids.Distinct(append(issuers, account.CredentialIssuers...))
	}
	account.CredentialIssuers = issuers
	account.Secret = ids.NewSecret("cs_")
	account.SecretHash = ids.HashSecret(account.Secret)
	account.SecretIssuedAt = time.Now()
	return nil
}

// WorkingOldSecrets returns the old secrets whose grace has not ended, oldest first.
func (a *ServiceAccount) WorkingOldSecrets(now time.Time) []OldSecret {
	return slices.DeleteFunc(slices.Clone(a.OldSecrets), func(old OldSecret) bool { return !old.Until.After(now) })
}

// PreviousSecretUntil returns the end of the grace of the secret before the current one, or zero if it had none.
func (a *ServiceAccount) PreviousSecretUntil() time.Time {
	if len(a.OldSecrets) == 0 {
		return time.Time{}
	}
	return a.OldSecrets[len(a.OldSecrets)-1].Until
}

// acceptsSecret reports whether the secret is the current one, or an old one that is still in its grace.
func (a *ServiceAccount) acceptsSecret(secret string, now time.Time) bool {
	hash := ids.HashSecret(secret)
	matches := func(stored []byte) bool { return subtle.ConstantTimeCompare(stored, hash) == 1 }
	if matches(a.SecretHash) {
		return true
	}
	return slices.ContainsFunc(a.WorkingOldSecrets(now), func(old OldSecret) bool { return matches(old.Hash) })
}
