package asyncapi

import (
	"bytes"
	"encoding/json"
	"path"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"cortex/schema"
)

const documentURL = "file:///facts.asyncapi.yaml"

// route is a type of fact on an exchange or in a queue.
type route struct{ place, factType string }

type reference struct {
	Target string `json:"$ref"`
}

type channel struct {
	Address  string
	Messages map[string]reference
	Bindings struct {
		AMQP struct {
			Is              string
			Exchange, Queue struct{ Name string }
		}
	}
}

func (c channel) routeOf(messageName string) route {
	binding := c.Bindings.AMQP
	if binding.Is == "queue" {
		return route{place: "queue " + binding.Queue.Name, factType: messageName}
	}
	return route{place: "exchange " + binding.Exchange.Name, factType: c.Address}
}

// payloads has the schema for each route that the file describes.
var payloads = sync.OnceValues(func() (map[route]*jsonschema.Schema, error) {
	asJSON, err := yaml.YAMLToJSON(schema.Facts)
	if err != nil {
		return nil, err
	}
	var document struct {
		Channels   map[string]channel
		Components struct {
			Messages map[string]struct {
				Name    string
				Payload reference
			}
		}
	}
	if err := json.Unmarshal(asJSON, &document); err != nil {
		return nil, err
	}
	compiler, err := newStrictCompiler(asJSON)
	if err != nil {
		return nil, err
	}

	found := map[route]*jsonschema.Schema{}
	for _, channel := range document.Channels {
		for _, listed := range channel.Messages {
			message := document.Components.Messages[path.Base(listed.Target)]
			payload, err := compiler.Compile(documentURL + message.Payload.Target)
			if err != nil {
				return nil, err
			}
			found[channel.routeOf(message.Name)] = payload
		}
	}
	return found, nil
})

func newStrictCompiler(asJSON []byte) (*jsonschema.Compiler, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	if err != nil {
		return nil, err
	}
	forbidOtherMembers(document)
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7) // which AsyncAPI's schemas extend
	compiler.AssertFormat()
	compiler.AssertContent()
	return compiler, compiler.AddResource(documentURL, document)
}

// forbidOtherMembers closes every schema that lists an object's members.
func forbidOtherMembers(node any) {
	members, isObject := node.(map[string]any)
	if !isObject {
		return
	}
	for _, member := range members {
		forbidOtherMembers(member)
	}
	if members["properties"] != nil {
		members["additionalProperties"] = false
	}
}
