package labels

import (
	"slices"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/tracking/contributors"
)

// Registry holds the labels that one batch of counting needs. [Load] makes one, and [Registry.Save] stores its changes.
type Registry struct {
	limits Limits
	today  civil.Day
	// used is how much of today's allowance each kind has taken.
	used    map[Kind]int
	known   map[uuid.UUID]*entry
	changed map[uuid.UUID]*entry
}

func newRegistry(limits Limits, today civil.Day) *Registry {
	return &Registry{
		limits:  limits,
		today:   today,
		used:    map[Kind]int{},
		known:   map[uuid.UUID]*entry{},
		changed: map[uuid.UUID]*entry{},
	}
}

// entry is a known label.
type entry struct {
	Label

	Contributors contributors.Set `json:"contributors"`
	// ChargedOn is the day whose allowance a new label took.
	ChargedOn civil.Day `json:"charged_on,omitempty"`
}

// Use is the labels that one visit or submission is to be counted under.
type Use struct {
	// Labels lists each label after its members.
	Labels []Label
	// Contributor is the visit's lead, or the submission.
	Contributor uuid.UUID
	// IsExempt frees its labels from the allowance, as when an operator chose the file that they came in.
	IsExempt bool
}

// Rejected is the ids of the labels that found no room, and are counted as "other".
type Rejected map[uuid.UUID]bool

// Has reports whether the label, or a member of it, was rejected.
func (r Rejected) Has(label Label) bool {
	return r[label.ID] || slices.ContainsFunc(label.Members, func(member uuid.UUID) bool { return r[member] })
}

// Admit makes new labels known while today's allowance lasts, and records the contributor of each known one.
func (r *Registry) Admit(use Use) Rejected {
	rejected := Rejected{}
	for _, label := range use.Labels {
		if rejected.Has(label) {
			continue
		}
		known := r.known[label.ID]
		if known == nil {
			known = r.add(label, use.IsExempt)
		}
		switch {
		case known == nil:
			rejected[label.ID] = true
		case !known.Contributors.Covers(use.Contributor):
			known.Contributors = known.Contributors.With(use.Contributor)
			r.changed[label.ID] = known
		}
	}
	return rejected
}

// add returns nil if today's allowance is used up.
func (r *Registry) add(label Label, isExempt bool) *entry {
	added := &entry{Label: label, Contributors: contributors.Set{}}
	if !isExempt {
		if r.used[label.Kind] >= r.limits.allowanceFor(label) {
			return nil
		}
		r.used[label.Kind]++
		added.ChargedOn = r.today
	}
	if label.isCombination() {
		// A combination is forgotten with either of its members, so it needs no contributors of its own.
		added.Contributors = contributors.Common()
	}
	r.known[label.ID] = added
	r.changed[label.ID] = added
	return added
}

// Release records that a contributor is no longer counted under a label.
func (r *Registry) Release(label Label, contributor uuid.UUID) {
	known := r.known[label.ID]
	if known != nil && slices.Contains(known.Contributors, contributor) {
		known.Contributors = known.Contributors.Without(contributor)
		r.changed[label.ID] = known
	}
}
