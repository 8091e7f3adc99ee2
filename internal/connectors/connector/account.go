package connector

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"cortex/internal/connectors/outbound"
)

// Account is what a vendor's code is given of one tenant's connector.
type Account struct {
	// Settings and Secrets are by the keys of the vendor's description.
	Settings map[string]string
	Secrets  map[string]string
	State    State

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

// PostJSON posts to a path of the vendor's API.
func (a Account) PostJSON(ctx context.Context, path string, header http.Header, payload any) (*outbound.Answer, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	return a.Client.Post(ctx, a.BaseURL+path, header, body)
}
