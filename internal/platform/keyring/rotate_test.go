package keyring_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/keyring"
	"cortex/internal/platform/token"
)

// machine is a running service's use of one purpose: it makes something, and reads what another made.
type machine struct {
	write func() ([]byte, error)
	read  func([]byte) error
}

var ana = []byte("Ana")

func start(t *testing.T, keys keyring.Dir, purpose keyring.Purpose) machine {
	t.Helper()
	switch purpose {
	case keyring.Encryption:
		cipher, err := keys.Cipher()
		require.NoError(t, err)
		return machine{
			func() ([]byte, error) { return cipher.Encrypt(ana, nil) },
			func(made []byte) error { return failure(cipher.Decrypt(made, nil)) },
		}
	case keyring.Sealing:
		sealer, err := keys.Sealer()
		require.NoError(t, err)
		unsealer, err := keys.Unsealer()
		require.NoError(t, err)
		return machine{
			func() ([]byte, error) { return sealer.Encrypt(ana, nil) },
			func(made []byte) error { return failure(unsealer.Decrypt(made, nil)) },
		}
	case keyring.Attestation:
		attester, err := keys.Attester()
		require.NoError(t, err)
		verifier, err := keys.AttestationVerifier()
		require.NoError(t, err)
		return machine{
			func() ([]byte, error) { return attester.Sign(ana) },
			func(made []byte) error { return verifier.Verify(made, ana) },
		}
	default:
		signer, err := keys.Signer()
		require.NoError(t, err)
		verifier, err := keys.Verifier()
		require.NoError(t, err)
		return machine{
			func() ([]byte, error) {
				signed, err := signer.Sign(token.Caller{Tenant: uuid.New()}, time.Now().Add(time.Hour))
				return []byte(signed), err
			},
			func(made []byte) error {
				return failure(verifier.Verify(http.Header{"Authorization": {"Bearer " + string(made)}}))
			},
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func generated(t *testing.T) keyring.Dir {
	t.Helper()
	keys := keyring.Dir(t.TempDir())
	require.NoError(t, failure(keys.Generate()))
	return keys
}

func copyOf(t *testing.T, keys keyring.Dir) keyring.Dir {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(string(keys))))
	return keyring.Dir(folder)
}

func file(keys keyring.Dir, name string) string { return filepath.Join(string(keys), name) }

func overwrite(t *testing.T, path string, data []byte) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, data, 0o600))
}

func keysOf(keys keyring.Dir, purpose keyring.Purpose) (ids []string, states []keyring.State) {
	for _, key := range must(keys.List()) {
		if key.Purpose == purpose {
			ids, states = append(ids, key.ID), append(states, key.State)
		}
	}
	return ids, states
}

func retire(keys keyring.Dir, purpose keyring.Purpose) ([]string, error) {
	return keys.Retire(purpose, time.Now().Add(keyring.Settle), func() error { return nil })
}

func TestMachinesOneStepApartReadEachOtherThroughARotation(t *testing.T) {
	t.Parallel()
	for _, purpose := range []keyring.Purpose{
		keyring.Encryption, keyring.Sealing, keyring.Signing,
		keyring.Attestation,
	} {
		t.Run(string(purpose), func(t *testing.T) {
			t.Parallel()
			keys := generated(t)
			running, first := start(t, keys, purpose), start(t, copyOf(t, keys), purpose)
			early := must(running.write())

			for _, step := range []func(keyring.Purpose) (string, error){keys.Stage, keys.Promote} {
				behind := start(t, copyOf(t, keys), purpose)
				require.NoError(t, failure(step(purpose)))
				require.NoError(t, behind.read(must(running.write())))
				require.NoError(t, running.read(must(behind.write())))
			}
			require.Error(t, first.read(must(running.write())), "it writes with the new key, with no restart")
			require.NoError(t, running.read(early))

			ids, states := keysOf(keys, purpose)
			require.Equal(t, []keyring.State{keyring.Old, keyring.Current}, states)
			require.Len(t, must(retire(keys, purpose)), 1)
			require.NoError(t, running.read(must(running.write())))
			require.Error(t, running.read(early))

			require.NoError(t, keys.Restore(purpose, ids[0]))
			require.NoError(t, running.read(early))
			require.Error(t, first.read(must(running.write())), "a restored key is not written with")

			var history []string
			for _, change := range must(keys.History()) {
				if change.Purpose == purpose {
					require.NotEmpty(t, change.By)
					require.NotZero(t, change.At)
					history = append(history, string(change.Action)+" "+change.KeyID)
				}
			}
			require.Equal(t,
				[]string{
					"generate " + ids[0],
					"stage " + ids[1],
					"promote " + ids[1],
					"retire " + ids[0],
					"restore " + ids[0],
				},
				history,
			)
		})
	}
}

func TestConcurrentRotationsUnderUseLoseNoKey(t *testing.T) {
	t.Parallel()
	const rotations = 4
	keys := generated(t)
	var all sync.WaitGroup
	for _, purpose := range keyring.Rotatable() {
		writer, reader := start(t, keys, purpose), start(t, keys, purpose)
		for range rotations {
			all.Go(func() {
				before := must(writer.write())
				assert.NoError(t, failure(keys.Rotate(purpose)))
				assert.NoError(t, errors.Join(reader.read(before), reader.read(must(writer.write()))))
			})
		}
	}
	all.Wait()
	for _, purpose := range keyring.Rotatable() {
		_, states := keysOf(keys, purpose)
		require.Equal(t, append(slices.Repeat([]keyring.State{keyring.Old}, rotations), keyring.Current), states)
	}
}

func TestABrokenFileNeverReplacesAGoodKey(t *testing.T) {
	t.Parallel()
	for purpose, names := range map[keyring.Purpose][]string{
		keyring.Encryption: {"identity/encryption.json"},
		keyring.Sealing:    {"identity/sealing.json", "public/sealing.json"},
		keyring.Signing:    {"institutional/signing.json", "public/signing.json"},
	} {
		keys := generated(t)
		running := start(t, keys, purpose)
		early := must(running.write())
		for i, name := range names {
			path := file(keys, name)
			good := must(os.ReadFile(path))
			broken := [][]byte{
				good[:len(good)/2],
				[]byte("{}"),
				nil,
				must(os.ReadFile(file(keys, "tracking/cookie.json"))),
			}
			if len(names) == 2 {
				broken = append(broken, must(os.ReadFile(file(keys, names[1-i]))))
			}
			for _, data := range broken {
				overwrite(t, path, data)
				require.NoError(t, errors.Join(running.read(must(running.write())), running.read(early)), name)
			}
			require.NoError(t, os.Remove(path))
			require.NoError(t, running.read(must(running.write())))

			overwrite(t, path, good[:len(good)/2])
			require.EqualError(t, failure(keys.List()), path+" is not a key set: it is malformed")
			require.ErrorContains(t, failure(keys.Rotate(purpose)), "is not a key set")
			overwrite(t, path, good)
		}
		require.NoError(t, failure(keys.Rotate(purpose)))
		require.NoError(t, running.read(must(start(t, keys, purpose).write())), "it follows the file again")
	}
}

func TestAnInterruptedRotationIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	keys := generated(t)
	running, public := start(t, keys, keyring.Signing), file(keys, "public/signing.json")
	// As if killed after the secret half was written, and another time in the middle of a line of history.
	before := must(os.ReadFile(public))
	staged := must(keys.Stage(keyring.Signing))
	overwrite(t, public, before)
	overwrite(t, public+".new", before[:10])
	history := file(keys, "history.jsonl")
	overwrite(t, history, append(must(os.ReadFile(history)), `{"at":"20`...))
	require.NoError(t, running.read(must(running.write())))

	require.Equal(t, staged, must(keys.Stage(keyring.Signing)))
	copied := start(t, copyOf(t, keys), keyring.Signing)
	require.Equal(t, staged, must(keys.Rotate(keyring.Signing)))
	require.NoError(t, copied.read(must(running.write())))
	changes := must(keys.History())
	require.Equal(t, keyring.ActionPromote, changes[len(changes)-1].Action)
	require.NoFileExists(t, public+".new")
}

func TestRotationKeepsAFilesModeAndItsLink(t *testing.T) {
	t.Parallel()
	keys := generated(t)
	link, target := file(keys, "public/sealing.json"), filepath.Join(t.TempDir(), "sealing.json")
	require.NoError(t, errors.Join(os.Rename(link, target), os.Symlink(target, link), os.Chmod(target, 0o400)))

	id := must(keys.Rotate(keyring.Sealing))
	require.Contains(t, string(must(os.ReadFile(target))), id)
	require.Equal(t, os.FileMode(0o400), must(os.Stat(link)).Mode().Perm())
}

func TestUnsafeChangesAreRefused(t *testing.T) {
	t.Parallel()
	keys := generated(t)
	require.ErrorContains(t, failure(keys.Rotate("index-hash")), "not a key that can be rotated")
	require.ErrorContains(t, failure(keys.Promote(keyring.Sealing)), "no sealing key is staged")
	require.ErrorContains(t, keys.Restore(keyring.Sealing, "7"), "retired/sealing-7.json")

	stale := must(os.ReadFile(file(keys, "identity/sealing.json")))
	must(keys.Rotate(keyring.Sealing))
	must(keys.Stage(keyring.Sealing))
	needed := errors.New("still needed")
	require.ErrorContains(t,
		failure(keys.Retire(keyring.Sealing, time.Now(), func() error { return nil })),
		"only just changed",
	)
	require.ErrorIs(t,
		failure(keys.Retire(keyring.Sealing, time.Now().Add(keyring.Settle), func() error { return needed })),
		needed,
	)
	require.Len(t, must(retire(keys, keyring.Sealing)), 1)
	_, states := keysOf(keys, keyring.Sealing)
	require.Equal(t, []keyring.State{keyring.Current, keyring.Staged}, states)

	overwrite(t, file(keys, "identity/sealing.json"), stale)
	require.ErrorContains(t, failure(keys.Stage(keyring.Sealing)), "restore a newer copy")

	require.NoError(t, os.Remove(file(keys, "tracking/cookie.json")))
	require.ErrorContains(t, failure(keys.Generate()), "was here before")

	require.NoError(t, os.RemoveAll(file(keys, "institutional")))
	require.ErrorContains(t, failure(keys.Rotate(keyring.Encryption)), "stage the key, copy the files, then promote it")
	require.NoError(t, failure(keys.Stage(keyring.Encryption)))
	_, states = keysOf(keys, keyring.Signing)
	require.Equal(t, []keyring.State{keyring.Current}, states, "a public half is listed without its secret")
}
