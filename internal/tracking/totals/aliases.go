package totals

import (
	"context"
	"fmt"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/tracking/attribution"
)

// LoadAliases returns those by which the tenant's sources and campaigns are shown.
func LoadAliases(ctx context.Context, tx *postgres.Tx) (attribution.Aliases, error) {
	groups, err := configcopy.Configs(ctx, tx, facts.AliasConfig)
	if err != nil {
		return attribution.Aliases{}, fmt.Errorf("load the aliases: %w", err)
	}
	names := map[facts.AliasKind]map[string]string{facts.SourceAlias: {}, facts.CampaignAlias: {}}
	for _, group := range groups {
		for _, alias := range group.Aliases {
			names[group.Of][alias] = group.Name
		}
	}
	return attribution.NewAliases(names[facts.SourceAlias], names[facts.CampaignAlias]), nil
}
