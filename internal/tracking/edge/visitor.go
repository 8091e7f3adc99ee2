package edge

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/tracking/ingest"
)

const (
	cookieName     = "cortex_lid"
	cookieLifetime = 400 * 24 * time.Hour
)

var visitorKeyShape = regexp.MustCompile(`^[A-Za-z0-9_~.-]{16,64}$`)

// visitorKeyHash recognises a browser whose cookie cannot travel, because the
// collector is on another site, or has not arrived yet.
func (e *Edge) visitorKeyHash(body object, tenant uuid.UUID) []byte {
	key := body.text("visitor_key", maxLabel)
	if key == "" {
		return nil
	}
	if !visitorKeyShape.MatchString(key) {
		body.refuse("visitor_key", invalid)
		return nil
	}
	return e.hashVisitorKey(tenant, key)
}

func (e *Edge) hashVisitorKey(tenant uuid.UUID, key string) []byte {
	return e.Hasher.Hash(tenant, "visitor", key)
}

// cookieLead returns the lead that the cookie names, if it was signed for this tenant.
func (e *Edge) cookieLead(r *http.Request, tenant uuid.UUID) uuid.UUID {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return uuid.Nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	isWellFormed := err == nil && len(raw) >= len(uuid.Nil)
	if !isWellFormed {
		return uuid.Nil
	}
	lead := uuid.UUID(raw)
	signature := raw[len(lead):]
	if err := e.Cookies.VerifyMAC(signature, slices.Concat(tenant[:], lead[:])); err != nil {
		return uuid.Nil
	}
	return lead
}

// setCookie names the lead in a signed cookie. It leaves a valid cookie alone, so its expiry is never put off.
func (e *Edge) setCookie(w http.ResponseWriter, payload *ingest.Payload, lead uuid.UUID) error {
	if lead == uuid.Nil || lead == payload.CookieLead {
		return nil
	}
	signature, err := e.Cookies.ComputeMAC(slices.Concat(payload.Tenant[:], lead[:]))
	if err != nil {
		return fmt.Errorf("sign the cookie: %w", err)
	}
	http.SetCookie(w, &http.Cookie{
		Name:     cookieName,
		Value:    base64.RawURLEncoding.EncodeToString(slices.Concat(lead[:], signature)),
		Path:     "/",
		MaxAge:   int(cookieLifetime.Seconds()),
		HttpOnly: true,
		Secure:   true,
		SameSite: http.SameSiteLaxMode,
	})
	return nil
}
