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
	return g.changeAccount(ctx, id, version, func(account *ServiceAccount) error {
		if err := account.retireSecret(time.Now(), time.Duration(graceHours)*time.Hour); err != nil {
			return err
		}
		return g.newSecret(ctx, account)
	})
}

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

func (g Grantor) newSecret(ctx context.Context, account *ServiceAccount) error {
	account.Secret = ids.NewSecret("cs_")
	account.SecretHash, account.SecretIssuedAt = ids.HashSecret(account.Secret), time.Now()

	knownTo, err := g.witnesses(ctx)
	if len(account.OldSecrets) > 0 {
		knownTo = ids.Distinct(append(knownTo, account.KnownTo...))
	}
	account.KnownTo = knownTo
	return err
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

func (a *ServiceAccount) accepts(secret string, now time.Time) bool {
	hash := ids.HashSecret(secret)
	matches := func(stored []byte) bool { return subtle.ConstantTimeCompare(stored, hash) == 1 }
	return matches(a.SecretHash) ||
		slices.ContainsFunc(a.WorkingOldSecrets(now), func(old OldSecret) bool { return matches(old.Hash) })
}
