package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// keysLifetime is how soon the service learns that a signing key has been added or retired.
const keysLifetime = 5 * time.Second

// caller is whom the gateway is asking for.
type caller struct {
	TenantID    string   `json:"tenant_id"`
	Permissions []string `json:"permissions"`
}

type callerKey struct{}

func callerIn(ctx context.Context) (caller, bool) {
	found, isKnown := ctx.Value(callerKey{}).(caller)
	return found, isKnown
}

type verifier struct {
	keysURL string

	mutex     sync.Mutex
	keys      jose.JSONWebKeySet
	fetchedAt time.Time
}

// identifyCaller puts the caller in the request's context, if the request has a valid token.
func (v *verifier) identifyCaller(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if bearer, isGiven := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); isGiven {
			from, err := v.verify(r.Context(), bearer)
			if err != nil {
				slog.WarnContext(r.Context(), "refused a token", "error", err)
				http.Error(w, "the token is not valid", http.StatusUnauthorized)
				return
			}
			r = r.WithContext(context.WithValue(r.Context(), callerKey{}, from))
		}
		next.ServeHTTP(w, r)
	})
}

// verify checks the audience too. Without that, another service could replay here the tokens that it gets.
func (v *verifier) verify(ctx context.Context, bearer string) (caller, error) {
	parsed, err := jwt.ParseSigned(bearer, []jose.SignatureAlgorithm{jose.EdDSA})
	if err != nil {
		return caller{}, err
	}
	keys, err := v.currentKeys(ctx)
	if err != nil {
		return caller{}, fmt.Errorf("fetch the keys: %w", err)
	}
	var (
		from   caller
		claims jwt.Claims
	)
	if err := parsed.Claims(keys, &from, &claims); err != nil {
		return caller{}, err
	}
	return from, claims.ValidateWithLeeway(jwt.Expected{Issuer: "cortex", AnyAudience: jwt.Audience{name}}, time.Second)
}

func (v *verifier) currentKeys(ctx context.Context) (jose.JSONWebKeySet, error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if time.Since(v.fetchedAt) < keysLifetime {
		return v.keys, nil
	}

	var keys jose.JSONWebKeySet
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, v.keysURL, http.NoBody)
	if err != nil {
		return keys, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return keys, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&keys); err != nil {
		return keys, err
	}
	v.keys = keys
	v.fetchedAt = time.Now()
	return keys, nil
}
