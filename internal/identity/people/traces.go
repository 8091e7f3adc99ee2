package people

import (
	"bytes"
	"context"
	"encoding/hex"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/names"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// trace is what is kept of an erased person, as keyed hashes, in order to know a
// submission of theirs that was received before the erasure and arrives after it.
type trace struct {
	bun.BaseModel `bun:"erased_traits"`

	ID        uuid.UUID
	TenantID  uuid.UUID
	PersonID  uuid.UUID
	ErasureID uuid.UUID
	ErasedAt  time.Time
	Traits    struct {
		Names        []names.Outline
		SocialNames  []names.Outline
		Claims       []matching.Claim // with their hashes in hex
		Leads, Apart []uuid.UUID
		Forms        []form
	} `bun:"type:jsonb"`
}

// form is enough of a submission to know an exact repeat of it.
type form struct {
	LeadID      uuid.UUID
	Fingerprint []byte
}

func (l *Ledger) hashWord(word string) string {
	return hex.EncodeToString(l.store.Vault.Hash(l.Tenant, "erased word", pii.Text(word))[:12])
}

func (l *Ledger) remember(ctx context.Context, of trace, profile matching.Profile, forms ...form) error {
	row := trace{
		ID:        ids.New(),
		TenantID:  l.Tenant,
		PersonID:  of.PersonID,
		ErasureID: of.ErasureID,
		ErasedAt:  of.ErasedAt,
	}
	row.Traits.Leads, row.Traits.Apart, row.Traits.Forms = profile.Leads, profile.Apart, forms
	for _, name := range profile.Names {
		row.Traits.Names = append(row.Traits.Names, names.OutlineOf(name, l.hashWord))
	}
	for _, name := range profile.SocialNames {
		row.Traits.SocialNames = append(row.Traits.SocialNames, names.OutlineOf(name, l.hashWord))
	}
	for _, claim := range profile.Claims {
		claim.Hash, claim.Twin = hex.EncodeToString([]byte(claim.Hash)), ""
		row.Traits.Claims = append(row.Traits.Claims, claim)
	}
	_, err := l.NewInsert().Model(&row).Exec(ctx)
	return err
}

// dropIfErased erases a new submission, and reports that it did, if it was received before
// an erasure and the matcher would have joined it to that person. A sibling's is left alone.
func (l *Ledger) dropIfErased(
	ctx context.Context, traces []trace, row *submission, said matching.Profile, mode sealing.Mode,
) (bool, error) {
	if len(traces) == 0 {
		return false, nil
	}
	// A repeat among the living counts only if it came first. A later one may be the erased person's return.
	repeat, err := l.repeatOf(ctx, row, mode, &row.ReceivedAt)
	if err != nil {
		return false, err
	}
	whose, err := l.erasedMatch(ctx, traces, said, closestRepeat(repeat, traces, row, mode))
	if err != nil || whose == nil {
		return false, err
	}

	if err := l.remember(ctx, *whose, said, form{row.LeadID, row.Fingerprint}); err != nil {
		return false, err
	}
	subject := &Subject{Submissions: []uuid.UUID{row.ID}, Leads: []uuid.UUID{row.LeadID}}
	used, err := l.NewSelect().Table("submissions").Where("lead_id = ?", row.LeadID).Exists(ctx)
	if err != nil {
		return false, err
	}
	if !used {
		subject.OwnLeads = subject.Leads
	}
	return true, l.purge(ctx, facts.ErasureBatch{ErasureID: whose.ErasureID}, subject)
}

// revivesErased reports whether a second report, received before an erasure, would make its person the erased one.
func (l *Ledger) revivesErased(
	ctx context.Context,
	row *submission,
	received time.Time,
	attributes []vault.Attribute,
) (bool, error) {
	traces, err := l.tracesSince(ctx, received)
	if err != nil || len(traces) == 0 {
		return false, err
	}
	completed, err := l.profileOf(row.PersonID, attributes, row.LeadID)
	if err != nil {
		return false, err
	}
	whose, err := l.erasedMatch(ctx, traces, completed, matching.Repeat{})
	return whose != nil, err
}

func (l *Ledger) tracesSince(ctx context.Context, received time.Time) (traces []trace, err error) {
	err = l.NewSelect().Model(&traces).Where("erased_at >= ?", received).Order("id").Scan(ctx)
	return traces, err
}

// closestRepeat takes an erased person's repeat if the living have none, or if only it came from the same browser.
func closestRepeat(repeat matching.Repeat, traces []trace, row *submission, mode sealing.Mode) matching.Repeat {
	for _, t := range traces {
		for _, sent := range t.Traits.Forms {
			sameBrowser := mode != sealing.VerifiedPossession && sent.LeadID == row.LeadID
			if bytes.Equal(sent.Fingerprint, row.Fingerprint) &&
				(repeat.Person == uuid.Nil || sameBrowser && !repeat.SameBrowser) {
				repeat = matching.Repeat{Person: t.PersonID, SameBrowser: sameBrowser}
			}
		}
	}
	return repeat
}

// erasedMatch lets the matcher choose among the erased and the living. It returns a trace of its choice, or nil.
func (l *Ledger) erasedMatch(
	ctx context.Context,
	traces []trace,
	said matching.Profile,
	repeat matching.Repeat,
) (*trace, error) {
	matcher, living, err := l.neighbours(ctx, said)
	if err != nil {
		return nil, err
	}
	erased := l.erasedProfiles(traces, said, living)
	// The erased go first, and so win a tie with the new person whom they have since become.
	decision := matcher.Decide(said, repeat, slices.Concat(erased, living))
	if i := slices.IndexFunc(
		traces,
		func(t trace) bool { return t.PersonID == decision.Person },
	); i >= 0 &&
		decision.Joins {
		return &traces[i], nil
	}
	return nil, nil
}

// erasedProfiles returns one profile for each erased person, with names that can be compared with those of the
// submission and of the living.
func (l *Ledger) erasedProfiles(traces []trace, said matching.Profile, living []matching.Profile) []matching.Profile {
	known := slices.Clone(said.Names)
	for _, person := range living {
		known = append(known, person.Names...)
	}
	recall := names.Recall(known, l.hashWord)

	var erased []matching.Profile
	for _, t := range traces {
		i := slices.IndexFunc(erased, func(p matching.Profile) bool { return p.ID == t.PersonID })
		if i < 0 {
			i = len(erased)
			erased = append(erased, matching.Profile{ID: t.PersonID})
		}
		t.addTo(&erased[i], recall)
	}
	return erased
}

func (t trace) addTo(profile *matching.Profile, recall func(names.Outline) pii.Text) {
	profile.Leads, profile.Apart = append(profile.Leads, t.Traits.Leads...), append(profile.Apart, t.Traits.Apart...)
	for _, outline := range t.Traits.Names {
		profile.Names = append(profile.Names, recall(outline))
	}
	for _, outline := range t.Traits.SocialNames {
		profile.SocialNames = append(profile.SocialNames, recall(outline))
	}
	for _, claim := range t.Traits.Claims {
		hash, _ := hex.DecodeString(claim.Hash) // remember wrote it
		claim.Hash = string(hash)
		profile.Claims = append(profile.Claims, claim)
	}
}
