package webhookbody

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/words"
)

// Hashes of identities are stored, so a change to how one is spelled makes a new submission of each retry.

// deliveryID is what a body says of which submission it is.
type deliveryID struct {
	value       string
	submittedAt time.Time
	// isSure is false for a bare "id" that may be the form's.
	isSure bool
}

// identify names a submission by the sender's id if it has one, and otherwise by its content. The answers
// count in both cases, so an id that turns out not to be the submission's never costs a form.
func (s *Submission) identify(id deliveryID, content string) {
	if id.value == "" {
		s.Identity = content
		s.CanRecur = s.OccurredAt.IsZero()
		return
	}
	var values []string
	for _, field := range s.Fields {
		if !field.Envelope {
			values = append(values, field.Values...)
		}
	}
	slices.Sort(values)
	described := []string{"id", id.value, id.submittedAt.Format(time.RFC3339Nano), s.FormName, s.PageURL, s.Ref}
	s.Identity = strings.Join(append(described, values...), "\n")
	s.FormerIdentity = content
	s.CanRecur = !id.isSure && id.submittedAt.IsZero()
}

// identifyAs is for a sender whose id is known, and qualified by more. Without that id, it goes by the content.
func (s *Submission) identifyAs(whole gjson.Result, sender, id string, more ...string) {
	if id == "" {
		s.identify(deliveryID{}, flatten("", whole).canonical())
		return
	}
	s.Identity = sender + "\n" + id + "\n" + strings.Join(more, "\n")
}

// contentOf is the identity that release 0.1.0 gave to an object that is neither Typeform's nor RD Station's.
func contentOf(object gjson.Result) string {
	form := object
	var id string // Webflow is the sender in both cases, with its second API and with its first.
	switch {
	case object.Get("triggerType").Exists() && object.Get("payload").IsObject():
		form = object.Get("payload")
		id = text(form.Get("id"))
	case object.Get("site").Exists() && object.Get("data").IsObject():
		id = text(object.Get("_id"))
	}
	if id != "" {
		return "webflow\n" + id + "\n"
	}
	return flatten("", form).content()
}

var (
	// attribute matches a field that is sent with its attributes: fields[ID][type], fields[ID][value].
	attribute = regexp.MustCompile(`^((?:.*\[)?(?:fields|meta|answers|field_data)\]?\[[^\]]*\])\[(\w+)\](?:\[\d*\])*$`)
	// notContent are the types of field that are no part of a body's identity.
	notContent = words.NewSet(`
		password payment upload file fileupload formfileuploadinput recaptcha recaptchav3 honeypot html step`)
)

// content is the canonical form of all but the fields that are declared as passwords, files and the like.
func (p pairs) content() string {
	fieldOf := make([]string, len(p))
	isExcluded := map[string]bool{}
	for i, sent := range p {
		match := attribute.FindStringSubmatch(sent.name)
		if match == nil {
			continue
		}
		field, attributeName := match[1], match[2]
		fieldOf[i] = field
		if attributeName == "type" {
			isExcluded[field] = notContent[compactName(sent.value)]
		}
	}
	var kept pairs
	for i, sent := range p {
		if !isExcluded[fieldOf[i]] {
			kept = append(kept, sent)
		}
	}
	return kept.canonical()
}

// canonical is the same for the same values, whatever their encoding and the order of their names.
func (p pairs) canonical() string {
	var out strings.Builder
	for _, field := range p.byName() {
		out.WriteString(url.QueryEscape(field.Name))
		for _, value := range field.Values {
			out.WriteString("=" + url.QueryEscape(strings.TrimSpace(value)))
		}
		out.WriteByte('&')
	}
	return out.String()
}

// pairs spells a node as a form would send it.
func (n *node) pairs(name string) (form pairs) {
	for _, value := range n.values {
		form = append(form, pair{name: name, value: value})
	}
	for _, m := range n.members {
		form = append(form, m.pairs(nestedName(name, m.key))...)
	}
	return form
}
