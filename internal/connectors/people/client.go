// Package people reads what a delivery needs from tracking and identity, at the
// moment of sending, as the destination's own audited account. It keeps nothing.
package people

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cortex/internal/connectors/accounts"
	"cortex/internal/facts"
	"cortex/internal/platform/token"
)

// Services are the base URLs of the other services, and how to reach them.
type Services struct {
	Institutional, Tracking, Identity string
	HTTP                              *http.Client
}

// Reader reads as one destination. It is for one goroutine.
type Reader struct {
	services Services
	account  *accounts.Account
	token    string
	signedIn time.Time
}

// As returns a reader that signs in when it is first used.
func (s Services) As(account *accounts.Account) *Reader {
	return &Reader{services: s, account: account}
}

// query fails if any part of the answer did, so that a missing consent is never taken for none.
func (r *Reader) query(ctx context.Context, service, operation string, id, into any) error {
	if err := r.signIn(ctx); err != nil {
		return err
	}
	body, err := json.Marshal(map[string]any{"query": operation, "variables": map[string]any{"id": id}})
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []struct{ Extensions struct{ Code string } }
	}{Data: into}
	header := http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + r.token}}
	if err := r.post(ctx, service+"/graphql", header, bytes.NewReader(body), &answer); err != nil {
		return err
	}
	if len(answer.Errors) > 0 {
		return fmt.Errorf("%s answered %s", service, answer.Errors[0].Extensions.Code)
	}
	return nil
}

func (r *Reader) signIn(ctx context.Context) error {
	if time.Since(r.signedIn) < token.Lifetime/2 {
		return nil
	}
	form := url.Values{
		"grant_type":    {"client_credentials"},
		"client_id":     {r.account.ID.String()},
		"client_secret": {r.account.Secrets[facts.ClientSecret]},
	}
	var grant struct {
		AccessToken string `json:"access_token"`
	}
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	if err := r.post(
		ctx,
		r.services.Institutional+"/auth/token",
		header,
		strings.NewReader(form.Encode()),
		&grant,
	); err != nil {
		return err
	}
	r.token, r.signedIn = grant.AccessToken, time.Now()
	return nil
}

func (r *Reader) post(ctx context.Context, address string, header http.Header, body io.Reader, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return err
	}
	request.Header = header
	response, err := r.services.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK ||
		json.NewDecoder(response.Body).Decode(into) != nil { // its error could quote the answer
		return fmt.Errorf("%s answered %d, and nothing usable", address, response.StatusCode)
	}
	return nil
}
