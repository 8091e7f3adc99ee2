package main

import (
	"math/rand/v2"
	"strings"
	"time"

	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
	"cortex/tests/bench/rig"
)

// These ask for what the panel's screens do.
const (
	personFields   = `id status displayName`
	campaignFields = `campaign { name id source medium term content }`
	pageInfo       = `pageInfo { hasNextPage endCursor }`

	browsersQuery = `query($filter: Filter) { found: leads(first: 50, filter: $filter) { nodes {
		id sharingState lastSeenAt person { ` + personFields +
		` } property { name } events(first: 1) { nodes { type url } }
	} ` + pageInfo + ` } }`
	peopleQuery = `query($filter: Filter) { found: applicants(first: 50, filter: $filter) { nodes {
		` + personFields + ` submissions(first: 1) { nodes { submittedAt property { name } ` + campaignFields +
		` fields { key value } } }
	} ` + pageInfo + ` } }`
	searchQuery  = `query($term: String!) { found: findPeople(term: $term) { ` + personFields + ` } }`
	journeyQuery = `query($id: ID!) { person(id: $id) { ` + personFields +
		` consentState adsConsentState merges(includeUndone: true) { id }
		events(first: 50) { nodes { id type occurredAt url referrer sourceRef metadata
			session { id startedAt property { name toolLinks { tool url } } pseudonyms { key value } ` +
		campaignFields + ` consent { analytics ads } } } ` + pageInfo + ` }
		submissions(first: 10) { nodes { id submittedAt crmStage url property { name } ` + campaignFields +
		` fields { key value } lead { id sharingState } } }
	} }`
	reportQuery = `query($from: Date!, $to: Date!, $by: Grouping!) { funnel(from: $from, to: $to, by: $by) {
		total { visits } rows { day source medium campaign counts { visits formViews submissions people enrolments } }
	} }`
)

// read is one thing that an operator asks of a year of leads.
type read struct {
	name, query string
	// some is where the answer must have something, so that an empty one cannot pass for a quick one.
	some      string
	variables func(*system) rig.Object
}

func reads(now time.Time) []read {
	filter := func(name, query string, filter rig.Object) read {
		return read{name, query, "found.nodes.0", func(*system) rig.Object { return rig.Object{"filter": filter} }}
	}
	search := func(name string, term func(map[pii.Kind]string) string) read {
		return read{
			name,
			searchQuery,
			"found.0",
			func(s *system) rig.Object { return rig.Object{"term": term(labelled.Stranger(s.anybody()))} },
		}
	}
	report := func(name, by string) read {
		variables := rig.Object{
			"from": now.AddDate(0, 0, -29).Format(time.DateOnly),
			"to":   now.Format(time.DateOnly),
			"by":   by,
		}
		return read{name, reportQuery, "funnel.rows.#(counts.people>0)", func(*system) rig.Object { return variables }}
	}
	var (
		oldCampaign = rig.Object{"campaign": rig.Object{"name": "campanha-2-1"}}
		oldProperty = rig.Object{"propertyId": idOf(propertyIDs, 0)}
		oldMonth    = rig.Object{"from": now.AddDate(0, -10, 0), "to": now.AddDate(0, -9, 0)}
		course      = func(name string) rig.Object {
			return rig.Object{"field": rig.Object{
				"key":   "curso",
				"value": name,
			}}
		}
	)
	return []read{
		filter("people", peopleQuery, nil),
		filter("people of an old campaign", peopleQuery, oldCampaign),
		filter("people of a closed property", peopleQuery, oldProperty),
		filter("people of an old month", peopleQuery, oldMonth),
		filter("people of a course", peopleQuery, course("Curso 7")),
		filter("people of a closed course", peopleQuery, course("Curso 0")),
		filter("people at a CRM stage", peopleQuery, rig.Object{"stage": "matriculado"}),
		filter("browsers", browsersQuery, nil),
		filter("browsers of a source", browsersQuery, rig.Object{"campaign": rig.Object{"source": "tiktok"}}),
		filter("browsers of an old campaign", browsersQuery, oldCampaign),
		filter("browsers of an old month", browsersQuery, oldMonth),
		search("search by e-mail", func(form map[pii.Kind]string) string { return form[pii.Email] }),
		search(
			"search by given name",
			func(form map[pii.Kind]string) string { return strings.Fields(form[pii.Name])[0] },
		),
		search("search by full name", func(form map[pii.Kind]string) string { return form[pii.Name] }),
		{
			"a person's journey",
			journeyQuery,
			"person.events.nodes.9",
			func(s *system) rig.Object { return rig.Object{"id": idOf(personIDs, s.anybody())} },
		},
		report("30 days by day", "DAY"),
		report("30 days by campaign", "CAMPAIGN"),
	}
}

// anybody returns the number of a generated lead who is a person.
func (s *system) anybody() int { return 2 * (1 + rand.IntN(s.leads/2)) } //nolint:gosec // it only spreads the load
