package composition

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpclient"
)

const (
	fetchTimeout = 10 * time.Second
	// maxAnswerBytes leaves room for the escapes that JSON adds to a schema.
	maxAnswerBytes = 2 * maxSDLBytes
	sdlRequest     = `{"query":"{_service{sdl}}"}`
)

// FetchSDL asks a subgraph for its schema. It sends no token and follows no redirect. A subgraph that cannot be
// reached is [fault.Unavailable], and one whose answer holds no schema is [fault.BadInput].
func FetchSDL(ctx context.Context, url string) (string, error) {
	if err := checkURL(url); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("no answer within %s", fetchTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(sdlRequest))
	if err != nil {
		return "", fmt.Errorf("make the request for a schema: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Close = true

	response, err := httpclient.Transport(net.Dialer{}).RoundTrip(request)
	if err != nil {
		return "", fault.Unavailable.Errorf("the subgraph at %s cannot be reached: %v", url, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return "", fault.Unavailable.Errorf("the subgraph at %s did not finish its answer: %v", url, err)
	}
	sdl, problem := readSDL(response.StatusCode, body)
	if problem != "" {
		return "", fault.BadInput.Errorf("the subgraph at %s gave no schema: %s", url, problem)
	}
	return sdl, nil
}

// readSDL returns the schema in an answer, or else what is wrong with the answer.
func readSDL(status int, body []byte) (sdl, problem string) {
	var answer struct {
		Data struct {
			Service struct {
				SDL string `json:"sdl"`
			} `json:"_service"`
		} `json:"data"`
		Errors []struct {
			Message string `json:"message"`
		} `json:"errors"`
	}
	err := json.Unmarshal(body, &answer)
	switch {
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return "", fmt.Sprintf("it redirects with status %d, so give the final address", status)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return "", fmt.Sprintf("status %d, but it must answer {_service{sdl}} without a token", status)
	case len(body) > maxAnswerBytes:
		return "", fmt.Sprintf("its answer is over the limit of %d bytes", maxAnswerBytes)
	case err == nil && len(answer.Errors) > 0:
		return "", fmt.Sprintf("it answered {_service{sdl}} with the error %.300q", answer.Errors[0].Message)
	case status != http.StatusOK:
		return "", fmt.Sprintf("it answered with status %d", status)
	case err != nil:
		return "", "its answer is not GraphQL's JSON"
	case strings.TrimSpace(answer.Data.Service.SDL) == "":
		return "", "its answer has no _service.sdl"
	default:
		return answer.Data.Service.SDL, ""
	}
}
