package people

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
)

// Index is the part of a tenant's people that some decisions need, in memory. It reads from the database whatever it is
// asked for and does not have, and [Index.Prepare] reads for many decisions at once.
//
// It also takes decisions that are not stored yet, through [Index.Add] and [Index.Queue], so that the next decision
// sees them. It sees no other change: after a merge, for one, take a new index.
type Index struct {
	editor *Editor
	people map[uuid.UUID]*indexedPerson
	// values and namesakes have an entry for each hash that has been looked up, even if nobody has it.
	values    map[string]*valueHolders
	namesakes map[string][]namesake
	// storedNames and addedNames count the names under a key: those in the database, and those given to [Index.Add].
	storedNames, addedNames map[string]int
	nameKeys                map[datedName][]string
}

// NewIndex returns an empty index of the editor's tenant.
func (e *Editor) NewIndex() *Index {
	return &Index{
		editor:      e,
		people:      map[uuid.UUID]*indexedPerson{},
		values:      map[string]*valueHolders{},
		namesakes:   map[string][]namesake{},
		nameKeys:    map[datedName][]string{},
		storedNames: map[string]int{},
		addedNames:  map[string]int{},
	}
}

// indexedPerson is what an index knows of one person.
type indexedPerson struct {
	// profile lacks InReview, which follows from pending.
	profile matching.Profile
	// claims are the attributes from which the profile was built, newest first.
	claims  []vault.Attribute
	pending []mergecandidate.Candidate

	submissions      int
	allHaveFullName  bool
	hasRemovedValues bool
}

func (p *indexedPerson) currentProfile() matching.Profile {
	profile := p.profile
	for _, candidate := range p.pending {
		if matching.Signal(candidate.Signal) == matching.SharedContact {
			profile.InReview = append(profile.InReview, candidate.OtherThan(profile.ID))
		}
	}
	return profile
}

// Prepare loads, with a few statements, all that is likely to be asked about some submissions: who is like each, and
// who is like those whom it may join. senders are the people whose submissions they repeat.
func (x *Index) Prepare(ctx context.Context, submissions []matching.Profile, senders []uuid.UUID) error {
	if err := x.loadSimilar(ctx, submissions, senders); err != nil {
		return err
	}
	mayBeJoined := slices.Clone(senders)
	for _, submission := range submissions {
		for _, hash := range valueLookups(submission) {
			if holders := x.values[hash].Holders; len(holders) <= matching.Crowd {
				mayBeJoined = append(mayBeJoined, holders...)
			}
		}
	}
	profiles, err := x.Profiles(ctx, mayBeJoined...)
	if err != nil {
		return err
	}
	return x.loadSimilar(ctx, profiles, nil)
}

// Profiles returns all that the matcher needs to know of each person, in order of id.
func (x *Index) Profiles(ctx context.Context, people ...uuid.UUID) ([]matching.Profile, error) {
	if err := x.loadPeople(ctx, people); err != nil {
		return nil, err
	}
	var profiles []matching.Profile
	for _, id := range ids.Distinct(people) {
		person, found := x.people[id]
		if !found {
			return nil, fmt.Errorf("load a profile: there is no person %s", id)
		}
		profiles = append(profiles, person.currentProfile())
	}
	return profiles, nil
}

// Profile is [Index.Profiles] for one person.
func (x *Index) Profile(ctx context.Context, person uuid.UUID) (matching.Profile, error) {
	profiles, err := x.Profiles(ctx, person)
	if err != nil {
		return matching.Profile{}, err
	}
	return profiles[0], nil
}

// Similar returns everybody else who has something in common with the subject, and a matcher that knows how widely
// each of the subject's contacts is held. The people in also are returned whatever they have in common.
func (x *Index) Similar(
	ctx context.Context, subject matching.Profile, also ...uuid.UUID,
) (matching.Matcher, []matching.Profile, error) {
	if err := x.lookUp(ctx, subject); err != nil {
		return matching.Matcher{}, nil, err
	}
	matcher := x.editor.NewMatcher()
	matcher.Reach = map[string]matching.Reach{}
	for _, hash := range valueLookups(subject) {
		value := x.values[hash]
		matcher.Reach[hash] = matching.Reach{People: len(others(value.Holders, subject.ID)), Leads: len(value.Leads)}
	}
	namesakes, rareWords := x.namesakesOf(subject)
	matcher.RareWords = rareWords
	similar, err := x.Profiles(ctx, slices.Concat(namesakes, x.sharersWith(subject), also)...)
	return matcher, similar, err
}

// Choose returns whom the matcher takes a person for. It changes nothing.
func (x *Index) Choose(ctx context.Context, person uuid.UUID) (matching.Choice, error) {
	profile, err := x.Profile(ctx, person)
	if err != nil {
		return matching.Choice{}, err
	}
	matcher, similar, err := x.Similar(ctx, profile)
	if err != nil {
		return matching.Choice{}, err
	}
	return matcher.Choose(profile, similar), nil
}

// HoldersWithGuesses returns who may hold a guess, in order of id. They are the holders of any contact of these people
// that has more than one, if they have several submissions and one of those has no full name.
func (x *Index) HoldersWithGuesses(ctx context.Context, people ...uuid.UUID) ([]uuid.UUID, error) {
	profiles, err := x.Profiles(ctx, people...)
	if err != nil {
		return nil, err
	}
	if err := x.lookUp(ctx, profiles...); err != nil {
		return nil, err
	}
	var holders []uuid.UUID
	for _, profile := range profiles {
		for _, claim := range firstLookups(profile.Claims) {
			if claim.IsContact() && len(x.values[claim.Hash].Holders) > 1 {
				holders = append(holders, x.values[claim.Hash].Holders...)
			}
		}
	}
	if err := x.loadPeople(ctx, holders); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(ids.Distinct(holders), func(id uuid.UUID) bool {
		return x.people[id].submissions == 1 || x.people[id].allHaveFullName
	}), nil
}

// HasRemovedValues reports whether an operator has removed a value of a person who is in the index.
func (x *Index) HasRemovedValues(person uuid.UUID) bool { return x.people[person].hasRemovedValues }

// HasTooManyValues reports whether a person who is in the index has more values than loading them would give. Once
// [Index.Add] has made that so, the index no longer agrees with the database.
func (x *Index) HasTooManyValues(person uuid.UUID) bool {
	return len(x.people[person].claims) > maxOfAKind
}
