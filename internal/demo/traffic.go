package demo

import (
	"net/url"

	"cortex/internal/platform/money"
)

// origin is one way of reaching the sample's site: an ad, a link or a search. The zero origin is a direct visit.
type origin struct {
	source, medium, campaign, ad, keyword string
	// clickID names the parameter that the platform adds to its links.
	clickID  string
	referrer string

	// passersBy and applicants are weights, relative to those of the other origins.
	passersBy, applicants int
	// enrolling is the percentage of its applicants who go on to enrol.
	enrolling  int
	dailySpend money.Decimal
}

const (
	googleSearch = "https://www.google.com/"
	instagram    = "https://l.instagram.com/"
)

// origins tell a story: one campaign runs on three platforms, and the cheapest leads are not the cheapest students.
var origins = []origin{
	{
		source: "google", medium: "cpc", campaign: "vestibular-verao", ad: "inscricoes-abertas",
		keyword: "vestibular 2 semestre", clickID: "gclid", referrer: googleSearch,
		passersBy: 6, applicants: 9, enrolling: 50, dailySpend: 38_00,
	},
	{
		source: "google", medium: "cpc", campaign: "vestibular-verao", ad: "inscricoes-abertas",
		keyword: "faculdade em curitiba", clickID: "gclid", referrer: googleSearch,
		passersBy: 6, applicants: 6, enrolling: 35, dailySpend: 31_00,
	},
	{
		source: "google", medium: "cpc", campaign: "medicina", ad: "nota-maxima-mec",
		keyword: "curso de medicina", clickID: "gclid", referrer: googleSearch,
		passersBy: 5, applicants: 6, enrolling: 45, dailySpend: 52_00,
	},
	{
		source: "facebook", medium: "paid_social", campaign: "vestibular-verao", ad: "video-campus", clickID: "fbclid",
		passersBy: 9, applicants: 8, enrolling: 35, dailySpend: 27_00,
	},
	{
		source: "ig", medium: "paid_social", campaign: "vestibular-verao", ad: "depoimento-aluna", clickID: "fbclid",
		passersBy: 7, applicants: 8, enrolling: 45, dailySpend: 19_00,
	},
	{
		source: "Facebook", medium: "paid_social", campaign: "bolsas", ad: "carrossel-descontos", clickID: "fbclid",
		passersBy: 16, applicants: 14, enrolling: 10, dailySpend: 24_00,
	},
	{
		source: "tiktok", medium: "paid_social", campaign: "vestibular-verao", ad: "um-dia-no-campus",
		clickID:   "ttclid",
		passersBy: 10, applicants: 5, enrolling: 15, dailySpend: 15_00,
	},
	newsletter,
	organicSearch,
	{referrer: "https://www.bing.com/", passersBy: 2, applicants: 2, enrolling: 30},
	organicSocial,
	{referrer: "https://guiadocalouro.example/faculdades", passersBy: 4, applicants: 4, enrolling: 30},
	{passersBy: 10, applicants: 10, enrolling: 25},
}

var (
	newsletter = origin{
		source: "newsletter", medium: "email", campaign: "segunda-graduacao",
		passersBy: 4, applicants: 8, enrolling: 40,
	}
	organicSearch = origin{referrer: googleSearch, passersBy: 14, applicants: 14, enrolling: 30}
	organicSocial = origin{referrer: instagram, clickID: "fbclid", passersBy: 7, applicants: 6, enrolling: 20}

	// waysBack are how somebody returns to apply, days after their first visit.
	waysBack = []origin{{}, {}, {}, organicSearch, organicSocial, newsletter}
)

// landingPath returns the path and query of a visit from the origin.
func (o origin) landingPath(click string) string {
	query := url.Values{}
	for key, value := range map[string]string{
		"utm_source":   o.source,
		"utm_medium":   o.medium,
		"utm_campaign": o.campaign,
		"utm_content":  o.ad,
		"utm_term":     o.keyword,
	} {
		if value != "" {
			query.Set(key, value)
		}
	}
	if o.clickID != "" {
		query.Set(o.clickID, click)
	}
	return (&url.URL{Path: "/", RawQuery: query.Encode()}).String()
}

// pickOrigin draws one of the origins by its weight.
func (s *sample) pickOrigin(weight func(origin) int) origin {
	var urn []origin
	for _, o := range origins {
		for range weight(o) {
			urn = append(urn, o)
		}
	}
	return pick(s, urn...)
}

func byPassersBy(o origin) int  { return o.passersBy }
func byApplicants(o origin) int { return o.applicants }
