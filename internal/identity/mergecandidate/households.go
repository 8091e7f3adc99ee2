package mergecandidate

import (
	"cmp"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/platform/ids"
)

// Households says which household each pair of relatives belongs to. A household is the pairs that a chain of people
// connects. It has the id of its oldest pair, and stays together while its pairs are decided.
type Households struct {
	// ofPerson has a household of each person, which may since have joined an older one.
	ofPerson map[uuid.UUID]uuid.UUID
	joined   map[uuid.UUID]uuid.UUID
}

// GroupHouseholds connects the pairs of relatives among some pending candidates.
func GroupHouseholds(pending []Candidate) Households {
	households := Households{ofPerson: map[uuid.UUID]uuid.UUID{}, joined: map[uuid.UUID]uuid.UUID{}}
	for _, candidate := range pending {
		if candidate.Kind != matching.Relatives {
			continue
		}
		own := cmp.Or(candidate.HouseholdID, candidate.ID)
		for _, person := range []uuid.UUID{candidate.PersonA, candidate.PersonB} {
			households.join(own, cmp.Or(households.ofPerson[person], own))
			households.ofPerson[person] = own
		}
	}
	return households
}

// Of returns the household of one of the candidates that were grouped, or zero if it is not a pair of relatives.
func (h Households) Of(candidate Candidate) uuid.UUID {
	if candidate.Kind != matching.Relatives {
		return uuid.Nil
	}
	return h.current(h.ofPerson[candidate.PersonA])
}

// current returns the household that another has become part of, or else that one itself.
func (h Households) current(household uuid.UUID) uuid.UUID {
	for h.joined[household] != uuid.Nil {
		household = h.joined[household]
	}
	return household
}

func (h Households) join(one, other uuid.UUID) {
	older, newer := h.current(one), h.current(other)
	if ids.Compare(older, newer) > 0 {
		older, newer = newer, older
	}
	if older != newer {
		h.joined[newer] = older
	}
}
