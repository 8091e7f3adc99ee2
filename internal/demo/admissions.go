package demo

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/google/uuid"

	"cortex/internal/admin"
	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/worker"
)

const matchingTimeout = 2 * time.Minute

// The stages of the sample's CRM, in its own words.
const (
	stageNew         = "NEW"
	stageContacted   = "CONTACT"
	stageQualified   = "EXAM"
	stageNegotiating = "OFFER"
	stageEnrolled    = "WON"
	stageLost        = "LOSE"
)

func (s *sample) createPipeline(ctx context.Context) error {
	lane := func(id, name, state string) object { return object{"externalId": id, "name": name, "state": state} }
	input := object{"name": "Graduação", "externalId": "1", "lanes": []object{
		lane(stageNew, "Novo", "NEW"),
		lane(stageContacted, "Em contato", "CONTACTED"),
		lane(stageQualified, "Aprovado na prova", "QUALIFIED"),
		lane(stageNegotiating, "Proposta enviada", "NEGOTIATING"),
		lane(stageEnrolled, "Matriculado", "ENROLLED"),
		lane(stageLost, "Desistiu", "LOST"),
	}}
	const create = `mutation($input: PipelineInput!) { createPipeline(input: $input) { id } }`
	return s.operator.query(ctx, create, object{"input": input}, nil)
}

// submission is what Cortex made of an applicant's form.
type submission struct {
	ID           uuid.UUID
	SubmittedAt  time.Time
	Lead, Person struct{ ID uuid.UUID }
}

// awaitPeople returns once every applicant has their submission and person. An imported row's id is not known
// beforehand, so each is found by its time.
func (s *sample) awaitPeople(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, matchingTimeout)
	defer cancel()
	for {
		bySecond, err := s.matchedSubmissions(ctx)
		if err != nil {
			return err
		}
		waiting := 0
		for _, a := range s.applicants {
			found, isMatched := bySecond[a.appliedAt.Unix()]
			a.submission = found
			if !isMatched {
				waiting++
			}
		}
		if waiting == 0 {
			return nil
		}
		if !worker.Sleep(ctx, 250*time.Millisecond) {
			return fmt.Errorf("%d of the sample's forms have no person: %w", waiting, ctx.Err())
		}
	}
}

func (s *sample) matchedSubmissions(ctx context.Context) (map[int64]submission, error) {
	const list = `query($after: String) { submissions(first: 200, after: $after) {
		nodes { id submittedAt lead { id } person { id } }
		pageInfo { hasNextPage endCursor }
	} }`
	bySecond := map[int64]submission{}
	variables := object{}
	for {
		var page struct {
			Submissions struct {
				Nodes    []submission
				PageInfo struct {
					HasNextPage bool
					EndCursor   string
				}
			}
		}
		if err := s.operator.query(ctx, list, variables, &page); err != nil {
			return nil, err
		}
		for _, node := range page.Submissions.Nodes {
			if node.Person.ID != uuid.Nil {
				bySecond[node.SubmittedAt.Unix()] = node
			}
		}
		if !page.Submissions.PageInfo.HasNextPage {
			return bySecond, nil
		}
		variables["after"] = page.Submissions.PageInfo.EndCursor
	}
}

// move is a card's arrival at a stage.
type move struct {
	stage string
	at    time.Time
}

// planMoves decides how far an applicant gets, and leaves out what has not happened yet.
func (s *sample) planMoves(a *applicant) (moves []move) {
	stages := []string{stageContacted, stageQualified, stageNegotiating, stageEnrolled}
	if !s.chance(a.from.enrolling) {
		stages = stages[:pick(s, 0, 1, 1, 1, 2, 2, 3)]
		if s.chance(45) {
			stages = append(stages, stageLost)
		}
	}
	pace := pick(s, day, 2*day, 4*day, 10*day)
	at := a.appliedAt
	for _, stage := range stages {
		at = at.Add(time.Hour + s.within(pace))
		if at.After(s.now) {
			break
		}
		moves = append(moves, move{stage: stage, at: at})
	}
	return moves
}

// admit takes each applicant's card through the pipeline. Those who reach its end have enrolled, and most of them are
// reported by a second source, which knows what they paid.
func (s *sample) admit(ctx context.Context) error {
	var (
		cards     []intake.Item
		purchases []purchase
		students  = [][]string{{"RA", "Aluno", "E-mail", "Curso", "Data da matrícula", "Valor"}}
		enrolled  int
	)
	for n, a := range s.applicants {
		moves := s.planMoves(a)
		number := strconv.Itoa(1000 + n)
		cards = append(cards, cardItem(number, a.submission, moves))
		if len(moves) == 0 || moves[len(moves)-1].stage != stageEnrolled {
			continue
		}

		enrolled++
		at := moves[len(moves)-1].at
		switch enrolled % 8 {
		case 0: // Only the CRM knows.
		case 1:
			if err := s.enrolAtDesk(ctx, a, at); err != nil {
				return err
			}
		case 2, 3, 4:
			students = append(students,
				[]string{number, a.name, a.email(), a.course.name, string(s.dayOf(at)), a.course.price.String()})
		default:
			purchases = append(purchases, purchase{by: a, at: at})
		}
	}

	// These are stored as their webhooks would store them, so that the demo needs no connector.
	err := admin.Import(ctx, s.settings, func(store intake.Store) error {
		items := cards
		for i, p := range purchases {
			items = append(items, s.tenant.purchaseItem(store, p, fmt.Sprint("HP", 1000+i)))
		}
		return store.Accept(ctx, s.tenant.ID, ids.New(), items)
	})
	if err != nil {
		return err
	}
	return s.operator.upload(ctx, "/imports/enrolments", "alunos.csv", students)
}

func (s *sample) enrolAtDesk(ctx context.Context, a *applicant, at time.Time) error {
	const enrol = `mutation($id: ID!, $date: Date, $product: String, $amount: Decimal) {
		enrolPerson(id: $id, reason: "Assinou na secretaria", date: $date, product: $product, amount: $amount) { id }
	}`
	variables := object{
		"id": a.submission.Person.ID, "date": s.dayOf(at), "product": a.course.name, "amount": a.course.price,
	}
	return s.operator.query(ctx, enrol, variables, nil)
}

// cardItem returns an item with a card's whole history.
func cardItem(number string, of submission, moves []move) intake.Item {
	ref := facts.CardRef{System: "crm", Card: number}
	card := facts.Card{CardRef: ref, LeadID: of.Lead.ID, SubmissionID: of.ID, PersonID: of.Person.ID, Stage: stageNew}
	history := []broker.Fact{facts.CardCreated.With(card)}
	for _, m := range moves {
		moved := facts.Move{CardRef: ref, MoveID: ids.New(), MovedAt: m.at, Stage: m.stage}
		history = append(history, facts.CardMoved.With(moved))
	}
	return intake.Item{
		ID:           ids.New(),
		SubmissionID: of.ID,
		Facts:        func() ([]broker.Fact, error) { return history, nil },
	}
}
