// Package webhookbody reads the body that a page builder or marketing tool posts to a form webhook. It finds the
// answers by the shape of the body, whoever sent it, and sets them apart from what the sender added.
//
// Begin at [Read]. decode.go and tree.go turn any body into one kind of tree, layout.go finds where that has its
// answers, and form.go reads them. Only Typeform and RD Station have readers of their own. These terms recur:
//
//   - An answer is a field that the visitor filled in.
//   - A container is an object or a list that holds answers.
//   - The envelope is everything around the containers, such as the form's name and the sender's id for the call.
//   - An entry is an answer that is sent as an object, with its label beside its value.
//   - A contact is a value that looks like an e-mail, a phone or a CPF. Contacts show where the answers are.
package webhookbody

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
	"cortex/internal/shared/formfields"
)

// The limits of a body.
const (
	// MaxTextBytes bounds all of a body but its file parts, which the caller must bound.
	MaxTextBytes = 1 << 20
	// MaxDepth is how deep JSON may nest.
	MaxDepth = 16
	// MaxValues counts every value of a body. Typeform sends each option of
	// each question, and a list of Brazil's towns takes some 17,000.
	MaxValues      = 30_000
	MaxSubmissions = 100
)

// Submission is one filled form. All its text has been through words.Clean.
type Submission struct {
	// Identity is equal for a retry of one delivery, and different otherwise.
	// It may hold personal data, so only a keyed hash of it may be kept.
	Identity string
	// FormerIdentity is the one under which an earlier release may have stored it, if that is another.
	FormerIdentity string
	// CanRecur says that the body has neither an id nor a time, so a later enquiry may have the same identity.
	CanRecur bool
	// Fields are what the visitor answered, and the members of the envelope, which are marked as such.
	Fields   []formfields.Field
	PageURL  string
	FormName string
	// Ref is the value of the field cortex_ref, unchecked.
	Ref string
	// OccurredAt is zero unless the sender gave a time whose zone is known.
	OccurredAt time.Time
}

var (
	errNoFields           = fault.BadInput.Errorf("the body has no fields")
	errTooManySubmissions = fault.BadInput.Errorf("the body has more than %d submissions", MaxSubmissions)
	errTooManyValues      = fault.BadInput.Errorf("the body has more than %d values", MaxValues)
)

// Read returns the submissions in a JSON, urlencoded or multipart body: at least
// one, or an error. The error is an *http.MaxBytesError, the reader's own or one
// for [MaxTextBytes], or else a [fault.BadInput] that never quotes the body.
func Read(contentType string, body io.Reader) ([]Submission, error) {
	document, form, err := decode(contentType, body)
	if err != nil {
		return nil, err
	}
	if document.Exists() {
		return readDocument(document)
	}
	if len(form) == 0 {
		return nil, errNoFields
	}
	return readTree(treeOfForm(form), form.content())
}

func readDocument(document gjson.Result) ([]Submission, error) {
	if leads := document.Get("leads"); leads.IsArray() {
		return readEach(leads, readLead)
	}
	if document.IsObject() {
		return readObject(document)
	}
	if list := treeOfJSON(document); entriesOf(list) != nil { // It is one form, as jQuery serialises it.
		return readTree(list, flatten("fields", document).content())
	}
	return readEach(document, readObject)
}

func readEach(list gjson.Result, read func(gjson.Result) ([]Submission, error)) ([]Submission, error) {
	count := list.Get("#").Int()
	if count == 0 {
		return nil, errNoFields
	}
	if count > MaxSubmissions {
		return nil, errTooManySubmissions
	}
	var submissions []Submission
	for i, item := range list.Array() {
		if !item.IsObject() {
			return nil, fault.BadInput.Errorf("submission %d of the list is not a JSON object", i+1)
		}
		more, err := read(item)
		if err != nil {
			return nil, err
		}
		submissions = append(submissions, more...)
		if len(submissions) > MaxSubmissions {
			return nil, errTooManySubmissions
		}
	}
	return submissions, nil
}

func readLead(lead gjson.Result) ([]Submission, error) {
	if isRDLead(lead) {
		return []Submission{readRDLead(lead)}, nil
	}
	return readTree(treeOfJSON(lead), flatten("", lead).canonical())
}

func readObject(object gjson.Result) ([]Submission, error) {
	trigger := text(object.Get("triggerType"))
	switch {
	case isTypeform(object):
		return []Submission{readTypeform(object)}, nil
	case isRDContact(object):
		return []Submission{readRDContact(object)}, nil
	case trigger != "" && trigger != "form_submission" && object.Get("payload").IsObject():
		return nil, fault.BadInput.Errorf("the Webflow trigger is not form_submission")
	case len(flatten("", object)) == 0:
		return nil, errNoFields
	}
	return readTree(treeOfJSON(object), contentOf(object))
}

// readTree reads a body by the general rules. It is one submission, unless it has a list of them inside.
func readTree(root *node, content string) ([]Submission, error) {
	batch := findBatch(root)
	if batch == nil {
		s, id := readForm(root)
		s.identify(id, content)
		return []Submission{s}, nil
	}
	return readBatch(root, batch)
}

// readBatch reads each item of a list as a body of its own. It cuts the items out of the tree, so that what is left
// can be read for the form's name and page, which they share.
func readBatch(root, batch *node) ([]Submission, error) {
	if len(batch.members) > MaxSubmissions {
		return nil, errTooManySubmissions
	}
	items := batch.members
	for _, item := range items {
		item.isListedContact = isContactRecord(item)
	}
	batch.members = nil
	around, _ := readForm(root)

	var submissions []Submission
	for _, item := range items {
		item.parent = nil
		s, id := readForm(item)
		s.FormName = cmp.Or(s.FormName, around.FormName)
		s.PageURL = cmp.Or(s.PageURL, around.PageURL)
		s.identify(id, item.pairs("").content())
		submissions = append(submissions, s)
	}
	return submissions, nil
}

// Instant reads a time that states its zone: RFC 3339, or one of the two near misses
// that databases and other languages write. Any other gives the zero time.
func Instant(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
