package upgrade

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/devstack"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
	"cortex/tests/e2e"
)

var (
	releaseToRecord = flag.String("record", "", "write the fixture of this release, such as 0.1.0")
	releasedBinary  = flag.String("binary", "", "the absolute path of that release's cortex")
)

// TestRecord is the program that writes a release's fixture. It is a test so that it can use the tests' helpers.
func TestRecord(t *testing.T) {
	if *releaseToRecord == "" {
		t.Skip("it runs only with -record and -binary")
	}
	folder := fixtureFolder(*releaseToRecord)
	require.NoDirExists(t, folder, "a release's fixture is written once")

	r := startRelease(t, *releasedBinary)
	recorded := manifest{Binary: strings.TrimSpace(r.run("version")), RecordedAt: time.Now().UTC()}
	idle := r.recordIdleTenant()
	busy := r.recordBusyTenant()
	recorded.Idle, recorded.Busy = idle.tenant, busy.tenant
	recorded.Answers = recordAnswers(idle)
	declared := r.host.topology()
	r.leaveWorkUnfinished(busy)

	require.NoError(t, os.MkdirAll(folder, 0o750))
	writeJSON(t, filepath.Join(folder, manifestFile), recorded)
	writeJSON(t, filepath.Join(folder, topologyFile), declared)
	writeJSON(t, filepath.Join(folder, queuedFile), r.queued)
	system, err := demo.Describe(r.settings, r.stack.Endpoints())
	require.NoError(t, err)
	for service, superuserURL := range system.Databases {
		dump := dumpDatabase(t, superuserURL, service)
		require.NoError(t, os.WriteFile(filepath.Join(folder, service+".sql"), []byte(dump), 0o600))
	}
	saveKeys(t, string(r.settings.KeysDir), filepath.Join(folder, keysFolder))
}

// recorder runs a released binary, with a process for each service, on servers of its own.
type recorder struct {
	t        *testing.T
	binary   string
	settings app.Settings
	stack    *devstack.Stack
	services map[string]*devstack.Server
	host     virtualHost
	channel  *amqp.Channel
	// queued holds the facts that were taken from the queues of stopped services.
	queued []message
}

func startRelease(t *testing.T, binary string) *recorder {
	t.Helper()
	stack, err := devstack.Start(t.Context(), t.TempDir(), devstack.Options{NoFsync: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, stack.Stop()) })

	r := &recorder{t: t, binary: binary, stack: stack, services: map[string]*devstack.Server{}}
	r.host = virtualHost{t: t, servers: stack.Endpoints(), name: "released"}
	r.settings = newSettings(t, r.host, filepath.Join(t.TempDir(), "keys"))
	r.run("keys", "generate")
	r.run("migrate")
	r.channel = r.host.channel()

	// A service with two listeners opens its public one last.
	for name, listener := range map[string]string{
		app.Gateway:         r.settings.GatewayListen,
		facts.Tracking:      r.settings.EdgeListen,
		facts.Connectors:    r.settings.HooksListen,
		facts.Identity:      r.settings.Identity.Listen,
		facts.Institutional: r.settings.Institutional.Listen,
	} {
		r.services[name] = stack.Add(devstack.Guest{
			Name: name, Path: binary, Args: []string{"serve", name}, Env: r.settings.Environment(),
			Ready: func(ctx context.Context) error { return isListening(ctx, listener) },
		})
	}
	r.start(app.Names...)
	return r
}

func isListening(ctx context.Context, address string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// newSettings names an installation's databases and users after its virtual host.
func newSettings(t *testing.T, host virtualHost, keys string) app.Settings {
	t.Helper()
	settings := app.Defaults(e2e.FreePorts(t))
	require.NoError(t, demo.Connect(&settings, host.servers, host.name))
	settings.KeysDir = keyring.Dir(keys)
	settings.Outbound = app.Outbound{AllowedNetworks: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}
	return settings
}

// run runs one of the binary's commands, and returns what it printed.
func (r *recorder) run(args ...string) string {
	r.t.Helper()
	command := exec.CommandContext(r.t.Context(), r.binary, args...)
	command.Env = r.settings.Environment()
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, "%s", output)
	return string(output)
}

func (r *recorder) start(services ...string) {
	r.t.Helper()
	for _, name := range services {
		require.NoError(r.t, r.services[name].Start(r.t.Context()))
	}
}

func (r *recorder) stop(services ...string) {
	r.t.Helper()
	for _, name := range services {
		require.NoError(r.t, r.services[name].Stop())
	}
}

// holdQueued waits for facts of these types in the queues of stopped services. It takes them out,
// with any others there, so that they are still unread after those services have run again.
func (r *recorder) holdQueued(types ...string) {
	r.t.Helper()
	teststack.Await(r.t, fmt.Sprint("the queued facts ", types), func() bool {
		for _, taken := range r.host.takeUnread(r.channel) {
			r.queued = append(r.queued, taken)
			types = slices.DeleteFunc(types, func(wanted string) bool { return wanted == taken.Type })
		}
		return len(types) == 0
	})
}

// saveKeys copies a folder of keys, without the name of the user and machine that made them.
func saveKeys(t *testing.T, from, to string) {
	t.Helper()
	require.NoError(t, os.CopyFS(to, os.DirFS(from)))
	path := filepath.Join(to, "history.jsonl")
	history, err := os.ReadFile(path)
	require.NoError(t, err)
	history = regexp.MustCompile(`"by":"[^"]*"`).ReplaceAll(history, []byte(`"by":"test-only"`))
	require.NoError(t, os.WriteFile(path, history, 0o600))
}

func writeJSON(t *testing.T, path string, value any) {
	t.Helper()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	require.NoError(t, encoder.Encode(value))
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
}
