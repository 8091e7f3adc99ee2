// Package consent decides what a person has consented to.
//
// Nothing stores that result, because a merge or an unmerge changes whose answers are whose. It is worked out at each
// read, in three steps with a file each:
//
//   - [Load] reads the [Records] that may bear on a person (load.go).
//   - [Records.Answers] picks the answers that count as theirs (answers.go).
//   - [Decide] folds those answers into one state for each part (this file).
//
// The last two are pure functions. Wherever the records leave room for error, a refusal wins over a grant.
package consent

import (
	"slices"
	"time"

	"cortex/internal/facts"
)

// Decide returns the person's consent. It is the zero value for somebody with no forms, such as an erased person.
func Decide(records Records) facts.Consent {
	answers := records.Answers()
	return facts.Consent{
		Analytics: decidePart(records, answers, facts.Analytics),
		Ads:       decidePart(records, answers, facts.Ads),
	}
}

// decidePart returns granted if a grant outweighs every refusal, or else denied if there is a refusal, or else absent.
func decidePart(records Records, answers []Answer, part facts.ConsentPart) facts.ConsentState {
	if len(answers) == 0 {
		return ""
	}
	grants := filter(answers, part, facts.Granted)
	refusals := filter(answers, part, facts.Denied)
	if len(refusals) == 0 {
		if len(grants) > 0 {
			return facts.Granted
		}
		return facts.Absent
	}

	refused := latestOf(refusals)
	knownBrowsers := records.browsersUsedBy(refused.receivedAt)
	lifts := func(grant Answer) bool {
		return liftsRefusal(grant.form, refused, knownBrowsers[grant.form.LeadID])
	}
	if slices.ContainsFunc(grants, lifts) {
		return facts.Granted
	}
	return facts.Denied
}

// moment is a time by the browser's clock and by the server's.
type moment struct {
	at         time.Time
	receivedAt time.Time
}

// liftsRefusal reports whether a form's grant overrides the person's latest refusal.
func liftsRefusal(grant *Form, refused moment, fromKnownBrowser bool) bool {
	// An imported grant with no date may be older than any refusal.
	if grant.IsUndated {
		return false
	}
	// A browser's clock may be wrong and its queue may be late, so the grant must be the later by both clocks.
	if !grant.SubmittedAt.After(refused.at) || grant.ReceivedAt.Before(refused.receivedAt) {
		return false
	}
	// Families share contacts, so a form with nothing but a contact may be a relative's.
	return grant.HasNameOrDocument || fromKnownBrowser
}

// latestOf returns the latest time by each clock. The two may come from different answers.
func latestOf(answers []Answer) moment {
	var latest moment
	for _, answer := range answers {
		if answer.At.After(latest.at) {
			latest.at = answer.At
		}
		if answer.ReceivedAt.After(latest.receivedAt) {
			latest.receivedAt = answer.ReceivedAt
		}
	}
	return latest
}

func filter(answers []Answer, part facts.ConsentPart, state facts.ConsentState) []Answer {
	var found []Answer
	for _, answer := range answers {
		if answer.Part == part && answer.State == state {
			found = append(found, answer)
		}
	}
	return found
}
