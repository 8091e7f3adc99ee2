// Package upgrade tests that today's Cortex opens what each release stored. It restores a small
// installation that the release's own binary wrote, migrates it, and uses it as its users would.
//
// The installations are in the repository's releases folder, whose README says how to add one.
package upgrade

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/demo"
)

const releasesFolder = "../../../releases"

// The parts of a release's fixture folder. Each database is in a file named for its service.
const (
	manifestFile = "manifest.json"
	topologyFile = "topology.json"
	queuedFile   = "queued.json"
	keysFolder   = "test-only-keys"
)

// manifest is what a test must know in order to use a recorded installation.
type manifest struct {
	// Binary is what cortex version printed.
	Binary     string    `json:"binary"`
	RecordedAt time.Time `json:"recorded_at"`
	// Idle had no unfinished work, so the graph must say exactly the same about it after an upgrade.
	Idle *tenant `json:"idle_tenant"`
	// Busy had forms, contacts and commands on their way between the services.
	Busy *tenant `json:"busy_tenant"`
	// Answers are what the release told the idle tenant's administrator.
	Answers []answer `json:"answers"`
}

// tenant is the credentials that a tenant's users and programs hold, and the ids that they have seen.
type tenant struct {
	Admin        demo.Login `json:"admin"`
	Approver     demo.Login `json:"approver,omitzero"`
	ClientID     string     `json:"client_id,omitempty"`
	ClientSecret string     `json:"client_secret,omitempty"`
	WriteKey     string     `json:"write_key"`
	FormHookKey  string     `json:"form_hook_key"`
	// WebhookPaths are by the connector's kind.
	WebhookPaths map[string]string `json:"webhook_paths"`
	// IDs are by a name that the recording chose.
	IDs map[string]string `json:"ids"`
}

type answer struct {
	Name  string          `json:"name"`
	Query string          `json:"query"`
	Data  json.RawMessage `json:"data"`
}

// fixture is one release's recorded installation, with its dates moved to the present.
type fixture struct {
	manifest

	release string
	t       testing.TB
	shift   dateShift
}

func fixtureFolder(release string) string { return filepath.Join(releasesFolder, release, "fixture") }

func openFixture(t testing.TB, release string) *fixture {
	t.Helper()
	f := &fixture{release: release, t: t}
	f.readJSON(manifestFile, &f.manifest) // This first reading only finds out how far to move the dates.
	f.shift = shiftToYesterday(f.RecordedAt, time.Now())
	f.readJSON(manifestFile, &f.manifest)
	return f
}

func (f *fixture) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(filepath.Join(fixtureFolder(f.release), name))
	require.NoError(f.t, err)
	return f.shift.apply(string(content))
}

func (f *fixture) readJSON(name string, value any) {
	f.t.Helper()
	require.NoError(f.t, json.Unmarshal([]byte(f.read(name)), value), name)
}

// restoreKeys returns a new folder with the release's keys, which only their owner can read.
func (f *fixture) restoreKeys() string {
	f.t.Helper()
	folder := f.t.TempDir()
	require.NoError(f.t, os.CopyFS(folder, os.DirFS(filepath.Join(fixtureFolder(f.release), keysFolder))))
	require.NoError(f.t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o600)
		if entry.IsDir() {
			mode = 0o700
		}
		return os.Chmod(filepath.Join(folder, name), mode)
	}))
	return folder
}
