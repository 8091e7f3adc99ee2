// Package senders reads the body that a page builder or marketing tool posts
// to a form webhook. It tells the sender by the shape of the body, and sets
// what the visitor answered apart from what the sender added.
package senders

import (
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/formfields"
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
	// Fields are what the visitor answered, without the sender's additions.
	Fields []formfields.Field
	// Ref is the value of the field cortex_ref, unchecked.
	PageURL, FormName, Ref string
	// OccurredAt is zero unless the sender gave a time with its zone.
	OccurredAt time.Time
}

var (
	errNoFields      = fault.BadInput.Errorf("the body has no fields")
	errTooManyValues = fault.BadInput.Errorf("the body has more than %d values", MaxValues)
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
	return []Submission{readFlat(form)}, nil
}

func readDocument(document gjson.Result) ([]Submission, error) {
	switch leads := document.Get("leads"); {
	case leads.IsArray():
		return readEach(leads, func(lead gjson.Result) (Submission, error) { return readRDLead(lead), nil })
	case document.IsObject():
		s, err := readObject(document)
		if err != nil {
			return nil, err
		}
		return []Submission{s}, nil
	case document.Get("0.name").Exists() && document.Get("0.value").Exists():
		// One form as a list of fields, which is how jQuery serialises it.
		return []Submission{readFlat(flatten("fields", document))}, nil
	default:
		return readEach(document, readObject)
	}
}

func readEach(list gjson.Result, read func(gjson.Result) (Submission, error)) ([]Submission, error) {
	switch count := list.Get("#").Int(); {
	case count == 0:
		return nil, errNoFields
	case count > MaxSubmissions:
		return nil, fault.BadInput.Errorf("the body has more than %d submissions", MaxSubmissions)
	}
	var submissions []Submission
	for i, item := range list.Array() {
		if !item.IsObject() {
			return nil, fault.BadInput.Errorf("submission %d of the list is not a JSON object", i+1)
		}
		s, err := read(item)
		if err != nil {
			return nil, err
		}
		submissions = append(submissions, s)
	}
	return submissions, nil
}

func readObject(object gjson.Result) (Submission, error) {
	switch {
	case object.Get("form_response.answers").IsArray() || object.Get("form_response.token").Exists():
		return readTypeform(object), nil
	case object.Get("triggerType").Exists() && object.Get("payload").IsObject():
		return readWebflow(object)
	case object.Get("site").Exists() && object.Get("_id").Exists() && object.Get("data").IsObject():
		return readWebflowV1(object), nil
	case object.Get("contact").IsObject() && !object.Get("user").Exists(): // RD Station puts no user there, and would drop one
		return readRDContact(object), nil
	}
	form := flatten("", object)
	if len(form) == 0 {
		return Submission{}, errNoFields
	}
	return readFlat(form), nil
}

// identify names a submission by the sender's own id for it, qualified by more.
// Without that id, it is named by its whole content.
func identify(whole gjson.Result, sender, id string, more ...string) string {
	if id == "" {
		return flatten("", whole).canonical()
	}
	return sender + "\n" + id + "\n" + strings.Join(more, "\n")
}

// HasID reports whether the identity is the sender's own id for the delivery. One made from the body is escaped, and so is one line.
func (s Submission) HasID() bool { return strings.Contains(s.Identity, "\n") }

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
