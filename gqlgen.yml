# One configuration for every subgraph. `go generate ./subgraphs` fills in ${SUBGRAPH}.
schema:
  - schema/common.graphqls
  - schema/${SUBGRAPH}/*.graphqls

exec:
  filename: subgraphs/${SUBGRAPH}/generated/generated.go
  package: generated
  # Without a limit, every row of every list gets a goroutine at once, and a cancelled operation finishes them all.
  # Rows gain nothing from running side by side, because the first of them loads what all of them need.
  worker_limit: 1

federation:
  filename: subgraphs/${SUBGRAPH}/generated/federation.go
  package: generated
  version: 2

# A type written by hand in the model package is used as it is; the rest are generated.
model:
  filename: subgraphs/${SUBGRAPH}/model/generated.go
  package: model
autobind:
  - cortex/subgraphs/${SUBGRAPH}/model

omit_complexity: true
omit_getters: true
omit_gqlgen_version_in_file_notice: true
omit_root_models: true
skip_mod_tidy: true
skip_validation: true

directives:
  entityResolver:
    skip_runtime: true

models:
  ID:
    model: cortex/internal/platform/graph.ID
  Time:
    model: cortex/internal/platform/graph.Time
  JSON:
    model: cortex/internal/platform/graph.JSON
  PageInfo:
    model: cortex/internal/platform/page.Info
  Holding:
    model: cortex/internal/shared/erasure.Holding
  SubjectAccessPart:
    model: cortex/internal/shared/erasure.SubjectAccessPart
  Filter:
    model: cortex/internal/facts.Filter
  CampaignFilter:
    model: cortex/internal/facts.Campaign
  ValueFilter:
    model: cortex/internal/facts.ValueFilter
  FieldFilter:
    model: cortex/internal/facts.FieldFilter
  PersonFilter:
    model: cortex/internal/facts.PersonFilter
  LastAnswer:
    model: github.com/99designs/gqlgen/graphql.String
  CreditFilter:
    model: cortex/internal/facts.CreditFilter
  PersonInput:
    model: cortex/internal/shared/identifier.Typed
  Presence:
    model: github.com/99designs/gqlgen/graphql.String
  Touch:
    model: github.com/99designs/gqlgen/graphql.String
  Basis:
    model: github.com/99designs/gqlgen/graphql.String
  TrafficChannel:
    model: github.com/99designs/gqlgen/graphql.String
  FunnelStep:
    model: github.com/99designs/gqlgen/graphql.String
  Date:
    model: cortex/internal/platform/graph.Date
  Decimal:
    model: cortex/internal/platform/graph.Decimal
  Percentage:
    model: cortex/internal/platform/graph.Percentage
  ExternalId:
    model: cortex/internal/facts.ExternalID
  ExternalIdInput:
    model: cortex/internal/facts.ExternalID
