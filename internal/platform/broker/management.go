package broker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// The API closes a connection after a few idle seconds, and a POST that meets that moment is not tried again.
var managementClient = &http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}

// A parser's own error would repeat the password.
var (
	errManagementURL = errors.New("the management URL must look like http://USER:PASSWORD@HOST:15672")
	errBrokerURL     = errors.New("a broker URL must look like amqp://USER:PASSWORD@HOST:5672/VHOST")
)

// management is RabbitMQ's HTTP API, with an administrator's name and password.
type management struct{ *url.URL }

func parseManagement(address string) (management, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return management{}, errManagementURL
	}
	return management{parsed}, nil
}

// AsAdministrator returns a service's AMQP URL with the management URL's user in place of its own.
func AsAdministrator(serviceURL, managementURL string) (string, error) {
	api, err := parseManagement(managementURL)
	if err != nil {
		return "", err
	}
	address, err := url.Parse(serviceURL)
	if err != nil {
		return "", errBrokerURL
	}
	address.User = api.User
	return address.String(), nil
}

func (m management) get(ctx context.Context, path string, result any) error {
	answer, err := m.call(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, result)
}

func (m management) post(ctx context.Context, path string, document object) error {
	body, err := json.Marshal(document)
	if err != nil {
		return fmt.Errorf("encode the %s: %w", path, err)
	}
	_, err = m.call(ctx, http.MethodPost, path, body)
	return err
}

// delete does nothing if there is nothing at the path.
func (m management) delete(ctx context.Context, path string) error {
	_, err := m.call(ctx, http.MethodDelete, path, nil)
	if errors.Is(err, errNotFound) {
		return nil
	}
	return err
}

func (m management) exists(ctx context.Context, path string) (bool, error) {
	_, err := m.call(ctx, http.MethodGet, path, nil)
	if errors.Is(err, errNotFound) {
		return false, nil
	}
	return err == nil, err
}

var errNotFound = errors.New("404 Not Found")

func (m management) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, m.JoinPath("api", path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := managementClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("reach RabbitMQ's management API: %w", err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusNotFound {
		return nil, fmt.Errorf("RabbitMQ's management API refused: %w: %.1000s", errNotFound, answer)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("RabbitMQ's management API refused: %s: %.1000s", response.Status, answer)
	}
	return answer, err
}
