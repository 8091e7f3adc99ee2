package crm

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/connectorspec"
)

// signersOf returns the signer of the account's secret and, while that rotates, the one of its former secret.
func signersOf(account connector.Account) ([]*standardwebhooks.Webhook, error) {
	secrets := []string{account.Secrets[keySigningSecret]}
	if former := account.Secrets[connectorspec.FormerPrefix+keySigningSecret]; former != "" {
		secrets = append(secrets, former)
	}
	var signers []*standardwebhooks.Webhook
	for _, secret := range slices.Compact(secrets) {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, fmt.Errorf("read the signing secret: %w", err)
		}
		signers = append(signers, signer)
	}
	return signers, nil
}

func sign(account connector.Account, messageID string, body []byte) (http.Header, error) {
	signers, err := signersOf(account)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signatures := make([]string, len(signers))
	for i, signer := range signers {
		signatures[i], err = signer.Sign(messageID, now, body)
		if err != nil {
			return nil, err
		}
	}
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, messageID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return header, nil
}

func verify(account connector.Account, request inbound.Request) error {
	signers, err := signersOf(account)
	if err != nil {
		return err
	}
	for _, signer := range signers {
		if signer.Verify(request.Body, request.Header) == nil {
			return nil
		}
	}
	return fault.Unauthenticated.Errorf(
		"the webhook-id, webhook-timestamp and webhook-signature headers do not prove this call")
}
