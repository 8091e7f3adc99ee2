package demo

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"cortex/internal/platform/words"
)

const (
	sampleApplicants = 130
	samplePassersBy  = 400
	comeBackEvery    = 8
	// oldestVisit is within the 30 days that the edge accepts.
	oldestVisit = 29 * day

	mainForm = "inscricao"
	// brokenForm has been refusing everybody for the last brokenFor.
	brokenForm = "bolsa"
	brokenFor  = 9 * day
)

var pages = []string{"/cursos", "/bolsas", "/mensalidades", "/campus", "/edital"}

// sendPassersBy sends the visitors who only browse, or give up on a form.
func (s *sample) sendPassersBy(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(16)
	for range samplePassersBy / s.shrink {
		v := s.passerBy()
		group.Go(func() error { return v.flush(ctx) })
	}
	return group.Wait()
}

// sendApplicants sends the visitors who apply. A third do so on a later visit, a few share a browser with a sibling,
// and a few come back in a way that leaves a pair to review.
func (s *sample) sendApplicants(ctx context.Context) error {
	for n := range sampleApplicants / s.shrink {
		if err := s.sendApplicant(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

// newVisitor returns a visitor who has made one visit.
func (s *sample) newVisitor(from origin) *visitor {
	answer := pick(s, "granted", "granted", "denied", "absent")
	v := &visitor{
		Tenant:  s.tenant,
		edge:    s.edge,
		key:     uuid.NewString(),
		consent: object{"analytics": answer, "ads": answer},
		at:      s.now.Add(-time.Hour - s.within(oldestVisit)),
		form:    pick(s, mainForm, mainForm, mainForm, brokenForm),
	}
	s.visit(v, from)
	return v
}

// visit lands, and looks at a few pages.
func (s *sample) visit(v *visitor, from origin) {
	v.land(from)
	for range s.random.IntN(4) {
		v.view(pick(s, pages...))
	}
}

// returnLater visits again a few days on, unless that would be in the future.
func (s *sample) returnLater(v *visitor) {
	later := v.at.Add(day + s.within(4*day))
	if later.Before(s.now.Add(-time.Hour)) {
		v.at = later
		s.visit(v, pick(s, waysBack...))
	}
}

// passerBy sends no form. Of those who start one, most stop at the phone.
func (s *sample) passerBy() *visitor {
	v := s.newVisitor(s.pickOrigin(byPassersBy))
	if s.chance(15) {
		s.returnLater(v)
	}
	switch {
	case s.chance(55): // They never reach it.
	case s.chance(3):
		v.fail(pick(s, "network", "network", "timeout"))
	case s.chance(18):
		field := pick(s, 1, 2, 2, 2)
		v.fill(field)
		v.mistype(field)
	default:
		v.fill(pick(s, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 3))
	}
	return v
}

// sendApplicant sends the forms of the nth visitor who applies. The number decides which special case they are, if any.
func (s *sample) sendApplicant(ctx context.Context, n int) error {
	from := s.pickOrigin(byApplicants)
	v := s.newVisitor(from)
	if n%3 == 0 {
		s.returnLater(v)
	}
	if v.form == brokenForm && s.now.Sub(v.at) < brokenFor {
		v.fail("rejected")
		v.form = mainForm
	}
	v.fill(len(formFields))

	family := s.newFamily()
	siblings := 1
	if n%20 == 1 {
		siblings = 2
	}
	for range siblings {
		a := s.newApplicant(from, family)
		form := object{"name": a.name, "email": a.email(), "curso": a.course.name, "phone": a.phone}
		comesBack := n%comeBackEvery == 2
		if comesBack {
			form["birth_date"] = "2007-03-04"
		}
		if err := v.apply(ctx, form); err != nil {
			return err
		}
		if comesBack {
			return v.comeBack(ctx, n/comeBackEvery, form, s.pickOrigin(byApplicants))
		}
		if n%9 == 4 { // They think of a second course.
			a.course = pick(s, courses...)
			form["curso"] = a.course.name
			if err := v.apply(ctx, form); err != nil {
				return err
			}
		}
		a.appliedAt = v.at
		s.applicants = append(s.applicants, a)
	}
	return nil
}

// comeBack applies again from another browser, with too little in common for the matcher to join the two.
func (v *visitor) comeBack(ctx context.Context, turn int, first object, from origin) error {
	form := maps.Clone(first)
	name := strings.Fields(fmt.Sprint(first["name"]))
	switch turn % 3 {
	case 0: // The same phone, under a shorter name and another address.
		short := name[0] + " " + name[len(name)-1]
		form["name"] = short
		form["email"] = words.Key(short) + "@mail.example"
		delete(form, "birth_date")
	case 1: // A relative who gives the family's phone.
		relative := "Helena " + strings.Join(name[1:], " ")
		form["name"] = relative
		form["email"] = words.Key(relative) + "@mail.example"
		delete(form, "birth_date")
	default: // The day and the month changed places, which vetoes the merge.
		form["birth_date"] = "2007-04-03"
	}
	other := *v
	other.key = uuid.NewString()
	other.at = v.at.Add(20 * time.Minute)
	other.land(from)
	other.fill(len(formFields))
	return other.apply(ctx, form)
}
