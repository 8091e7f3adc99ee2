package commands

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/token"
)

const maxKeyLength = 200

// retry is what makes two requests of one author the same command.
type retry struct {
	Key       string
	Arguments []any
	FactType  string
}

// Once returns a sender for one request that may be a retry. If its author has already sent that kind of command with
// this key and these arguments, the sender returns the earlier command and publishes nothing. A nil key is no key.
func (s Sender) Once(key *string, arguments ...any) Sender {
	if key != nil {
		s.retry = &retry{Key: *key, Arguments: arguments}
	}
	return s
}

// commandID returns a new id, or one that every retry of the request gets too. No key of one author's gives the id of
// another's command.
func (s Sender) commandID(author token.Caller, build BuildFact) (uuid.UUID, error) {
	if s.retry == nil {
		return ids.New(), nil
	}
	request := *s.retry
	if request.Key == "" || len(request.Key) > maxKeyLength {
		return uuid.Nil, fault.BadInput.Errorf("idempotencyKey must have from 1 to %d bytes", maxKeyLength)
	}
	request.FactType = build(facts.Request{}).Type
	encoded, err := json.Marshal([]any{author.Tenant, request})
	if err != nil {
		return uuid.Nil, fmt.Errorf("encode the command's arguments: %w", err)
	}
	const customVersion = 8
	return uuid.NewHash(sha256.New(), author.ID, encoded, customVersion), nil
}
