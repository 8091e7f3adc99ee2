package connector

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"cortex/internal/connectors/outbound"
	"cortex/internal/shared/connectorspec"
)

// Account is what a vendor's code is given of one tenant's connector.
type Account struct {
	// Settings and Secrets are by the keys of the vendor's description.
	Settings map[string]string
	Secrets  map[string]string
	State    State
	Limiter  Limiter
	// ConnectedAt is when the connector was made.
	ConnectedAt time.Time

	// Client is the only way to call the vendor, because it refuses private addresses.
	Client *outbound.Client
	// BaseURL is the address of the vendor's [API].
	BaseURL string
}

// State holds what a vendor must remember between calls, such as a refreshed token. It is encrypted, belongs to one
// connector, and is deleted with it. Erasing a person does not reach it, so it must hold no personal data.
type State interface {
	// Load returns "" for a name that was never saved.
	Load(ctx context.Context, name string) (string, error)
	Save(ctx context.Context, name, value string) error
}

// Limiter paces the calls to one account, across all the replicas.
type Limiter interface {
	// Wait counts one call, and returns when it may be made.
	Wait(ctx context.Context, rate Rate) error
}

// Rate is a leaky bucket: so many calls at once, and then so many a second.
type Rate struct {
	Burst     int
	PerSecond float64
}

// IsOn reads a setting that is a switch.
func IsOn(settings map[string]string, key string) bool { return settings[key] == connectorspec.On }

// FieldMap reads a setting that is a field map. It returns the business key of each of the vendor's fields.
func FieldMap(settings map[string]string, key string) map[string]string {
	var mapping map[string]string
	_ = json.Unmarshal([]byte(settings[key]), &mapping) // It was checked when it was saved, or else is left out.
	return mapping
}

// PostJSON posts to a path of the vendor's API.
func (a Account) PostJSON(ctx context.Context, path string, header http.Header, payload any) (*outbound.Answer, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	return a.Client.Post(ctx, a.BaseURL+path, header, body)
}
