package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/wundergraph/graphql-go-tools/v2/pkg/ast"
	graphqlsource "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/datasource/graphql_datasource"
	introspectionsource "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/datasource/introspection_datasource"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/plan"

	"cortex/schema"
)

// router is the part of [schema.Router] that the planner needs.
type router struct {
	EngineConfig struct {
		Subgraphs []subgraph `json:"datasourceConfigurations"`
		Fields    []struct {
			TypeName, FieldName string
			Arguments           []struct{ Name string } `json:"argumentsConfiguration"`
		} `json:"fieldConfigurations"`
		StringStorage map[string]string
	}
}

type subgraph struct {
	Name                               string `json:"id"`
	RootNodes, ChildNodes              plan.TypeFields
	Keys, Requires, Provides           fieldSets
	EntityInterfaces, InterfaceObjects []plan.EntityInterfaceConfiguration
	CustomGraphql                      struct {
		Federation     graphqlsource.FederationConfiguration
		UpstreamSchema struct{ Key string } // into StringStorage
	}
}

// fieldSets are the uses of @key, @requires or @provides.
type fieldSets []struct {
	TypeName, FieldName, SelectionSet string
	DisableEntityResolver             bool
}

// configure tells the planner what each subgraph resolves, and adds introspection.
func configure(ctx context.Context, graph *ast.Document, cfg Config) (plan.Configuration, error) {
	var composed router
	if err := json.Unmarshal(schema.Router, &composed); err != nil {
		return plan.Configuration{}, fmt.Errorf("read the router configuration: %w", err)
	}
	introspection, err := introspectionsource.NewIntrospectionConfigFactory(graph)
	if err != nil {
		return plan.Configuration{}, fmt.Errorf("introspect the composed graph: %w", err)
	}
	config := plan.Configuration{
		DataSources:                  introspection.BuildDataSourceConfigurations(),
		Fields:                       introspection.BuildFieldConfigurations(),
		DisableResolveFieldPositions: true,
	}

	for _, field := range composed.EngineConfig.Fields {
		var arguments plan.ArgumentsConfigurations
		for _, argument := range field.Arguments {
			arguments = append(arguments, plan.ArgumentConfiguration{
				Name:       argument.Name,
				SourceType: plan.FieldArgumentSource,
			})
		}
		config.Fields = append(config.Fields, plan.FieldConfiguration{
			TypeName:  field.TypeName,
			FieldName: field.FieldName,
			Arguments: arguments,
		})
	}
	for _, subgraph := range composed.EngineConfig.Subgraphs {
		sdl := composed.EngineConfig.StringStorage[subgraph.CustomGraphql.UpstreamSchema.Key]
		source, err := subgraph.dataSource(ctx, sdl, cfg)
		if err != nil {
			return plan.Configuration{}, fmt.Errorf("subgraph %s: %w", subgraph.Name, err)
		}
		config.DataSources = append(config.DataSources, source)
	}
	return config, nil
}

func (s subgraph) dataSource(ctx context.Context, sdl string, cfg Config) (plan.DataSource, error) {
	base, err := url.Parse(cfg.Subgraphs[s.Name])
	isWebAddress := err == nil && base.Host != "" && (base.Scheme == "http" || base.Scheme == "https")
	if !isWebAddress {
		return nil, fmt.Errorf("its address must be a URL such as http://%s:8080", s.Name)
	}
	types, err := graphqlsource.NewSchemaConfiguration(sdl, &s.CustomGraphql.Federation)
	if err != nil {
		return nil, fmt.Errorf("read its schema: %w", err)
	}
	source, err := graphqlsource.NewConfiguration(graphqlsource.ConfigurationInput{
		Fetch: &graphqlsource.FetchConfiguration{
			URL:    base.JoinPath("graphql").String(),
			Method: http.MethodPost,
		},
		SchemaConfiguration: types,
	})
	if err != nil {
		return nil, fmt.Errorf("configure its data source: %w", err)
	}

	client := &http.Client{
		Transport: fetcher{subgraph: s.Name, next: cfg.Transport, timeout: cfg.FetchTimeout, log: cfg.Log},
	}
	// The graph has no subscriptions, but the factory insists on a client for them.
	factory, err := graphqlsource.NewFactory(ctx, client, graphqlsource.NewGraphQLSubscriptionClient(ctx))
	if err != nil {
		return nil, fmt.Errorf("make its planner factory: %w", err)
	}
	return plan.NewDataSourceConfiguration(s.Name, factory, &plan.DataSourceMetadata{
		RootNodes:  s.RootNodes,
		ChildNodes: s.ChildNodes,
		FederationMetaData: plan.FederationMetaData{
			Keys:             s.Keys.forPlanner(),
			Requires:         s.Requires.forPlanner(),
			Provides:         s.Provides.forPlanner(),
			EntityInterfaces: s.EntityInterfaces,
			InterfaceObjects: s.InterfaceObjects,
		},
	}, source)
}

func (sets fieldSets) forPlanner() plan.FederationFieldConfigurations {
	var out plan.FederationFieldConfigurations
	for _, set := range sets {
		out = append(out, plan.FederationFieldConfiguration{
			TypeName:              set.TypeName,
			FieldName:             set.FieldName,
			SelectionSet:          set.SelectionSet,
			DisableEntityResolver: set.DisableEntityResolver,
		})
	}
	return out
}
