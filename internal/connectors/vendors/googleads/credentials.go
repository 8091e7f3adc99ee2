package googleads

import (
	"context"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"
)

const (
	scope               = "https://www.googleapis.com/auth/datamanager"
	maxCredentialsBytes = 8000

	serviceAccount = "service_account"
	authorizedUser = "authorized_user"
)

// credentials is either of the files that Google gives. The addresses in a file are never read, so it cannot send
// Cortex anywhere.
type credentials struct {
	Type string `json:"type"`

	Email      string `json:"client_email"`
	KeyID      string `json:"private_key_id"`
	PrivateKey string `json:"private_key"`

	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	RefreshToken string `json:"refresh_token"`
}

func areCredentials(text string) bool {
	var file credentials
	if len(text) > maxCredentialsBytes || json.Unmarshal([]byte(text), &file) != nil {
		return false
	}
	switch file.Type {
	case serviceAccount:
		return file.Email != "" && isRSAKey(file.PrivateKey)
	case authorizedUser:
		return file.ClientID != "" && file.ClientSecret != "" && file.RefreshToken != ""
	default:
		return false
	}
}

func isRSAKey(text string) bool {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return false
	}
	key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	_, isRSA := key.(*rsa.PrivateKey)
	return err == nil && isRSA
}

func (c credentials) tokenSource(ctx context.Context, tokenURL string) oauth2.TokenSource {
	if c.Type == serviceAccount {
		config := jwt.Config{
			Email:        c.Email,
			PrivateKey:   []byte(c.PrivateKey),
			PrivateKeyID: c.KeyID,
			Scopes:       []string{scope},
			TokenURL:     tokenURL,
		}
		return config.TokenSource(ctx)
	}
	config := oauth2.Config{
		ClientID:     c.ClientID,
		ClientSecret: c.ClientSecret,
		Endpoint:     oauth2.Endpoint{TokenURL: tokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
	return config.TokenSource(ctx, &oauth2.Token{RefreshToken: c.RefreshToken})
}
