package leadforms

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

const (
	// maxAnswers is far more than either platform lets a form ask.
	maxAnswers     = 200
	maxLabelLength = 200
)

// readLead is a lead with every answer in its place.
type readLead struct {
	contact   facts.Contact
	person    []pii.Field
	sightings []Sighting
}

// read sorts a lead's answers by the same rules as a page's form.
func read(notice inbound.Notice, rules formfields.Rules) readLead {
	answers := notice.Lead.Answers[:min(len(notice.Lead.Answers), maxAnswers)]
	sorted := formfields.Sort(answers, rules)

	// A form may carry parameters of its own. What the platform says of the ad wins over them.
	params := map[string]string{}
	for name := range sorted.Params {
		params[name] = sorted.Params.Get(name)
	}
	maps.Copy(params, notice.Params)

	lead := readLead{
		contact: facts.Contact{
			OccurredAt: notice.At,
			SourceRef:  words.Truncate(notice.Lead.FormName, maxLabelLength),
			Consent:    consentOf(sorted.Consent),
			Fields:     sorted.Business,
			Campaign:   notice.Campaign,
			Params:     params,
		},
		person:    sorted.Personal,
		sightings: questionsOf(answers, rules),
	}
	switch {
	case notice.Lead.IsTest:
		lead.sightings = append(lead.sightings, Sighting{Kind: Test})
	case !slices.ContainsFunc(sorted.Personal, isContact):
		lead.sightings = append(lead.sightings, Sighting{Kind: NoContact})
	}
	for i := range lead.sightings {
		lead.sightings[i].SeenAt = notice.At
	}
	return lead
}

func isContact(field pii.Field) bool {
	return field.Kind.Base() == pii.Email || field.Kind.Base() == pii.Phone
}

// consentOf names its source even if nothing was answered, since identity knows an ad platform's lead by it.
func consentOf(answers formfields.Consent) facts.Consent {
	return facts.Consent{
		Analytics: cmp.Or(facts.ConsentState(answers.Analytics), facts.Absent),
		Ads:       cmp.Or(facts.ConsentState(answers.Ads), facts.Absent),
		Source:    facts.AdFormSource,
	}
}

// QuestionKey is the key by which a connector's map names a question. It is made from the wording, because a platform
// gives the same id to different questions of different forms.
func QuestionKey(question formfields.Field) string { return words.Key(question.Title()) }

// questionsOf says where each question went. It leaves out one whose wording holds somebody's data.
func questionsOf(answers []formfields.Field, rules formfields.Rules) []Sighting {
	var questions []Sighting
	for i, place := range formfields.Classify(answers, rules) {
		key := QuestionKey(answers[i])
		label := strings.TrimSpace(words.Clean(answers[i].Title()))
		if _, redactions := pii.Redact(label); key == "" || redactions > 0 {
			continue
		}
		questions = append(questions, Sighting{
			Kind:    Question,
			Key:     key,
			Label:   words.Truncate(label, maxLabelLength),
			Target:  cmp.Or(string(place.Kind), place.Key, place.Param, string(place.Consent)),
			Refusal: refusalOf(place, answers[i]),
		})
	}
	return questions
}

// refusalOf adds a refusal that [formfields.Classify] does not give, since it depends on the answer.
func refusalOf(place formfields.Place, answer formfields.Field) string {
	isTyped := answer.Type != "checkbox" && len(answer.Values) > 0
	if place.Consent != "" && isTyped && formfields.ReadAnswer(answer.Values[len(answer.Values)-1]) == "" {
		return formfields.UnclearConsent
	}
	return place.Refusal
}
