package main

import (
	"reflect"

	"github.com/invopop/jsonschema"

	"cortex/internal/platform/broker"
)

// envelope returns the schema of a whole message as Cortex publishes it.
func (s schemas) envelope(factType string, data *jsonschema.Schema) *jsonschema.Schema {
	schema := s.ofStruct(reflect.TypeFor[broker.Event[any]]())
	members := schema.Properties
	members.Value("specversion").Const = "1.0"
	members.Value("id").Description = "The same each time that the fact is delivered."
	members.Value("source").Description = "Who published it, such as /cortex/identity."
	members.Value("type").Const = factType
	members.Value("tenantid").Description = "The institution that it is about."
	members.Value("traceparent").Description = "The W3C trace context of what caused it."
	members.Set("data", data)
	return schema
}
