// Package asyncapi checks messages against schema/facts.asyncapi.yaml. It is stricter than that file, which allows for
// the members of later releases: here, a member that is not described is an error.
package asyncapi

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Check returns what is wrong with a message that was published on an exchange.
func Check(exchange, routingKey string, body []byte) error {
	if strings.HasPrefix(exchange, "service.") {
		exchange = "service.NAME"
	}
	return check(route{place: "exchange " + exchange, factType: routingKey}, body)
}

// CheckQueued returns what is wrong with a message that reached an outside service's queue.
func CheckQueued(routingKey string, body []byte) error {
	return check(route{place: "queue service.NAME", factType: routingKey}, body)
}

func check(taken route, body []byte) error {
	described, err := payloads()
	if err != nil {
		return fmt.Errorf("load the AsyncAPI file: %w", err)
	}
	payload, isDescribed := described[taken]
	if !isDescribed {
		return fmt.Errorf("%s is not described for the %s", taken.factType, taken.place)
	}
	message, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("%s is not JSON: %w", taken.factType, err)
	}
	if err := payload.Validate(message); err != nil {
		return fmt.Errorf("%s is not as described: %w", taken.factType, err)
	}
	return nil
}
