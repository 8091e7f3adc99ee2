// Package token signs and verifies the bearer tokens that say who is calling,
// for which tenant, and with which permissions.
package token

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/google/uuid"

	"cortex/internal/platform/fault"
)

// Lifetime is how long a token works. Verifiers never call back to the signer,
// so it is also the longest that a withdrawn permission keeps working.
const Lifetime = 30 * time.Second

const issuer = "cortex"

// NewKey returns a new private signing key.
func NewKey() jose.JSONWebKey {
	seed := make([]byte, ed25519.SeedSize)
	rand.Read(seed)
	return jose.JSONWebKey{
		Key:       ed25519.NewKeyFromSeed(seed),
		KeyID:     rand.Text(),
		Algorithm: string(jose.EdDSA),
		Use:       "sig",
	}
}

// Signer issues tokens. Only institutional has one.
type Signer struct{ signer func() jose.Signer }

// NewSigner signs with the first key of the set.
func NewSigner(private jose.JSONWebKeySet) (*Signer, error) {
	if len(private.Keys) == 0 {
		return nil, errors.New("the signing key set is empty")
	}
	key := jose.SigningKey{Algorithm: jose.EdDSA, Key: private.Keys[0]}
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return nil, fmt.Errorf("signing key: %w", err)
	}
	return &Signer{func() jose.Signer { return signer }}, nil
}

// LiveSigner signs each token as the signer that is current at that moment.
func LiveSigner(current func() *Signer) *Signer {
	return &Signer{func() jose.Signer { return current().signer() }}
}

// Sign returns a token that works from now for [Lifetime].
func (s *Signer) Sign(caller Caller, now time.Time) (string, error) {
	return jwt.Signed(s.signer()).Claims(caller).Claims(jwt.Claims{
		Issuer:   issuer,
		IssuedAt: jwt.NewNumericDate(now),
		Expiry:   jwt.NewNumericDate(now.Add(Lifetime)),
	}).Serialize()
}

// SignFor returns a token that is for one outside service, and that no [Verifier] accepts.
func (s *Signer) SignFor(audience string, caller Caller, now, expiry time.Time) (string, error) {
	caller.RevealBudget = 0 // It means something only to identity.
	return jwt.Signed(s.signer()).Claims(caller).Claims(jwt.Claims{
		Issuer:   issuer,
		Audience: jwt.Audience{audience},
		IssuedAt: jwt.NewNumericDate(now),
		Expiry:   jwt.NewNumericDate(expiry),
	}).Serialize()
}

// Verifier checks tokens against public keys, with no call to another service.
type Verifier struct{ keys func() jose.JSONWebKeySet }

// NewVerifier accepts tokens signed by any key of the set.
func NewVerifier(public jose.JSONWebKeySet) *Verifier {
	return LiveVerifier(func() jose.JSONWebKeySet { return public })
}

// LiveVerifier is [NewVerifier] for a set that changes. It asks for the set at each token.
func LiveVerifier(public func() jose.JSONWebKeySet) *Verifier { return &Verifier{public} }

// PublicKeys returns the keys whose tokens are accepted at this moment, with no private part.
func (v *Verifier) PublicKeys() jose.JSONWebKeySet {
	var public jose.JSONWebKeySet
	for _, key := range v.keys().Keys {
		public.Keys = append(public.Keys, key.Public())
	}
	return public
}

// Verify returns the caller that the request's bearer token names. It refuses a token that was made for an outside
// service, so that the service cannot act as the caller.
func (v *Verifier) Verify(header http.Header) (Caller, error) {
	caller, _, err := v.VerifyWithExpiry(header)
	return caller, err
}

// VerifyWithExpiry is [Verifier.Verify], and also returns when the token stops working.
func (v *Verifier) VerifyWithExpiry(header http.Header) (Caller, time.Time, error) {
	scheme, raw, _ := strings.Cut(header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return Caller{}, time.Time{}, fault.Unauthenticated.Errorf("sign in, or send a bearer token")
	}

	var (
		caller Caller
		claims jwt.Claims
	)
	parsed, err := jwt.ParseSigned(raw, []jose.SignatureAlgorithm{jose.EdDSA})
	if err == nil {
		err = parsed.Claims(v.keys(), &caller, &claims)
	}
	if err != nil || claims.Issuer != issuer || caller.Tenant == uuid.Nil {
		return Caller{}, time.Time{}, fault.Unauthenticated.Errorf("the token is not valid")
	}
	if len(claims.Audience) > 0 {
		return Caller{}, time.Time{}, fault.Unauthenticated.Errorf(
			"the token was made for an outside service: call Cortex with a service account's token")
	}
	expiry := claims.Expiry.Time()
	if !time.Now().Before(expiry) {
		return Caller{}, time.Time{}, fault.Unauthenticated.Errorf("the token has expired")
	}
	return caller, expiry, nil
}
