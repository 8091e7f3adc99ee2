package keyring

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tink-crypto/tink-go/v2/insecurecleartextkeyset"
	"github.com/tink-crypto/tink-go/v2/keyset"
	tinkpb "github.com/tink-crypto/tink-go/v2/proto/tink_go_proto"
)

// tinkFormat is Tink's JSON key set.
type tinkFormat struct{ template *tinkpb.KeyTemplate }

type tinkFile struct {
	Primary json.Number       `json:"primaryKeyId"`
	Keys    []json.RawMessage `json:"key"`
}

func (f tinkFormat) generate() ([]byte, error) { return writeTink(keyset.NewHandle(f.template)) }

func (tinkFormat) publicHalf(secret []byte) ([]byte, error) {
	return writeTink(fromTink((*keyset.Handle).Public)(secret))
}

func (tinkFormat) decode(data []byte) (set, error) {
	handle, err := readTink(data)
	if err != nil {
		return set{}, err
	}
	var file tinkFile
	info := handle.KeysetInfo()
	if err := json.Unmarshal(data, &file); err != nil || len(file.Keys) != len(info.GetKeyInfo()) {
		return set{}, errMalformed
	}
	s := set{current: fmt.Sprint(info.GetPrimaryKeyId())}
	for i, key := range info.GetKeyInfo() {
		s.keys = append(s.keys, entry{fmt.Sprint(key.GetKeyId()), file.Keys[i]})
	}
	return s, nil
}

func (tinkFormat) encode(s set) ([]byte, error) {
	return json.Marshal(tinkFile{json.Number(s.current), s.rawKeys()})
}

// errMalformed stands in for a parser's error, which could quote a key.
var errMalformed = errors.New("it is malformed")

func readTink(data []byte) (*keyset.Handle, error) {
	handle, err := insecurecleartextkeyset.Read(keyset.NewJSONReader(bytes.NewReader(data)))
	if err != nil {
		return nil, errMalformed
	}
	return handle, nil
}

func writeTink(handle *keyset.Handle, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = insecurecleartextkeyset.Write(handle, keyset.NewJSONWriter(&data))
	return data.Bytes(), err
}

// fromTink turns one of Tink's constructors into a parser of files.
func fromTink[T any](from func(*keyset.Handle) (T, error)) func([]byte) (T, error) {
	return func(data []byte) (none T, err error) {
		handle, err := readTink(data)
		if err != nil {
			return none, err
		}
		return from(handle)
	}
}
