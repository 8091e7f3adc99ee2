package demo

import (
	"context"
	"time"
)

// earlierPeriods are the 30 days before the site's visitors, and the visitors' own 30 days a year ago.
var earlierPeriods = []struct {
	endedAgo   time.Duration
	applicants int
}{
	{endedAgo: 30 * day, applicants: 100},
	{endedAgo: 365 * day, applicants: 60},
}

// importEarlierLeads gives the reports something to compare with. The edge takes nothing older than 30 days, so these
// come in a spreadsheet, as they would when a college starts using Cortex. They have no visits.
func (s *sample) importEarlierLeads(ctx context.Context) error {
	rows := [][]string{{
		"Nome", "E-mail", "Celular", "Curso", "Criado em",
		"utm_source", "utm_medium", "utm_campaign", "utm_content", "utm_term",
	}}
	for _, period := range earlierPeriods {
		for range period.applicants / s.shrink {
			a := s.newApplicant(s.pickOrigin(byApplicants), s.newFamily())
			a.appliedAt = s.now.Add(-period.endedAgo - s.within(29*day))
			s.applicants = append(s.applicants, a)

			from := a.from
			if from.source == "" && from.referrer == googleSearch {
				from.source = "google"
				from.medium = "organic"
			}
			rows = append(rows, []string{
				a.name, a.email(), a.phone, a.course.name, a.appliedAt.Format(time.RFC3339),
				from.source, from.medium, from.campaign, from.ad, from.keyword,
			})
		}
	}
	return s.operator.upload(ctx, "/imports", "leads-anteriores.csv", rows)
}
