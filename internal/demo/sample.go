package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"cortex/internal/app"
	"cortex/internal/institutional/tenants"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/words"
)

const day = 24 * time.Hour

var (
	givenNames = strings.Fields(
		`Ana Bruno Camila Davi Eduarda Felipe Giovana Heitor Isabela João Larissa Miguel Natália Otávio
		Paula Rafael Sofia Tiago Valentina Yasmin`,
	)
	surnames = strings.Fields(
		`Almeida Araújo Barbosa Cardoso Costa Ferreira Gonçalves Lima Martins Moreira Nascimento Oliveira
		Pereira Ribeiro Rocha Santos Silva Souza Teixeira
		Andrade Campos Dias Freitas Machado Mendes Nunes Vieira`,
	)
)

// sample invents one tenant's business. It is the same every time, but for its dates, which end now.
type sample struct {
	tenant   *Tenant
	settings app.Settings
	edge     string
	operator *operator
	random   *rand.Rand
	now      time.Time
	zone     *time.Location
	// shrink divides the number of people. Only the first tenant has them all, which keeps the start short.
	shrink int

	// applicants are those who get a card in the CRM.
	applicants []*applicant
	families   words.Set
}

// loadSample fills a new tenant through the edge, the graph and uploaded files, as its visitors and staff would.
func (t *Tenant) loadSample(ctx context.Context, settings app.Settings, edge string, index int) error {
	zone, err := time.LoadLocation(tenants.DefaultTimeZone)
	if err != nil {
		return err
	}
	administrator, err := signIn(ctx, "http://"+settings.GatewayListen, t.Admin)
	if err != nil {
		return fmt.Errorf("sign in to load the sample: %w", err)
	}
	s := &sample{
		tenant:   t,
		settings: settings,
		edge:     edge,
		operator: administrator,
		random:   rand.New(rand.NewPCG(uint64(index), 0)), //nolint:gosec // the sample is the same every time
		now:      time.Now().Truncate(time.Second),
		zone:     zone,
		shrink:   1 + 3*index,
		families: words.Set{},
	}
	for _, step := range []func(context.Context) error{
		s.createPipeline,
		s.sendApplicants,
		s.importEarlierLeads,
		s.sendPassersBy,
		s.createProducts,
		s.recordSpend,
		s.awaitPeople,
		s.admit,
	} {
		if err := step(ctx); err != nil {
			return fmt.Errorf("load the sample: %w", err)
		}
	}
	return nil
}

func pick[T any](s *sample, from ...T) T { return from[s.random.IntN(len(from))] }

func (s *sample) chance(percent int) bool { return s.random.IntN(100) < percent }

// within returns a whole number of seconds that is less than limit.
func (s *sample) within(limit time.Duration) time.Duration {
	return time.Duration(s.random.Int64N(int64(limit))).Truncate(time.Second)
}

func (s *sample) dayOf(at time.Time) civil.Day { return civil.Of(at.In(s.zone)) }

// applicant is somebody who sends a form.
type applicant struct {
	name, phone string
	course      course
	// from is where they first came from, which decides how likely they are to enrol.
	from      origin
	appliedAt time.Time
	// submission is zero until [sample.awaitPeople].
	submission submission
}

func (s *sample) newApplicant(from origin, family string) *applicant {
	return &applicant{
		name:   givenNames[len(s.applicants)*7%len(givenNames)] + " " + family,
		phone:  fmt.Sprintf("(41) 99%03d-%04d", s.random.IntN(1000), s.random.IntN(10000)),
		course: pick(s, courses...),
		from:   from,
	}
}

func (a *applicant) email() string { return words.Key(a.name) + "@example.com" }

// newFamily returns two surnames that nobody has yet, so that no two applicants are namesakes.
func (s *sample) newFamily() string {
	for {
		first := pick(s, surnames...)
		second := pick(s, surnames...)
		family := first + " " + second
		if first != second && !s.families[family] {
			s.families[family] = true
			return family
		}
	}
}
