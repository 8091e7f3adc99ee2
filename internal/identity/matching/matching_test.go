package matching_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

var (
	now            = time.Date(2027, 3, 14, 0, 0, 0, 0, time.UTC)
	first, second  = uuid.UUID{1}, uuid.UUID{2}
	browser        = []uuid.UUID{{9}}
	modes          = map[string]sealing.Mode{"used": sealing.VerifiedPossession, "paid": sealing.VerifiedTransaction}
	ages           = map[string]float64{"half-worn": 180 + 365.0/2, "worn": 180 + 365}
	defaultMatcher = matching.Matcher{Weights: matching.Defaults(), Now: now}
)

// profile reads claims written as KIND:VALUE, followed by any of: a country, used,
// paid, disputed, half-worn, worn, and twin:VALUE. The word here adds the one browser.
func profile(name pii.Text, claims ...string) matching.Profile {
	var p matching.Profile
	if name != "" {
		p.Names = []pii.Text{name}
	}
	for _, text := range claims {
		if text == "here" {
			p.Leads = browser
			continue
		}
		words := strings.Fields(text)
		kind, _, _ := strings.Cut(words[0], ":")
		claim := matching.Claim{
			Trait: matching.Trait{Kind: pii.Kind(kind), Hash: words[0]},
			Mode:  sealing.Declared,
			At:    now,
		}
		if claim.Kind == pii.CPF {
			claim.Country = "BR"
		}
		for _, word := range words[1:] {
			claim.Mode, claim.Disputed = cmp.Or(modes[word], claim.Mode), claim.Disputed || word == "disputed"
			claim.At = claim.At.Add(-time.Duration(ages[word] * 24 * float64(time.Hour)))
			if twin, ok := strings.CutPrefix(word, "twin:"); ok {
				claim.Twin = "phone:" + twin
			} else if len(word) == 2 {
				claim.Country = word
			}
		}
		p.Claims = append(p.Claims, claim)
	}
	return p
}

func TestTheWeightOfEachSignal(t *testing.T) {
	t.Parallel()
	const ana, partial, bruno = "Ana Lima", "Ana", "Bruno Lima"
	for _, c := range []struct {
		name       pii.Text
		sent, held string
		reach      matching.Reach
		want       float64
	}{
		{name: bruno, sent: "cpf:1 paid", held: "cpf:1", want: 0.99},
		{name: ana, sent: "cpf:1", held: "cpf:1 paid", want: 0.97},
		{name: bruno, sent: "cpf:1", held: "cpf:1", want: 0.80},
		{name: ana, sent: "cpf:1 disputed", held: "cpf:1 disputed"},
		{name: ana, sent: "passport:1 PT", held: "passport:1 PT", want: 0.97},
		{name: ana, sent: "passport:1 PT", held: "passport:1 BR", want: 0.75},
		{name: ana, sent: "passport:1", held: "passport:1", want: 0.75},
		{name: bruno, sent: "phone:1 used", held: "phone:1 used", want: 0.95},
		{name: partial, sent: "email:1 paid", held: "email:1 used", want: 0.95},
		{name: bruno, sent: "email:1 paid", held: "email:1 paid", want: 0.80},
		{name: bruno, sent: "phone:1 paid", held: "phone:1 used", want: 0.80},
		{name: bruno, sent: "phone:1 used", held: "phone:1 paid", want: 0.80},
		{name: ana, sent: "phone:1 used", held: "phone:1 used half-worn", want: 0.90},
		{name: ana, sent: "phone:1 used", held: "phone:1 used worn", want: 0.85},
		{name: bruno, sent: "phone:1 used", held: "phone:1 used worn", want: 0.70},
		{name: ana, sent: "phone:1", held: "phone:1 used", want: 0.92},
		{name: ana, sent: "phone:1 used", held: "phone:1 worn", want: 0.92},
		{name: ana, sent: "phone:1", held: "phone:1 used worn", want: 0.85},
		{name: partial, sent: "phone:1", held: "phone:1 used", want: 0.80},
		{name: ana, sent: "email:1", held: "email:1 used", reach: matching.Reach{Leads: 11}, want: 0.92},
		{name: partial, sent: "email:1", held: "email:1", reach: matching.Reach{Leads: 10}, want: 0.92},
		{name: partial, sent: "email:1", held: "email:1", reach: matching.Reach{Leads: 11}, want: 0.80},
		{name: bruno, sent: "email:1", held: "email:1", want: 0.80},
		{name: ana, sent: "email:1", held: "email:1", reach: matching.Reach{People: 11}},
		{name: ana, sent: "phone:1", held: "phone:1", want: 0.85},
		{name: partial, sent: "phone:1", held: "phone:1", want: 0.70},
		{name: ana, sent: "phone:1 used twin:2", held: "phone:2 used", want: 0.80},
		{name: ana, sent: "phone:1,here", held: "phone:1,here", want: 0.95},
		{name: partial, sent: "phone:1,here", held: "phone:1,here", want: 0.70},
		{name: ana, sent: "birth_date:1", held: "birth_date:1", want: 0.75},
		{name: partial, sent: "birth_date:1", held: "birth_date:1"},
		{name: ana, sent: "rg:1,cnpj:1,here", held: "rg:1,cnpj:1,here"},
		{name: bruno, sent: "email:1,phone:1", held: "email:1,phone:1", want: 0.80}, // never a sum
	} {
		sent, matcher := profile(c.name, strings.Split(c.sent, ",")...), defaultMatcher
		matcher.Reach = map[string]matching.Reach{sent.Claims[0].Hash: c.reach}
		require.InDelta(
			t,
			c.want,
			matcher.Weigh(sent, profile(ana, strings.Split(c.held, ",")...)).Confidence,
			1e-9,
			"%+v",
			c,
		)
	}
}

func TestDecide(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		sent     matching.Profile
		known    []matching.Profile
		repeat   matching.Repeat
		joins    uuid.UUID
		disputed []string
	}{
		"no name, and an e-mail that two people have": {
			sent:  profile("", "email:a"),
			known: []matching.Profile{profile("Ana Lima", "email:a"), profile("Bruno Lima", "email:a")},
		},
		"a name that agrees beats a missing one": {
			sent:  profile("Ana Lima", "email:a"),
			known: []matching.Profile{profile("", "email:a"), profile("Ana Lima", "email:a")},
			joins: second,
		},
		"a shortened name that is as much a sister's": {
			sent:  profile("Maria Clara Lima", "email:a"),
			known: []matching.Profile{profile("Maria Lima", "email:a"), profile("Maria Eduarda Lima", "email:a")},
		},
		"the same, with a CPF that says whose it is": {
			sent: profile("Maria Clara Lima", "email:a", "cpf:1"),
			known: []matching.Profile{
				profile("Maria Lima", "email:a", "cpf:1"),
				profile("Maria Eduarda Lima", "email:a"),
			},
			joins: first,
		},
		"the strictly stronger of two who cannot be one": {
			sent:  profile("", "email:a", "cpf:1"),
			known: []matching.Profile{profile("Ana Lima", "email:a"), profile("Bruno Lima", "cpf:1")}, joins: second,
		},
		"another CPF vetoes even a verified phone": {
			sent:  profile("Ana Lima", "phone:1 used", "cpf:1"),
			known: []matching.Profile{profile("Ana Lima", "phone:1 used", "cpf:2")},
		},
		"another RG, or a passport from elsewhere, vetoes nothing": {
			sent:  profile("Ana Lima", "email:a", "rg:1", "passport:1 PT"),
			known: []matching.Profile{profile("Ana Lima", "email:a", "rg:2", "passport:2 BR")},
			joins: first,
		},
		"another birth date vetoes a CPF": {
			sent:     profile("Ana Lima", "cpf:1", "birth_date:x"),
			known:    []matching.Profile{profile("Ana Lima", "cpf:1", "birth_date:y")},
			disputed: []string{"cpf:1"},
		},
		"a brother's CPF does not veto her own e-mail": {
			sent:     profile("Ana Lima", "email:a", "cpf:2"),
			known:    []matching.Profile{profile("Ana Lima", "email:a", "cpf:1"), profile("Bruno Lima", "cpf:2")},
			joins:    first,
			disputed: []string{"cpf:2"},
		},
		"two CPFs in one form": {
			sent:     profile("Ana Lima", "cpf:1", "cpf:2"),
			known:    []matching.Profile{profile("Ana Lima", "cpf:1")},
			disputed: []string{"cpf:1", "cpf:2"},
		},
		"a repeat of a name and phone, from the same browser": {
			sent: profile("Ana", "phone:1"), repeat: matching.Repeat{Person: first, SameBrowser: true}, joins: first,
		},
		"the same from another browser": {sent: profile("Ana", "phone:1"), repeat: matching.Repeat{Person: first}},
		"a repeat of nothing": {
			sent:   matching.Profile{},
			repeat: matching.Repeat{Person: first, SameBrowser: true},
		},
	} {
		for i := range c.known {
			c.known[i].ID = []uuid.UUID{first, second}[i]
		}
		decision := defaultMatcher.Decide(c.sent, c.repeat, c.known)

		require.Equal(t, c.joins != uuid.Nil, decision.Joins, name)
		require.Equal(t, cmp.Or(c.joins, decision.Person), decision.Person, name)
		var disputed []string
		for _, trait := range decision.Disputed {
			disputed = append(disputed, trait.Hash)
		}
		require.Equal(t, c.disputed, disputed, name)
	}
}

func TestTwoPeopleWhoseNamesConflictAreNeverMerged(t *testing.T) {
	t.Parallel()
	ana, bruno := profile("Ana Lima", "phone:1 used"), profile("Bruno Lima", "phone:1 used")
	ana.ID, bruno.ID = first, second

	choice := defaultMatcher.Choose(ana, []matching.Profile{bruno})
	require.Zero(t, choice.Match)
	require.Len(t, choice.ToReview, 1)
}
