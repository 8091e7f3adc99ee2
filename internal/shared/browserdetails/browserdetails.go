// Package browserdetails names what an ad platform needs to know of the browser that sent a form. The edge seals
// [Details] with the form, identity keeps them for [Lifetime], and the connectors read them to send a conversion.
package browserdetails

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// Lifetime is how long details are kept. No platform takes an older event.
const Lifetime = 7 * 24 * time.Hour

// Name says what a detail is.
type Name string

// The names, besides those that [GASessionID] makes.
const (
	UserAgent Name = "user_agent"
	IPAddress Name = "ip_address"
	// PixelCookie is the value of _fbp, by which Meta's pixel knows the browser.
	PixelCookie Name = "fbp"
	// EventID is the id that the SDK gave the page for the form, and so the one that its pixel may have reported.
	EventID Name = "event_id"
	// GAClientID is how Google's tag knows the browser.
	GAClientID Name = "ga_client_id"
)

// GASessionID names the session that Google's tag had in one stream, such as G-ABC123.
func GASessionID(measurementID string) Name { return Name("ga_session_id:" + measurementID) }

// Part is the consent without which a detail is neither kept nor read.
func (n Name) Part() facts.ConsentPart {
	if strings.HasPrefix(string(n), "ga_") {
		return facts.Analytics
	}
	return facts.Ads
}

// NeededBy returns the part whose details a kind of connector is sent, or "" if it is sent none.
func NeededBy(kind facts.ConnectorKind) facts.ConsentPart {
	switch kind {
	case "meta":
		return facts.Ads
	case "ga4":
		return facts.Analytics
	default:
		return ""
	}
}

// Details are personal data. None of the values is empty.
type Details map[Name]pii.Text

// Under returns the details that belong to one part of consent.
func (d Details) Under(part facts.ConsentPart) Details {
	chosen := Details{}
	for name, value := range d {
		if name.Part() == part {
			chosen[name] = value
		}
	}
	return chosen
}

// Lasting returns the details that also hold for what the same browser does on a later visit.
func (d Details) Lasting() Details {
	lasting := Details{}
	for _, name := range []Name{UserAgent, PixelCookie, GAClientID} {
		if value, isKnown := d[name]; isKnown {
			lasting[name] = value
		}
	}
	return lasting
}

// Encode returns the details as a JSON object, to be encrypted. It is empty if there are none.
func (d Details) Encode() pii.Text {
	if len(d) == 0 {
		return ""
	}
	exposed := make(map[Name]string, len(d))
	for name, value := range d {
		exposed[name] = value.Expose()
	}
	encoded, _ := json.Marshal(exposed) // It holds only strings.
	return pii.Text(encoded)
}

// Decode is the reverse of [Details.Encode].
func Decode(encoded pii.Text) (Details, error) {
	var details Details
	if encoded != "" && json.Unmarshal([]byte(encoded.Expose()), &details) != nil {
		return nil, errors.New("the browser's details are malformed") // The decoder's error could quote them.
	}
	return details, nil
}
