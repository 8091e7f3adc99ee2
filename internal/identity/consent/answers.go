package consent

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
)

// repeatWindow is how soon after a banner's refusal a form must repeat it, to be taken for the same visitor's.
const repeatWindow = 30 * time.Minute

// Source is how an answer was given.
type Source string

// The sources of an answer.
const (
	FromForm     Source = "form"
	FromOperator Source = "operator"
	FromBanner   Source = "banner"
)

// Answer is one thing that a person said about one part of consent.
type Answer struct {
	Part   facts.ConsentPart
	State  facts.ConsentState
	Source Source
	// At is by the sender's clock, and ReceivedAt is by the server's.
	At         time.Time
	ReceivedAt time.Time

	// form is set if the source is a form. Every grant has one.
	form *Form
}

// Answers returns the answers that count as the person's, in no order:
//
//   - all that their own forms say;
//   - the refusals in forms that may be theirs, and are still in review;
//   - the refusals that an operator recorded for any of those forms;
//   - later refusals on the banner of a browser that sent any of those forms, unless they were another visitor's.
//
// A banner never grants anything for a person, since somebody else may be at the keyboard.
func (r Records) Answers() []Answer {
	senders := r.possibleSenders()
	binding := map[uuid.UUID]bool{}
	byBrowser := map[uuid.UUID][]*Form{}

	var answers []Answer
	for i := range r.Forms {
		form := &r.Forms[i]
		byBrowser[form.LeadID] = append(byBrowser[form.LeadID], form)
		if !senders[form.PersonID] {
			continue
		}
		binding[form.ID] = true
		for _, part := range []facts.ConsentPart{facts.Analytics, facts.Ads} {
			if form.PersonID == r.PersonID || form.state(part) == facts.Denied {
				answers = append(answers, form.answer(part))
			}
		}
	}
	for _, refusal := range r.OperatorRefusals {
		if binding[refusal.SubmissionID] {
			answers = append(answers, refusal.answer())
		}
	}
	for _, refusal := range r.BannerRefusals {
		if refusal.isFrom(senders, byBrowser[refusal.LeadID]) {
			answers = append(answers, refusal.answer())
		}
	}
	return answers
}

// possibleSenders returns the person, and everybody who may turn out to be them.
//
// Somebody without a full name may be any of the people with whom they wait for review. Until an operator has decided,
// the refusals of each side of such a pair hold for the other. Two people who both have a full name bind only
// themselves.
func (r Records) possibleSenders() map[uuid.UUID]bool {
	hasFullName := map[uuid.UUID]bool{}
	for _, form := range r.Forms {
		if form.HasFullName {
			hasFullName[form.PersonID] = true
		}
	}

	senders := map[uuid.UUID]bool{r.PersonID: true}
	for _, other := range r.QueuedWith {
		if !hasFullName[other] || !hasFullName[r.PersonID] {
			senders[other] = true
		}
	}
	for _, other := range r.DetachedForReview {
		if !hasFullName[other] {
			senders[other] = true
		}
	}
	return senders
}

// isFrom reports whether the refusal is one of the senders', given all the forms that its browser has sent.
//
// It is theirs if it follows a form of theirs by either clock. It is not if somebody else had already used the browser,
// or repeated the refusal in a form soon after. Otherwise it stands, even once the browser is shared.
func (b BannerRefusal) isFrom(senders map[uuid.UUID]bool, browserForms []*Form) bool {
	followsOwnForm := false
	for _, form := range browserForms {
		sentBefore := !form.SubmittedAt.After(b.At)
		if senders[form.PersonID] {
			followsOwnForm = followsOwnForm || sentBefore || form.ReceivedAt.Before(b.ReceivedAt)
			continue
		}
		repeatsIt := form.state(b.Part) == facts.Denied && !form.SubmittedAt.After(b.At.Add(repeatWindow))
		if sentBefore || repeatsIt {
			return false
		}
	}
	return followsOwnForm
}

// browsersUsedBy returns the browsers from which a form of the person's own had been received by a time.
func (r Records) browsersUsedBy(deadline time.Time) map[uuid.UUID]bool {
	browsers := map[uuid.UUID]bool{}
	for _, form := range r.Forms {
		if form.PersonID == r.PersonID && !form.ReceivedAt.After(deadline) {
			browsers[form.LeadID] = true
		}
	}
	return browsers
}

// History returns at most limit of the person's answers, newest first. Answers that read the same are listed once.
func History(records Records, limit int) []Answer {
	compare := func(a, b Answer) int {
		return cmp.Or(
			b.At.Compare(a.At),
			cmp.Compare(a.Part, b.Part),
			cmp.Compare(a.State, b.State),
			cmp.Compare(a.Source, b.Source),
		)
	}
	answers := records.Answers()
	slices.SortFunc(answers, compare)
	answers = slices.CompactFunc(answers, func(a, b Answer) bool { return compare(a, b) == 0 })
	return answers[:min(len(answers), limit)]
}

func (f *Form) state(part facts.ConsentPart) facts.ConsentState {
	if part == facts.Analytics {
		return f.Analytics
	}
	return f.Ads
}

func (f *Form) answer(part facts.ConsentPart) Answer {
	return Answer{
		Part:       part,
		State:      f.state(part),
		Source:     FromForm,
		At:         f.SubmittedAt,
		ReceivedAt: f.ReceivedAt,
		form:       f,
	}
}

func (o OperatorRefusal) answer() Answer {
	return Answer{Part: o.Part, State: facts.Denied, Source: FromOperator, At: o.At, ReceivedAt: o.At}
}

func (b BannerRefusal) answer() Answer {
	return Answer{Part: b.Part, State: facts.Denied, Source: FromBanner, At: b.At, ReceivedAt: b.ReceivedAt}
}
