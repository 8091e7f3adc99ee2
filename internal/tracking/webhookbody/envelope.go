package webhookbody

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// member is a value of the envelope.
type member struct {
	formfields.Field

	node *node
	// besideAnswers is as in [position].
	besideAnswers bool
}

// envelope holds the members that describe a submission, by their compacted names.
type envelope map[string]member

// These are the names under which senders describe a submission, from the surest to the least.
var (
	envelopeFormNames = strings.Fields(`formname formtitle surveytitle surveyname`)
	envelopePages     = strings.Fields(`pageurl pageuri sourceurl submissionsourceurl url`)
	envelopeReferrers = strings.Fields(`referer referrer`)
	envelopeTimes     = strings.Fields(`submittedat submissiontime datesubmitted leadsubmittime
		createdat createdtime createtime datecreated datetime d`)
	envelopeIDs = strings.Fields(`submissionid responseid entryid leadid`)
)

// readEnvelope takes the form's name, page, time and id from the envelope. The rest of it is passed on
// as [formfields.Field.Envelope], so that a campaign or a catalogued key is kept and nothing is refused.
func (s *Submission) readEnvelope(members []member, l layout) deliveryID {
	described := envelope{}
	answered := personalValues(s.Fields)
	isAnswered := map[string]bool{}
	for _, field := range s.Fields {
		isAnswered[compactName(field.Title())] = true
		isAnswered[compactName(field.Name)] = true
	}
	for _, m := range members {
		m.Field = renamed(m.Field, generatedPrefix.ReplaceAllString(unwrap(m.Title()), ""))
		m.Field = renamed(m.Field, ofRespondent.ReplaceAllString(m.Title(), ""))
		switch {
		case secretName.MatchString(words.Key(m.Title())): // It is dropped.
		case m.isSubmittersOwn(answered):
			s.add(m.Field)
		default:
			described.add(m, l)
			m.Envelope = true
			name := compactName(m.Title())
			if !bareNames[name] && !isAnswered[name] {
				s.add(m.Field)
			}
		}
	}
	s.addCampaign()

	s.FormName = cmp.Or(
		s.FormName,
		described.first(envelopeFormNames),
		described.bareName(answered[pii.Name]),
		described.first([]string{"pagename"}),
	)
	s.PageURL = cmp.Or(s.PageURL, described.page())
	// A "timestamp" may be that of the delivery, so it is the last resort, and no part of the id.
	submittedAt := described.submittedAt()
	s.OccurredAt = cmp.Or(submittedAt, s.OccurredAt)

	id := deliveryID{value: described.first(envelopeIDs), submittedAt: submittedAt, isSure: true}
	if bare, has := described["id"]; has && id.value == "" {
		// At the top of a body, it may be the form's, unless that has an id of its own.
		id.value = firstValue(bare.Field)
		id.isSure = bare.node.parent.parent != nil || firstOf(described, "formid") != ""
	}
	return id
}

var ofRespondent = regexp.MustCompile(`(?i)^(?:respondent|submitter)_?`)

// secretName matches the key of a member by which a sender proves itself, such as google_key.
var secretName = regexp.MustCompile(`(?:key|token|secret|signature|password|senha|authorization)$`)

// add records a member. A short name such as "id" says something only right beside the answers, where the innermost
// wins. Anywhere else it is recorded with its parent's name, as in "formid".
func (e envelope) add(m member, l layout) {
	parent := m.node.parent
	name := m.node.name()

	isAroundAnswers := (l.wrappers[parent] && !isPerson(parent)) || (m.besideAnswers && parent.parent == nil)
	isInMeta := parent.name() == "meta" || parent.name() == "metadata"
	needsParentsName := name == "id" || bareNames[name] || (name == "url" && !isInMeta)
	describesSomethingElse := func(n *node) bool { return isPerson(n) || formNames[n.name()] }

	switch {
	case isAroundAnswers:
		earlier, has := e[name]
		if !has || parent.isUnder(func(n *node) bool { return n == earlier.node.parent }) {
			e[name] = m
		}
	case needsParentsName:
		e.addIfNew(parent.name()+name, m)
	case valueWords[name]:
		e.addIfNew(compactName(m.Name), m)
	case !m.node.isUnder(describesSomethingElse):
		e.addIfNew(name, m)
	}
}

func (e envelope) addIfNew(name string, m member) {
	if _, has := e[name]; !has {
		e[name] = m
	}
}

// formNames are those of the objects that describe the form or its page, whose dates are not the submission's.
var formNames = words.NewSet(`form survey page site owner account webhook`)

// firstOf returns the first of these names that the envelope has, or "".
func firstOf(e envelope, names ...string) string {
	for _, name := range names {
		if _, has := e[name]; has {
			return name
		}
	}
	return ""
}

// first returns the value under the first of these names.
func (e envelope) first(names []string) string {
	if name := firstOf(e, names...); name != "" {
		return firstValue(e[name].Field)
	}
	return ""
}

// bareName returns the envelope's "name" if that is surely the form's. A form's name is stored in clear, so one
// that may be a person's is left out. It is sure if the answers name somebody else, or the envelope a site.
func (e envelope) bareName(submitter string) string {
	key := firstOf(e, "name", "title", "nome", "titulo")
	if key == "" {
		return ""
	}
	m := e[key]
	name := firstValue(m.Field)
	isSubmitters := slices.ContainsFunc(words.Split(name), func(word string) bool {
		return len(word) > 2 && slices.Contains(words.Split(submitter), word)
	})
	lacksEvidence := submitter == "" && firstOf(e, "site", "siteid") == ""
	if isSubmitters || m.besideAnswers || lacksEvidence {
		return ""
	}
	return name
}

// page returns the first member that is surely the address of the form's page, or "".
func (e envelope) page() string {
	for _, name := range slices.Concat(envelopePages, envelopeReferrers) {
		address := firstValue(e[name].Field)
		parsed, err := url.Parse(address)
		isWebAddress := err == nil && strings.HasPrefix(parsed.Scheme, "http")
		if !isWebAddress {
			continue
		}
		// The referrer of a form's own request is its page. That of a visit from another site is only an origin.
		if !slices.Contains(envelopeReferrers, name) || parsed.RequestURI() != "/" {
			return address
		}
	}
	return ""
}

func (e envelope) submittedAt() time.Time {
	for _, name := range envelopeTimes {
		m := e[name]
		value := firstValue(m.Field)
		if m.Name == "date_created" && len(value) == len(time.DateTime) {
			value += "Z" // Gravity Forms writes UTC without saying so.
		}
		if at := readTime(value); !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}

// readTime reads an [Instant], or the seconds or milliseconds since 1970.
func readTime(value string) time.Time {
	const secondsDigits, millisecondsDigits = 10, 13
	count, err := strconv.ParseInt(value, 10, 64)
	switch {
	case err == nil && len(value) == secondsDigits:
		return time.Unix(count, 0).UTC()
	case err == nil && len(value) == millisecondsDigits:
		return time.UnixMilli(count).UTC()
	default:
		return Instant(value)
	}
}

// personalValues returns a value of each kind of personal data that the fields hold.
func personalValues(fields []formfields.Field) map[pii.Kind]string {
	values := map[pii.Kind]string{}
	for _, field := range formfields.Sort(fields, formfields.Rules{}).Personal {
		values[field.Kind] = field.Value.Expose()
	}
	return values
}

// isSubmittersOwn reports whether a member is personal data that the answers lack, such as the e-mail that
// Google Forms collects by itself. A bare "name" is the form's or the account's, unless a contact stands beside it.
func (m member) isSubmittersOwn(answered map[pii.Kind]string) bool {
	label := pii.ReadLabel(m.Title())
	isAccounts := func(n *node) bool { return isContext(n) || n.name() == "user" || n.name() == "username" }
	switch {
	case len(label.Kinds) == 0 || label.Vague || m.node.isUnder(isAccounts):
		return false
	case label.Foreign:
		return label.Guardian
	case answered[label.Kinds[0]] != "":
		return false
	default:
		return !bareNames[compactName(m.Name)] || m.besideAnswers || m.Autocomplete != ""
	}
}
