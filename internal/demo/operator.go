package demo

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// operator is a tenant's administrator, signed in at the gateway as the panel would be.
type operator struct {
	gateway string
	cookies []*http.Cookie
}

func signIn(ctx context.Context, gateway string, login Login) (*operator, error) {
	body, err := json.Marshal(login) //nolint:gosec // signing in sends the password
	if err != nil {
		return nil, err
	}
	o := &operator{gateway: gateway}
	_, o.cookies, err = o.post(ctx, "/auth/login", "application/json", body)
	return o, err
}

// query runs an operation of the graph, and decodes its data into result, which may be nil.
func (o *operator) query(ctx context.Context, operation string, variables object, result any) error {
	body, err := json.Marshal(object{"query": operation, "variables": variables})
	if err != nil {
		return err
	}
	answer, _, err := o.post(ctx, "/graphql", "application/json", body)
	if err != nil {
		return err
	}
	envelope := struct {
		Data   any
		Errors []struct{ Message string }
	}{Data: result}
	if err := json.Unmarshal(answer, &envelope); err != nil {
		return fmt.Errorf("read the answer to %s: %w", operation, err)
	}
	if len(envelope.Errors) > 0 {
		return fmt.Errorf("the graph refused %s: %s", operation, envelope.Errors[0].Message)
	}
	return nil
}

// upload sends rows, of which the first is the header, as a CSV file.
func (o *operator) upload(ctx context.Context, route, name string, rows [][]string) error {
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	_, _, err := o.post(ctx, route+"?name="+url.QueryEscape(name), "text/csv", file.Bytes())
	return err
}

func (o *operator) post(ctx context.Context, route, contentType string, body []byte) ([]byte, []*http.Cookie, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, o.gateway+route, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", contentType)
	for _, cookie := range o.cookies {
		request.AddCookie(cookie)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, fmt.Errorf("read the answer of %s: %w", route, err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("%s answered %s: %s", route, response.Status, answer)
	}
	return answer, response.Cookies(), nil
}
