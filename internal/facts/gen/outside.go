package main

import (
	"fmt"
	"reflect"

	"github.com/invopop/jsonschema"

	"cortex/internal/facts"
)

// These repeat the limits of the services that read outside facts. A test in tests/e2e checks that both agree.
const (
	maxTextLength  = 200
	systemPattern  = `^[a-z0-9][a-z0-9_-]{0,39}$`
	maxCents       = "100000000000000"
	maxPlaces      = 50
	maxPlaceLength = 80
	maxRows        = "10000000"
)

// outsideEnvelope returns the schema of a whole message from an outside service, of which Cortex asks less than it
// gives.
func (s schemas) outsideEnvelope(entry facts.Entry) (*jsonschema.Schema, error) {
	data, err := s.outsideData(entry.Data)
	if err != nil {
		return nil, err
	}
	schema := s.envelope(entry.Type, s.add(outsideName(entry.Data), data))
	schema.Required = []string{"id", "type", "tenantid", "data"}
	if entry.Type == string(facts.ConfigurationRequested) {
		schema.Required = []string{"id", "type"}
	}
	members := schema.Properties
	members.Value("id").Description = "New for each fact, and the same when that fact is sent again."
	members.Value("source").Description = "Cortex ignores it, and knows the sender by the exchange."
	members.Value("time").Description = "The default is when Cortex reads the fact."
	return schema, nil
}

// outsideName keeps the schema apart from that of the same data when Cortex publishes it.
func outsideName(t reflect.Type) string { return t.Name() + "Input" }

func (s schemas) outsideData(t reflect.Type) (*jsonschema.Schema, error) {
	schema := s.ofStruct(t)
	schema.AdditionalProperties = jsonschema.FalseSchema
	members := schema.Properties

	switch t {
	case reflect.TypeFor[facts.Order]():
		requireText(members.Value("order_id"))
		limitSale(schema)
		// With anyOf, code generators would take the order for a union and lose its members.
		schema.If = &jsonschema.Schema{Required: []string{"submission_id"}}
		schema.Else = &jsonschema.Schema{Required: []string{"person_id"}}
	case reflect.TypeFor[facts.OutsideEnrolment]():
		members.Value("external_id").MaxLength = new(uint64(maxTextLength))
		limitSale(schema)
	case reflect.TypeFor[facts.Reference]():
		requireText(members.Value("external_id"))
		members.Value("system").Pattern = systemPattern
	case reflect.TypeFor[facts.OutsideErasureReport]():
		rows := members.Value("rows")
		rows.MaxProperties = new(uint64(maxPlaces))
		rows.PropertyNames = &jsonschema.Schema{MaxLength: new(uint64(maxPlaceLength))}
		rows.AdditionalProperties.Minimum = "0"
		rows.AdditionalProperties.Maximum = maxRows
	case reflect.TypeFor[facts.Presence](), reflect.TypeFor[facts.ConfigurationRequest]():
		// Their Go types say it all.
	default:
		return nil, fmt.Errorf("say in outsideData what Cortex requires of an outside service's %s", t.Name())
	}
	return schema, nil
}

// limitSale is for the members that an order and an enrolment share.
func limitSale(schema *jsonschema.Schema) {
	members := schema.Properties
	members.Value("product").MaxLength = new(uint64(maxTextLength))
	members.Value("system").Pattern = systemPattern
	members.Value("currency").Pattern = `^[A-Z]{3}$`
	members.Value("cents").Minimum = "0"
	members.Value("cents").Maximum = maxCents
	schema.Extras = object{"dependencies": object{"cents": []string{"currency"}}}
}

func requireText(schema *jsonschema.Schema) {
	schema.MinLength = new(uint64(1))
	schema.MaxLength = new(uint64(maxTextLength))
}
