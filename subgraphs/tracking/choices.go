package tracking

import (
	"context"

	"cortex/internal/platform/graph"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/journey"
	"cortex/subgraphs/tracking/model"
)

func (query) FilterChoices(context.Context) (*model.FilterChoices, error) {
	return &model.FilterChoices{}, nil
}

type filterChoices struct{ root }

func (r filterChoices) Properties(ctx context.Context, _ *model.FilterChoices) ([]*model.ReportProperty, error) {
	properties, err := r.reader(ctx).Properties(ctx)
	return graph.Map(properties, func(p journey.NamedProperty) *model.ReportProperty {
		return &model.ReportProperty{ID: p.ID, Name: p.Name}
	}), err
}

func (r filterChoices) FieldKeys(ctx context.Context, _ *model.FilterChoices) ([]string, error) {
	return r.reader(ctx).FieldKeys(ctx)
}

func (r filterChoices) FieldValues(ctx context.Context, _ *model.FilterChoices, key, search string) ([]string, error) {
	values, err := r.reader(ctx).FieldValues(ctx, journey.Name(key))
	return journey.Choices(values, search), err
}

func (r filterChoices) Channels(ctx context.Context, _ *model.FilterChoices) ([]string, error) {
	channels, err := r.reader(ctx).Channels(ctx)
	return graph.Map(channels, graph.Enum[string, attribution.Channel]), err
}

func (r filterChoices) Sources(ctx context.Context, _ *model.FilterChoices, search string) ([]string, error) {
	return r.partOfCampaigns(ctx, search, func(path attribution.Path) string { return path.Source })
}

func (r filterChoices) Mediums(ctx context.Context, _ *model.FilterChoices, search string) ([]string, error) {
	return r.partOfCampaigns(ctx, search, func(path attribution.Path) string { return path.Medium })
}

func (r filterChoices) Campaigns(ctx context.Context, _ *model.FilterChoices, search string) ([]string, error) {
	return r.partOfCampaigns(ctx, search, func(path attribution.Path) string { return path.Campaign })
}

func (r filterChoices) partOfCampaigns(
	ctx context.Context, search string, part func(attribution.Path) string,
) ([]string, error) {
	paths, err := r.reader(ctx).Campaigns(ctx)
	return journey.Choices(graph.Map(paths, part), search), err
}

func (r filterChoices) Stages(ctx context.Context, _ *model.FilterChoices, search string) ([]string, error) {
	names, err := r.reader(ctx).StageNames(ctx)
	return journey.Choices(names, search), err
}

func (r filterChoices) IsRecounting(ctx context.Context, _ *model.FilterChoices) (bool, error) {
	return r.reader(ctx).IsRecounting(ctx)
}
