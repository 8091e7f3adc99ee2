package people

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
)

// Queue makes pending each pair that the matcher could not decide for a person, and assesses again those in which the
// person was already waiting. It returns the candidates that are new or have changed, which the caller must store.
func (x *Index) Queue(
	ctx context.Context,
	person uuid.UUID,
	choice matching.Choice,
) ([]mergecandidate.Candidate, error) {
	if err := x.loadPeople(ctx, []uuid.UUID{person}); err != nil {
		return nil, err
	}
	return x.putCandidates(ctx, slices.Concat(x.people[person].pending, x.editor.candidatesOf(person, choice)))
}

// putCandidates assesses pairs as their people now are, and makes them pending. A pair that is given twice, or is
// already waiting, keeps its id and its strongest signal. It returns those that are new or have changed.
func (x *Index) putCandidates(
	ctx context.Context, candidates []mergecandidate.Candidate,
) (changed []mergecandidate.Candidate, err error) {
	if err := x.loadPeople(ctx, mergecandidate.People(candidates)); err != nil {
		return nil, err
	}
	for _, candidate := range mergecandidate.Combine(candidates) {
		a, b := x.people[candidate.PersonA], x.people[candidate.PersonB]
		candidate.Assessment = matching.Assess(a.profile, b.profile)
		if i := slices.IndexFunc(a.pending, candidate.IsSamePair); i >= 0 {
			waiting := a.pending[i]
			candidate = waiting.UpdatedBy(candidate)
			if candidate.Grounds == waiting.Grounds && slices.Equal(candidate.Clues, waiting.Clues) {
				continue
			}
		} else if candidate.IsOneDisputeTooMany(a.pending) || candidate.IsOneDisputeTooMany(b.pending) {
			continue
		}
		a.setPending(candidate)
		b.setPending(candidate)
		changed = append(changed, candidate)
	}
	return changed, nil
}

func (p *indexedPerson) setPending(candidate mergecandidate.Candidate) {
	p.pending = append(slices.DeleteFunc(p.pending, candidate.IsSamePair), candidate)
}
