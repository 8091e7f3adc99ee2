package journey

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/totals"
)

// maxCreditValues is how many values each list of a [Credit] may have.
const maxCreditValues = 50

// Credit is a condition on what a submission is credited to. It reads credited_steps, which is written with the totals.
type Credit struct {
	Touch     totals.Touch
	Selection attribution.Selection
	// IsOther asks for what is counted under "other".
	IsOther bool
	// Figure, if set, asks for the submissions with which a figure of a report counts its people: one for each.
	Figure *Figure

	// campaigns are the ids of the labels that the selection picks. [Reader.resolveCredit] finds them.
	campaigns []uuid.UUID
}

// Figure is a step of the funnel in some scope.
type Figure struct {
	Step     totals.Metric
	Basis    totals.Basis
	From, To civil.Day
	// Property is nil for all of them.
	Property *uuid.UUID
	Field    string
	Value    *string
}

// ParseCredit returns nil for no condition.
func ParseCredit(given *facts.CreditFilter) (*Credit, error) {
	if given == nil {
		return nil, nil //nolint:nilnil // Having no condition is no error.
	}
	for _, values := range [][]string{
		given.Channels, given.Sources, given.Mediums, given.Campaigns, given.Ads, given.Keywords,
	} {
		if len(values) > maxCreditValues {
			return nil, fault.LimitExceeded.Errorf(
				"each list of a filter on credit has at most %d values",
				maxCreditValues,
			)
		}
	}
	credit := &Credit{
		Touch:   totals.LastTouch,
		IsOther: given.IsOther,
		Selection: attribution.Selection{
			Channels:  lists.Map(given.Channels, lowerCase[attribution.Channel]),
			Sources:   lists.Map(given.Sources, words.Clean),
			Mediums:   lists.Map(given.Mediums, words.Clean),
			Campaigns: lists.Map(given.Campaigns, words.Clean),
			Ads:       lists.Map(given.Ads, words.Clean),
			Keywords:  lists.Map(given.Keywords, words.Clean),
		},
	}
	if lowerCase[totals.Touch](given.Touch) == totals.FirstTouch {
		credit.Touch = totals.FirstTouch
	}
	if credit.IsOther && !credit.Selection.IsEmpty() {
		return nil, fault.BadInput.Errorf("what is counted as other has no channel, source, campaign, ad or keyword")
	}

	if given.Step == nil {
		if given.From != nil || given.To != nil || given.PropertyID != nil || given.FieldKey != nil ||
			given.FieldValue != nil {
			return nil, fault.BadInput.Errorf("a filter on credit needs a step to have days, a property or a field")
		}
		return credit, nil
	}
	var err error
	credit.Figure, err = parseFigure(*given)
	return credit, err
}

func parseFigure(given facts.CreditFilter) (*Figure, error) {
	if given.From == nil || given.To == nil {
		return nil, fault.BadInput.Errorf("a filter on a step of the funnel needs from and to")
	}
	figure := &Figure{
		Step:     lowerCase[totals.Metric](*given.Step),
		Basis:    lowerCase[totals.Basis](given.Basis),
		From:     *given.From,
		To:       *given.To,
		Property: given.PropertyID,
		Field:    Name(orZero(given.FieldKey)),
	}
	if given.FieldValue != nil {
		if figure.Field == "" {
			return nil, fault.BadInput.Errorf("say which business field, in fieldKey")
		}
		figure.Value = new(words.Clean(*given.FieldValue))
	}
	return figure, nil
}

func lowerCase[Word ~string](enum string) Word { return Word(strings.ToLower(enum)) }

// resolveCredit finds the campaigns that the filter's channels, sources and names stand for, by today's aliases.
// A filter needs it before it is applied.
func (r Reader) resolveCredit(ctx context.Context, filter Filter) (Filter, error) {
	if filter.Credit == nil || !filter.Credit.Selection.NarrowsCampaigns() {
		return filter, nil
	}
	credit := *filter.Credit
	filter.Credit = &credit
	credit.campaigns = nil
	return filter, r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		aliases, err := totals.LoadAliases(ctx, tx)
		if err != nil {
			return err
		}
		known, err := totals.KnownCampaigns(ctx, tx)
		if err != nil {
			return err
		}
		selection := aliases.ResolveNames(credit.Selection)
		var direct attribution.Origin
		for _, origin := range append(known, direct) {
			if selection.HasCampaignOf(aliases.Resolve(origin)) {
				credit.campaigns = append(credit.campaigns, totals.CampaignLabel(origin).ID)
			}
		}
		return nil
	})
}

// submissions keeps those that pass. A nil condition keeps all.
func (c *Credit) submissions(q query) query {
	if c == nil {
		return q
	}
	return q.Where("EXISTS (?)", c.steps(q).Where("credited.submission_id = submission.id"))
}

// maxFollowedCampaigns is how many campaigns a page follows the index of. More are common enough between them to be
// found among the newest submissions.
const maxFollowedCampaigns = 64

// hasIndex reports whether a page is better cut from [Credit.marked] than from the submissions in order.
func (c *Credit) hasIndex() bool {
	return c != nil && (c.hasFewCampaigns() || c.IsOther || c.Figure != nil)
}

func (c *Credit) hasFewCampaigns() bool {
	return c.Selection.NarrowsCampaigns() && len(c.campaigns) <= maxFollowedCampaigns
}

// marked selects the ids and times of the submissions that pass. Each campaign's part is in the order of the list, so
// the server merges them and reads no further than a page needs.
func (c *Credit) marked(q query) query {
	const columns = "credited.submission_id AS marked_id, credited.submitted_at AS marked_at"
	if len(c.campaigns) == 0 || !c.hasFewCampaigns() {
		return c.steps(q).ColumnExpr(columns)
	}
	return unionAll(lists.Map(c.campaigns, func(campaign uuid.UUID) query {
		one := *c
		one.campaigns = []uuid.UUID{campaign}
		return one.steps(q).ColumnExpr(columns).OrderExpr("submitted_at DESC, submission_id DESC")
	}))
}

// steps starts a query on the rows of credited_steps that pass. A submission has at most one.
func (c *Credit) steps(q query) query {
	column := func(name string) bun.Ident { return bun.Ident("credited." + string(c.Touch) + "_" + name) }
	q = subquery(q, "credited_steps AS credited").Apply(c.Figure.steps)
	switch {
	case c.IsOther:
		q = q.Where("? = ?", column("campaign"), totals.OtherCampaign)
	case len(c.campaigns) == 1: // The index then has them in order.
		q = q.Where("? = ?", column("campaign"), c.campaigns[0])
	case c.Selection.NarrowsCampaigns():
		q = q.Where("? = ANY (?)", column("campaign"), postgres.IDs(c.campaigns))
	case !c.Selection.IsEmpty():
		q = q.Where("? <> ?", column("campaign"), totals.OtherCampaign)
	}
	if ads := c.Selection.Ads; len(ads) > 0 {
		q = q.Where("? IN (?)", column("ad"), bun.List(lists.Map(ads, attribution.Fold)))
	}
	if keywords := c.Selection.Keywords; len(keywords) > 0 {
		q = q.Where("? IN (?)", column("keyword"), bun.List(lists.Map(keywords, attribution.Fold)))
	}
	return q
}

// steps keeps the figure's rows. With no figure, it keeps the one row that each submission has.
func (f *Figure) steps(q query) query {
	if f == nil {
		return q.Where("credited.step = ?", totals.Credited)
	}
	q = q.Where("credited.step = ?", f.Step.On(f.Basis)).Where("credited.day BETWEEN ? AND ?", f.From, f.To)
	if f.Step == totals.People || f.Basis == totals.Cohort {
		// These are counted on their submission's day. Saying so, in any time zone, lets an index skip the other days.
		q = q.Where("credited.submitted_at BETWEEN ? AND ?", f.From.Add(-2), f.To.Add(3))
	}
	if f.Property != nil {
		q = q.Where("credited.property_id = ?", *f.Property)
	}
	switch {
	case f.Value != nil:
		return q.Where("lower(credited.fields ->> ?) = lower(?)", f.Field, *f.Value)
	case f.Field != "":
		return q.Where("jsonb_exists(credited.fields, ?)", f.Field)
	default:
		return q
	}
}

// isOnlyFigure reports whether the filter asks for a figure's people and nothing else.
func (f Filter) isOnlyFigure() bool {
	credit := f.Credit
	f.Credit = nil
	return credit != nil && credit.Figure != nil && !f.hasSubmissionConditions() && !f.Person.isSet()
}

// CountCredited returns how many submissions pass a condition. With a figure, that is how many of its people are left.
func (r Reader) CountCredited(ctx context.Context, credit *Credit) (int, error) {
	filter, err := r.resolveCredit(ctx, Filter{Credit: credit})
	if err != nil {
		return 0, err
	}
	count, err := postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (int64, error) {
		return filter.Credit.steps(tx.NewSelect()).Count(ctx)
	})
	if err != nil {
		return 0, fmt.Errorf("count the credited submissions: %w", err)
	}
	return int(count), nil
}

// Credits returns what each submission, but a robot's, is credited to.
func (r Reader) Credits(ctx context.Context, submissions []uuid.UUID) (map[uuid.UUID]totals.Credit, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]totals.Credit, error) {
		return totals.Credits(ctx, tx, submissions)
	})
}

// errCreditOfVisits refuses a condition that would otherwise be left out without a word.
var errCreditOfVisits = fault.BadInput.Errorf(
	"credit is a condition on people and submissions, not on leads or sessions",
)
