package main

import (
	_ "embed"

	"github.com/invopop/jsonschema"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
)

//go:embed introduction.md
var introduction string

const (
	bindingVersion = "0.3.0"
	persistent     = 2 // AMQP's delivery mode
)

// audience says who may use a fact. It is the fact's tag, and the introduction explains each.
type audience string

const (
	public   audience = "public"
	inbound  audience = "inbound"
	internal audience = "internal"
)

var notices = map[audience]string{
	public:   "An outside service may subscribe to this fact.",
	internal: "This fact stays inside Cortex. No outside service can use it, and any release may change it.",
	inbound: "An outside service may publish this fact, in at most 64 KiB. If Cortex cannot apply it, " +
		"it becomes a dead letter with the cause.",
}

// anyService stands for each outside service in the names of its exchange and queue.
var anyService = broker.Outside{Name: "NAME"}

type object = map[string]any

// document is an AsyncAPI 3 document.
type document struct {
	AsyncAPI           string `json:"asyncapi"`
	Info               object `json:"info"`
	DefaultContentType string `json:"defaultContentType"`
	Channels           object `json:"channels"`
	Operations         object `json:"operations"`
	Components         struct {
		Messages object                        `json:"messages"`
		Schemas  map[string]*jsonschema.Schema `json:"schemas"`
	} `json:"components"`
}

// fact is one type of message on one exchange.
type fact struct {
	facts.Entry

	// id names its channel, its operation and its message.
	id       string
	audience audience
	payload  *jsonschema.Schema
}

func describe(source source) (*document, error) {
	named := schemas{source: source, byName: map[string]*jsonschema.Schema{}}
	d := &document{
		AsyncAPI:           "3.0.0",
		Info:               object{"title": "Cortex facts", "version": "1", "description": introduction},
		DefaultContentType: "application/cloudevents+json",
		Channels:           object{},
		Operations:         object{},
	}
	d.Components.Messages = object{}
	d.Components.Schemas = named.byName

	subscribable := object{}
	for _, entry := range facts.Catalogue {
		own := fact{Entry: entry, id: pascalCase(entry.Type), audience: internal}
		own.payload = named.add(own.id+"Event", named.envelope(entry.Type, named.addStruct(entry.Data)))
		if entry.IsPublic {
			own.audience = public
			subscribable[own.id] = reference("components/messages/" + own.id)
		}
		d.addFact(own)
	}
	d.addServiceQueue(subscribable)

	for _, entry := range facts.OutsideCatalogue {
		envelope, err := named.outsideEnvelope(entry)
		if err != nil {
			return nil, err
		}
		entry.Exchange = broker.Exchange{Name: anyService.Exchange(), Kind: broker.Topic}
		id := "Inbound" + pascalCase(entry.Type)
		d.addFact(fact{Entry: entry, id: id, audience: inbound, payload: named.add(id+"Event", envelope)})
	}
	return d, nil
}

// addFact gives the fact a channel of its own, since in AMQP a channel's address is a routing key.
func (d *document) addFact(f fact) {
	tags := []object{{"name": f.audience}}
	d.Components.Messages[f.id] = object{
		"name":        f.Type,
		"summary":     f.Summary,
		"description": notices[f.audience],
		"tags":        tags,
		"payload":     f.payload,
		"bindings":    amqpBinding(object{"messageType": f.Type}),
	}
	d.Channels[f.id] = object{
		"address":  f.Type,
		"messages": object{f.id: reference("components/messages/" + f.id)},
		"bindings": amqpBinding(object{
			"is":       "routingKey",
			"exchange": object{"name": f.Exchange.Name, "type": f.Exchange.Kind, "durable": true, "autoDelete": false},
		}),
	}
	action := "send"
	if f.audience == inbound {
		action = "receive"
	}
	d.Operations[action+f.id] = object{
		"action":   action,
		"channel":  reference("channels/" + f.id),
		"summary":  f.Summary,
		"tags":     tags,
		"bindings": amqpBinding(object{"deliveryMode": persistent}),
	}
}

func (d *document) addServiceQueue(messages object) {
	d.Channels["ServiceQueue"] = object{
		"address":    broker.Outside{Name: "{name}"}.Queue().Name,
		"parameters": object{"name": object{"description": "The name under which the service was added."}},
		"description": "An outside service's queue, which Cortex declares and binds. It gets the facts that the " +
			"service subscribes to. Configuration that the service asked for, and reminders of an erasure, come " +
			"through the exchange " + facts.ServicesExchange.Name + ", with the same routing keys and bodies.",
		"messages": messages,
		"bindings": amqpBinding(object{
			"is":    "queue",
			"queue": object{"name": anyService.Queue().Name, "durable": true, "exclusive": false, "autoDelete": false},
		}),
	}
	d.Operations["sendToServiceQueue"] = object{
		"action":  "send",
		"channel": reference("channels/ServiceQueue"),
		"summary": "Deliver to an outside service the facts that it subscribes to.",
		"tags":    []object{{"name": public}},
	}
}

func amqpBinding(binding object) object {
	binding["bindingVersion"] = bindingVersion
	return object{"amqp": binding}
}

func reference(path string) object { return object{"$ref": "#/" + path} }
