package webhookbody

import (
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/formfields"
)

// adParams are the names under which ad platforms' lead forms give their campaign, with the parameter that each
// stands for. The first for a parameter counts, so a campaign goes by its id only if it has no name.
var adParams = []struct{ name, param string }{
	{"gclid", "gclid"}, // spelled gcl_id
	{"campaignname", "utm_campaign"},
	{"campaignid", "utm_campaign"},
	{"campaignid", "utm_id"},
	{"adname", "utm_content"},
	{"adsetname", "utm_term"},
	{"adgroupname", "utm_term"},
}

// addCampaign adds the campaign of an ad platform's lead form, which has no page. Fields that are named
// for a parameter come before these, and so win.
func (s *Submission) addCampaign() {
	given := map[string]string{}
	for i, field := range s.Fields {
		name := compactName(leaf(field.Title()))
		for _, known := range adParams {
			if name == known.name && campaign.Param(leaf(field.Title())) == "" {
				given[name] = firstValue(field)
				s.Fields[i].Envelope = true
			}
		}
		if name == "platform" && field.Envelope {
			given[name] = firstValue(field)
		}
	}
	add := func(param, value string) {
		if value != "" {
			s.Fields = append(s.Fields, formfields.Field{Name: param, Values: []string{value}, Envelope: true})
		}
	}
	for _, known := range adParams {
		add(known.param, given[known.name])
	}
	if given["gclid"] != "" {
		add("utm_source", "google")
		add("utm_medium", "cpc")
	}
	if given["campaignname"] != "" || given["campaignid"] != "" {
		add("utm_source", given["platform"])
	}
}
