package engine

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/wundergraph/graphql-go-tools/v2/pkg/ast"
	graphqlsource "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/datasource/graphql_datasource"
	introspectionsource "github.com/wundergraph/graphql-go-tools/v2/pkg/engine/datasource/introspection_datasource"
	"github.com/wundergraph/graphql-go-tools/v2/pkg/engine/plan"

	"cortex/schema/composition"
)

// configure tells the planner what each subgraph resolves, and adds introspection of the clients' schema.
func (e *Engine) configure(
	ctx context.Context,
	graph composition.Graph,
	client *ast.Document,
) (plan.Configuration, error) {
	introspection, err := introspectionsource.NewIntrospectionConfigFactory(client)
	if err != nil {
		return plan.Configuration{}, fmt.Errorf("introspect the composed graph: %w", err)
	}
	config := plan.Configuration{
		DataSources:                  introspection.BuildDataSourceConfigurations(),
		Fields:                       introspection.BuildFieldConfigurations(),
		DisableResolveFieldPositions: true,
	}
	for _, field := range graph.Arguments {
		config.Fields = append(config.Fields, fieldConfiguration(field))
	}
	for _, subgraph := range graph.Sources {
		source, err := e.dataSource(ctx, subgraph)
		if err != nil {
			return plan.Configuration{}, fmt.Errorf("subgraph %s: %w", subgraph.Name, err)
		}
		config.DataSources = append(config.DataSources, source)
	}
	return config, nil
}

func fieldConfiguration(field composition.Arguments) plan.FieldConfiguration {
	config := plan.FieldConfiguration{TypeName: field.TypeName, FieldName: field.FieldName}
	for _, name := range field.Names {
		argument := plan.ArgumentConfiguration{Name: name, SourceType: plan.FieldArgumentSource}
		config.Arguments = append(config.Arguments, argument)
	}
	return config
}

func (e *Engine) dataSource(ctx context.Context, subgraph composition.Source) (plan.DataSource, error) {
	address, err := endpointOf(subgraph, e.config.Subgraphs)
	if err != nil {
		return nil, err
	}
	federation := &graphqlsource.FederationConfiguration{Enabled: true, ServiceSDL: subgraph.SDL}
	types, err := graphqlsource.NewSchemaConfiguration(subgraph.Schema, federation)
	if err != nil {
		return nil, fmt.Errorf("read its schema: %w", err)
	}
	source, err := graphqlsource.NewConfiguration(graphqlsource.ConfigurationInput{
		Fetch:               &graphqlsource.FetchConfiguration{URL: address, Method: http.MethodPost},
		SchemaConfiguration: types,
	})
	if err != nil {
		return nil, fmt.Errorf("configure its data source: %w", err)
	}

	connected, err := e.connect(subgraph)
	if err != nil {
		return nil, err
	}
	client := &http.Client{
		Transport: fetcher{name: subgraph.Name, subgraph: connected, observer: e.config.Observer, log: e.config.Log},
	}
	factory, err := graphqlsource.NewFactory(ctx, client, e.subscriptions)
	if err != nil {
		return nil, fmt.Errorf("make its planner factory: %w", err)
	}
	return plan.NewDataSourceConfiguration(subgraph.Name, factory, &plan.DataSourceMetadata{
		RootNodes:  typeFields(subgraph.RootNodes),
		ChildNodes: typeFields(subgraph.ChildNodes),
		FederationMetaData: plan.FederationMetaData{
			Keys:             fieldSets(subgraph.Keys),
			Requires:         fieldSets(subgraph.Requires),
			Provides:         fieldSets(subgraph.Provides),
			EntityInterfaces: implementations(subgraph.EntityInterfaces),
			InterfaceObjects: implementations(subgraph.InterfaceObjects),
		},
	}, source)
}

func (e *Engine) connect(source composition.Source) (subgraph, error) {
	if !source.IsOutside() {
		return ownSubgraph{name: source.Name, next: e.config.Transport, timeout: e.config.FetchTimeout}, nil
	}
	types, err := readTypes(source.Schema)
	if err != nil {
		return nil, fmt.Errorf("read its types: %w", err)
	}
	return outsideSubgraph{
		name:     source.Name,
		types:    types,
		next:     e.config.Transport,
		exchange: e.config.Exchange,
		timeout:  e.config.OutsideTimeout,
		breaker:  new(breaker),
	}, nil
}

// endpointOf finds the address of one of Cortex's own subgraphs in the settings, and never in the graph.
func endpointOf(subgraph composition.Source, baseURLs map[string]string) (string, error) {
	if subgraph.IsOutside() {
		return subgraph.URL, nil
	}
	base, err := url.Parse(baseURLs[subgraph.Name])
	isWebAddress := err == nil && base.Host != "" && (base.Scheme == "http" || base.Scheme == "https")
	if !isWebAddress {
		return "", fmt.Errorf("its address must be a URL such as http://%s:8080", subgraph.Name)
	}
	return base.JoinPath("graphql").String(), nil
}

func typeFields(types []composition.TypeFields) plan.TypeFields {
	var converted plan.TypeFields
	for _, fields := range types {
		converted = append(converted, plan.TypeField{
			TypeName:           fields.TypeName,
			FieldNames:         fields.FieldNames,
			ExternalFieldNames: fields.ExternalFieldNames,
		})
	}
	return converted
}

func fieldSets(sets []composition.FieldSet) plan.FederationFieldConfigurations {
	var converted plan.FederationFieldConfigurations
	for _, set := range sets {
		converted = append(converted, plan.FederationFieldConfiguration{
			TypeName:              set.TypeName,
			FieldName:             set.FieldName,
			SelectionSet:          set.SelectionSet,
			DisableEntityResolver: set.DisableEntityResolver,
			Conditions:            keyConditions(set.Conditions),
		})
	}
	return converted
}

func keyConditions(conditions []composition.KeyCondition) []plan.KeyCondition {
	var converted []plan.KeyCondition
	for _, condition := range conditions {
		var coordinates []plan.FieldCoordinate
		for _, coordinate := range condition.Coordinates {
			typeName, fieldName, _ := strings.Cut(coordinate, ".")
			coordinates = append(coordinates, plan.FieldCoordinate{TypeName: typeName, FieldName: fieldName})
		}
		converted = append(converted, plan.KeyCondition{Coordinates: coordinates, FieldPath: condition.FieldPath})
	}
	return converted
}

func implementations(interfaces []composition.Implementations) []plan.EntityInterfaceConfiguration {
	var converted []plan.EntityInterfaceConfiguration
	for _, entity := range interfaces {
		converted = append(converted, plan.EntityInterfaceConfiguration(entity))
	}
	return converted
}
