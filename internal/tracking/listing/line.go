package listing

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/lists"
	"cortex/internal/platform/sheet"
	"cortex/internal/tracking/journey"
	"cortex/internal/tracking/totals"
)

// line is what tracking knows of one person of an export. It is what the panel's list shows.
type line struct {
	// submission is the one by which the person is on the list.
	submission journey.Submission
	credit     totals.Credit
	// latestFields stand in for those that the submission lacks, as a purchase does.
	latestFields map[string]string
	stage        string
}

func loadLines(ctx context.Context, reader journey.Reader, submissions []journey.Submission) ([]line, error) {
	credits, err := reader.Credits(ctx, lists.Map(submissions, func(s journey.Submission) uuid.UUID { return s.ID }))
	if err != nil {
		return nil, err
	}
	people := lists.Map(submissions, func(s journey.Submission) uuid.UUID { return s.PersonID })
	standings, err := reader.Standings(ctx, people)
	if err != nil {
		return nil, err
	}
	pipelines, err := reader.Pipelines(ctx)
	if err != nil {
		return nil, err
	}
	return lists.Map(submissions, func(s journey.Submission) line {
		standing := standings[s.PersonID]
		return line{
			submission:   s,
			credit:       credits[s.ID],
			latestFields: standing.Fields,
			stage:        standing.Card.StageName(pipelines),
		}
	}), nil
}

func (l line) cells(businessKeys []string, zone *time.Location) []string {
	utm := l.submission.Campaign
	cells := []string{
		l.submission.SubmittedAt.In(zone).Format(sheet.TimeLayout),
		l.submission.URL,
		utm.Source, utm.Medium, utm.Name, utm.Term, utm.Content, utm.ID,
	}
	for _, key := range businessKeys {
		cells = append(cells, cmp.Or(l.submission.BusinessFields[key], l.latestFields[key]))
	}
	first, last := l.credit.First, l.credit.Last
	return append(cells,
		last.Channel.Label(), last.Source, last.Medium, last.Campaign, last.Ad, last.Keyword,
		first.Channel.Label(), first.Source, first.Campaign, l.stage,
	)
}
