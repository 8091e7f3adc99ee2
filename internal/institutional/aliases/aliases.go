// Package aliases holds the spellings of a source or a campaign that a tenant has joined under one name. Tracking
// applies them when it reads, so a change needs no recount.
package aliases

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// Every report loads all of a tenant's aliases. A text may be as long as the edge lets a UTM be.
const (
	maxAliases   = 500
	maxSpellings = 50
	maxLength    = 255
)

// Alias is one name and its other spellings.
type Alias struct {
	bun.BaseModel `bun:"aliases,alias:stored"`
	versioned.Record

	Kind      facts.AliasKind
	Name      string
	Spellings []string `bun:",array"`
}

// Fact implements [versioned.Entity].
func (a *Alias) Fact() broker.Fact {
	return facts.AliasConfig.At(a.Stamp(), facts.Alias{Of: a.Kind, Name: a.Name, Aliases: a.Spellings})
}

// Put creates an alias if its id and version are zero, and otherwise changes it.
func Put(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int, typed facts.Alias) (*Alias, error) {
	wanted, err := tidy(typed)
	if err != nil {
		return nil, err
	}
	if err := editor.Tx.Lock(ctx, "aliases"); err != nil {
		return nil, fmt.Errorf("lock the aliases: %w", err)
	}
	var others []Alias
	if err := editor.NewSelect().Model(&others).Where("kind = ? AND id <> ?", wanted.Of, id).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load the aliases: %w", err)
	}
	alias := &Alias{}
	return alias, editor.Put(ctx, alias, id, version, func() error {
		alias.Kind = wanted.Of
		alias.Name = wanted.Name
		alias.Spellings = wanted.Aliases
		return alias.checkAgainst(others)
	})
}

// tidy trims the texts, and drops the spellings that are blank or that differ from another only in letter case.
func tidy(typed facts.Alias) (facts.Alias, error) {
	alias := facts.Alias{Of: typed.Of, Name: strings.TrimSpace(words.Clean(typed.Name))}
	if alias.Name == "" {
		return alias, fault.BadInput.Because("name_empty", "%s is empty", "the name")
	}
	seen := words.Set{"": true, strings.ToLower(alias.Name): true}
	longest := utf8.RuneCountInString(alias.Name)
	for _, spelling := range typed.Aliases {
		spelling = strings.TrimSpace(words.Clean(spelling))
		if seen[strings.ToLower(spelling)] {
			continue
		}
		seen[strings.ToLower(spelling)] = true
		longest = max(longest, utf8.RuneCountInString(spelling))
		alias.Aliases = append(alias.Aliases, spelling)
	}
	switch {
	case longest > maxLength:
		return alias, fault.BadInput.Because("name_too_long", "%s is longer than %d characters", "a name", maxLength)
	case len(alias.Aliases) == 0 || len(alias.Aliases) > maxSpellings:
		return alias, fault.BadInput.Because("alias_spellings",
			"give 1 to %d spellings that differ from the name in more than letter case", maxSpellings)
	}
	return alias, nil
}

// checkAgainst keeps each text in one alias, so that none leads to two names or through a chain.
func (a *Alias) checkAgainst(others []Alias) error {
	if len(others) >= maxAliases {
		return fault.LimitExceeded.Because("aliases_full", "there are at most %d aliases of each kind", maxAliases)
	}
	owners := map[string]string{}
	for _, other := range others {
		for _, text := range other.texts() {
			owners[strings.ToLower(text)] = other.Name
		}
	}
	for _, text := range a.texts() {
		if owner, isTaken := owners[strings.ToLower(text)]; isTaken {
			return fault.Conflict.Because("alias_taken", "%q is already part of the alias %q", text, owner)
		}
	}
	return nil
}

func (a *Alias) texts() []string { return append([]string{a.Name}, a.Spellings...) }
