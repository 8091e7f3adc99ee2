package demo

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"cortex/internal/app"
	"cortex/internal/platform/words"
)

const (
	sampleApplicants = 130
	samplePassersBy  = 400
	comeBackEvery    = 8
	day              = 24 * time.Hour

	mainForm = "inscricao"
	// brokenForm has been refusing everybody for the last brokenFor.
	brokenForm = "bolsa"
	brokenFor  = 9 * day
)

var (
	givenNames = strings.Fields(
		`Ana Bruno Camila Davi Eduarda Felipe Giovana Heitor Isabela João Larissa Miguel Natália Otávio
		Paula Rafael Sofia Tiago Valentina Yasmin`,
	)
	surnames = strings.Fields(
		`Almeida Araújo Barbosa Cardoso Costa Ferreira Gonçalves Lima Martins Moreira Nascimento Oliveira
		Pereira Ribeiro Rocha Santos Silva Souza Teixeira`,
	)
	courses   = []string{"Administração", "Direito", "Enfermagem", "Engenharia Civil", "Medicina", "Psicologia"}
	pages     = []string{"/cursos", "/bolsas", "/mensalidades", "/campus", "/edital"}
	campaigns = []campaign{
		{query: "", enrolling: 15},
		{query: "?utm_source=google&utm_medium=cpc&utm_campaign=vestibular-verao", enrolling: 40},
		{query: "?utm_source=instagram&utm_medium=social&utm_campaign=bolsas", enrolling: 10},
		{query: "?utm_source=newsletter&utm_medium=email&utm_campaign=segunda-graduacao", enrolling: 30},
	}
	// applicantsFrom and passersByFrom index campaigns, each as often as it brings one.
	applicantsFrom = []int{0, 0, 1, 1, 1, 2, 2, 3}
	passersByFrom  = []int{0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3}
)

type campaign struct {
	query string
	// enrolling is the percentage of its applicants who go on to pay.
	enrolling int
}

// sample invents one tenant's traffic.
type sample struct {
	tenant    *Tenant
	edge      string
	random    *rand.Rand
	purchases []purchase
}

// loadSample sends four weeks of invented visitors through the real edge. Most only browse or give up on a form.
// Of those who apply, a few share a browser with a sibling, a few come back in a way that leaves a pair to review, and
// some enrol.
func (t *Tenant) loadSample(ctx context.Context, settings app.Settings, edge string, seed int) error {
	random := rand.New(rand.NewPCG(uint64(seed), 0)) //nolint:gosec // the sample is the same every time
	s := sample{tenant: t, edge: edge, random: random}

	var passersBy errgroup.Group
	passersBy.SetLimit(16)
	for range samplePassersBy {
		v := s.passerBy()
		passersBy.Go(func() error { return v.flush(ctx) })
	}
	if err := passersBy.Wait(); err != nil {
		return err
	}
	for n := range sampleApplicants {
		if err := s.applicant(ctx, n); err != nil {
			return err
		}
	}
	return t.recordPurchases(ctx, settings, s.purchases)
}

func pick[T any](s *sample, from ...T) T { return from[s.random.IntN(len(from))] }

func (s *sample) chance(percent int) bool { return s.random.IntN(100) < percent }

// newVisitor returns a visitor who has landed from a campaign, and looked at a few pages.
func (s *sample) newVisitor(from campaign) *visitor {
	answer := pick(s, "granted", "granted", "denied", "absent")
	ago := time.Hour + time.Duration(s.random.Int64N(int64(29*day)))
	v := &visitor{
		Tenant:  s.tenant,
		edge:    s.edge,
		key:     uuid.NewString(),
		consent: object{"analytics": answer, "ads": answer},
		at:      time.Now().Add(-ago),
		form:    pick(s, mainForm, mainForm, mainForm, brokenForm),
	}
	v.view("/" + from.query)
	for range s.random.IntN(4) {
		v.view(pick(s, pages...))
	}
	return v
}

// passerBy sends no form. Of those who start one, most stop at the phone.
func (s *sample) passerBy() *visitor {
	v := s.newVisitor(campaigns[pick(s, passersByFrom...)])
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

// applicant sends the forms of the nth visitor who applies. The number decides which special case they are, if any.
func (s *sample) applicant(ctx context.Context, n int) error {
	from := campaigns[pick(s, applicantsFrom...)]
	v := s.newVisitor(from)
	if v.form == brokenForm && time.Since(v.at) < brokenFor {
		v.fail("rejected")
		v.form = mainForm
	}
	v.fill(len(formFields))

	family := pick(s, surnames...) + " " + pick(s, surnames...)
	siblings := 1
	if n%20 == 1 {
		siblings = 2
	}
	for sibling := range siblings {
		name := givenNames[(n+sibling*7)%len(givenNames)] + " " + family
		form := object{
			"name":  name,
			"email": words.Key(name) + "@example.com",
			"curso": pick(s, courses...),
			"phone": fmt.Sprintf("(41) 99%03d-%04d", s.random.IntN(1000), s.random.IntN(10000)),
		}
		comesBack := n%comeBackEvery == 2
		if comesBack {
			form["birth_date"] = "2007-03-04"
		}
		if err := v.apply(ctx, form); err != nil {
			return err
		}
		if n%9 == 4 { // They think of a second course.
			form["curso"] = pick(s, courses...)
			if err := v.apply(ctx, form); err != nil {
				return err
			}
		}
		if comesBack {
			return v.comeBack(ctx, n/comeBackEvery, form, pick(s, campaigns...).query)
		}
		paid := v.at.Add(pick(s, day/4, day, 3*day))
		enrols := s.chance(from.enrolling)
		if enrols && paid.Before(time.Now()) {
			s.purchases = append(s.purchases, purchase{form: form, at: paid})
		}
	}
	return nil
}

// comeBack applies again from another browser, with too little in common for the matcher to join the two.
func (v *visitor) comeBack(ctx context.Context, turn int, first object, campaign string) error {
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
	other.view("/" + campaign)
	other.fill(len(formFields))
	return other.apply(ctx, form)
}
