package connectors

import (
	"context"
	"strings"

	"cortex/internal/connectors/desk"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/connectors/model"
)

func (q query) NewLeadFields(ctx context.Context) ([]*model.NewLeadField, error) {
	entries, err := q.desk.BusinessKeys(ctx, graph.Caller(ctx).Tenant)
	if err != nil {
		return nil, err
	}
	return graph.Map(entries, func(entry facts.CatalogEntry) *model.NewLeadField {
		return &model.NewLeadField{Key: entry.Key, Label: entry.Label}
	}), nil
}

func (m mutation) AddLead(ctx context.Context, input model.NewLeadInput, key string) (*model.AddedLead, error) {
	person, err := input.Person.Fields()
	if err != nil {
		return nil, err
	}
	fields, err := fieldsByKey(input.Fields)
	if err != nil {
		return nil, err
	}
	submission, err := m.desk.Add(ctx, graph.Caller(ctx), key, desk.Lead{
		Person: person,
		Source: strings.TrimSpace(input.Source),
		Fields: fields,
		Consent: facts.Consent{
			Analytics: graph.FromEnum[facts.ConsentState](input.AnalyticsConsent),
			Ads:       graph.FromEnum[facts.ConsentState](input.AdsConsent),
		},
	})
	if err != nil {
		return nil, err
	}
	return &model.AddedLead{SubmissionID: submission}, nil
}

// fieldsByKey leaves out the blank ones.
func fieldsByKey(given []*model.FieldInput) (map[string]string, error) {
	fields := map[string]string{}
	for _, field := range given {
		if _, isRepeated := fields[field.Key]; isRepeated {
			return nil, fault.BadInput.Errorf("two fields have the same key")
		}
		if value := strings.TrimSpace(field.Value); value != "" {
			fields[field.Key] = value
		}
	}
	return fields, nil
}
