package keyring

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/go-jose/go-jose/v4"

	"cortex/internal/platform/token"
)

// webFormat is a JSON Web Key Set, with one member more, which names the key that signs.
type webFormat struct{}

type webFile[Key any] struct {
	Keys []Key `json:"keys"`
	// Current may be left out if it is the first.
	Current string `json:"current,omitempty"`
}

func (webFormat) generate() ([]byte, error) {
	return json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{token.NewKey()}})
}

func (webFormat) publicHalf(secret []byte) ([]byte, error) {
	file, _, err := readWeb(secret)
	if err != nil {
		return nil, err
	}
	for i, key := range file.Keys {
		file.Keys[i] = key.Public()
	}
	return json.Marshal(file)
}

func (webFormat) decode(data []byte) (set, error) {
	file, current, err := readWeb(data)
	if err != nil {
		return set{}, err
	}
	s := set{current: current.KeyID}
	for _, key := range file.Keys {
		raw, err := json.Marshal(key)
		if err != nil {
			return set{}, err
		}
		s.keys = append(s.keys, entry{key.KeyID, raw})
	}
	return s, nil
}

func (webFormat) encode(s set) ([]byte, error) {
	return json.Marshal(webFile[json.RawMessage]{s.rawKeys(), s.current})
}

func readWeb(data []byte) (file webFile[jose.JSONWebKey], current jose.JSONWebKey, err error) {
	if json.Unmarshal(data, &file) != nil {
		return file, current, errMalformed
	}
	i := slices.IndexFunc(
		file.Keys,
		func(key jose.JSONWebKey) bool { return file.Current == "" || key.KeyID == file.Current },
	)
	if i < 0 {
		return file, current, errors.New("it has no current key")
	}
	return file, file.Keys[i], nil
}

func tokenSigner(data []byte) (*token.Signer, error) {
	_, current, err := readWeb(data)
	if err != nil {
		return nil, err
	}
	return token.NewSigner(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{current}})
}

func publicWebKeys(data []byte) (jose.JSONWebKeySet, error) {
	file, current, err := readWeb(data)
	if err == nil && !current.IsPublic() {
		err = errors.New("it holds a secret key where the public half belongs")
	}
	return jose.JSONWebKeySet{Keys: file.Keys}, err
}
