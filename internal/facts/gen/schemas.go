package main

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/invopop/jsonschema"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/money"
)

// schemas collects the named JSON Schemas, to which the messages refer.
type schemas struct {
	source source
	byName map[string]*jsonschema.Schema
}

// add names a schema, and returns a reference to it.
func (s schemas) add(name string, schema *jsonschema.Schema) *jsonschema.Schema {
	s.byName[name] = schema
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

// addStruct returns a reference to the schema of a struct.
func (s schemas) addStruct(t reflect.Type) *jsonschema.Schema {
	schema := s.ofStruct(t)
	if t == reflect.TypeFor[facts.Contact]() {
		schema.Properties.Set("consent", s.addContactConsent())
	}
	return s.add(schemaName(t), schema)
}

// addContactConsent differs from any other consent, since a contact with no answer has the zero value.
func (s schemas) addContactConsent() *jsonschema.Schema {
	answer := s.add("ContactConsentState", &jsonschema.Schema{
		Type:        "string",
		Enum:        append(slices.Clone(s.source.constants["ConsentState"]), ""),
		Description: "A contact's answer to one question of consent. It is empty if they came with none.",
	})
	consent := s.ofStruct(reflect.TypeFor[facts.Consent]())
	consent.Properties.Set("analytics", answer)
	consent.Properties.Set("ads", answer)
	return s.add("ContactConsent", consent)
}

// ofStruct returns a new schema of a struct as Go encodes it. It allows other members, since a later release may add
// some.
func (s schemas) ofStruct(t reflect.Type) *jsonschema.Schema {
	reflector := jsonschema.Reflector{
		Anonymous:                 true,
		DoNotReference:            true,
		AllowAdditionalProperties: true,
		Mapper: func(member reflect.Type) *jsonschema.Schema {
			if member == t {
				return nil
			}
			return s.ofMember(member)
		},
		LookupComment: s.description,
	}
	schema := reflector.ReflectFromType(t)
	schema.Version = ""
	schema.Required = nil

	for _, field := range reflect.VisibleFields(t) {
		options := strings.Split(field.Tag.Get("json"), ",")
		name := options[0]
		property, isMember := schema.Properties.Get(name)
		if !isMember {
			continue
		}
		if property.Description == "" && property.Ref == "" {
			property.Description = s.description(field.Type, "")
		}
		// Go leaves out such a member when it is nil, so it is never null.
		if slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero") {
			continue
		}
		schema.Required = append(schema.Required, name)
		if canBeNil(field.Type) {
			schema.Properties.Set(name, orNull(property))
		}
	}
	return schema
}

// ofMember returns nil for a type that the library describes well by itself.
func (s schemas) ofMember(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[uuid.UUID]():
		return &jsonschema.Schema{Type: "string", Format: "uuid"}
	case reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[civil.Day]():
		return &jsonschema.Schema{Type: "string", Format: "date"}
	case reflect.TypeFor[money.Decimal]():
		return &jsonschema.Schema{Type: "string", Format: "decimal", Pattern: `^-?[0-9]+\.[0-9]{2}$`}
	case reflect.TypeFor[[]byte](), reflect.TypeFor[facts.Sealed]():
		return &jsonschema.Schema{Type: "string", Format: "byte", ContentEncoding: "base64"}
	case reflect.TypeFor[int64]():
		return &jsonschema.Schema{Type: "integer", Format: "int64"}
	}
	if values := s.source.constants[t.Name()]; values != nil {
		return s.add(t.Name(), &jsonschema.Schema{Type: "string", Enum: values, Description: s.description(t, "")})
	}
	if t.Kind() == reflect.Struct {
		return s.addStruct(t)
	}
	return nil
}

// description is that of a type or, given its name, of one of its fields.
func (s schemas) description(t reflect.Type, field string) string {
	key, _, _ := strings.Cut(t.Name(), "[")
	if field != "" {
		key += "." + field
	}
	return s.source.descriptions[key]
}

// schemaName is the type's own name, except that Change[cortex/internal/facts.Lot] becomes LotChange.
func schemaName(t reflect.Type) string {
	generic, argument, isGeneric := strings.Cut(strings.TrimSuffix(t.Name(), "]"), "[")
	if !isGeneric {
		return t.Name()
	}
	return argument[strings.LastIndex(argument, ".")+1:] + generic
}

func canBeNil(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map
}

func orNull(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema.Ref != "" {
		return &jsonschema.Schema{
			Description: schema.Description,
			OneOf:       []*jsonschema.Schema{{Ref: schema.Ref}, {Type: "null"}},
		}
	}
	// The library's own field holds only one type.
	nullable := *schema
	nullable.Type = ""
	nullable.Extras = object{"type": []string{schema.Type, "null"}}
	return &nullable
}
