package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Object is a JSON object.
type Object = map[string]any

// Response is an HTTP answer. Its Get reads the JSON body by a gjson path.
type Response struct {
	gjson.Result

	Status int
	Header http.Header
	Body   string
}

// Strings returns the values at a path, such as data.leads.nodes.#.id.
func (r Response) Strings(path string) []string {
	values := []string{}
	for _, value := range r.Get(path).Array() {
		values = append(values, value.String())
	}
	return values
}

// Codes returns the code of each GraphQL error.
func (r Response) Codes() []string { return r.Strings("errors.#.extensions.code") }

// Post sends a string as it is, and anything else as JSON.
func Post(t testing.TB, url string, header http.Header, body any) Response {
	t.Helper()
	return Send(t, http.MethodPost, url, header, body)
}

// Send is [Post] with any method.
func Send(t testing.TB, method, url string, header http.Header, body any) Response {
	t.Helper()
	text, isText := body.(string)
	encoded := []byte(text)
	if !isText && body != nil {
		var err error
		encoded, err = json.Marshal(body)
		require.NoError(t, err)
	}
	request, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(encoded))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	request.Close = true // a spare connection would hold up a service's shutdown

	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	result := Response{
		Result: gjson.ParseBytes(answer),
		Status: response.StatusCode,
		Header: response.Header,
		Body:   string(answer),
	}
	checkAgainstOpenAPI(t, request, result)
	return result
}

// Together runs fn count times at the same instant, and returns the results in order.
func Together[T any](count int, fn func(i int) T) []T {
	var (
		results = make([]T, count)
		start   = make(chan struct{})
		all     sync.WaitGroup
	)
	for i := range count {
		all.Go(func() {
			<-start
			results[i] = fn(i)
		})
	}
	close(start)
	all.Wait()
	return results
}

// cookiesOf returns what a browser would send back after this answer.
func cookiesOf(response Response) []string {
	var pairs []string
	for _, line := range response.Header.Values("Set-Cookie") {
		pair, _, _ := strings.Cut(line, ";")
		pairs = append(pairs, pair)
	}
	return pairs
}
