package main

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/keyring"
	"cortex/tests/e2e"
)

func run(ctx context.Context, args ...string) (string, error) {
	var out bytes.Buffer
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	err := root.ExecuteContext(ctx)
	return out.String(), err
}

func must(t *testing.T, args ...string) string {
	t.Helper()
	out, err := run(t.Context(), args...)
	require.NoError(t, err, out)
	return out
}

func setEnvironment(t *testing.T, settings app.Settings) {
	t.Helper()
	settings.LogLevel = slog.LevelError
	for _, variable := range settings.Environment() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func TestServeNamesTheSettingsThatAreMissing(t *testing.T) {
	t.Setenv("CORTEX_IDENTITY_DATABASE_URL", "postgres://localhost/identity")
	_, err := run(t.Context(), "serve", "identity")
	require.EqualError(t, err, "set CORTEX_IDENTITY_BROKER_URL, CORTEX_KEYS_DIR")
}

func TestFromEmptyServersToASignInAnErasureAndAnImport(t *testing.T) {
	settings := app.Defaults(e2e.FreePorts(t))
	require.NoError(t, demo.Connect(&settings, teststack.Endpoints(t), teststack.Unique()))
	settings.KeysDir = keyring.Dir(t.TempDir())
	setEnvironment(t, settings)
	listeners := []string{settings.GatewayListen, settings.EdgeListen, settings.HooksListen}
	for _, service := range settings.Services() {
		listeners = append(listeners, service.Listen)
	}

	must(t, "migrate")
	must(t, "migrate")
	_, err := run(t.Context(), "serve", "all")
	require.ErrorContains(t, err, "cortex keys generate")
	must(t, "keys", "generate")
	created := must(t, "tenant", "create", "Faculdade Real", "--admin-email", "Reitoria@Example.edu.br")
	require.Contains(t, must(t, "tenant", "republish"), " 3 facts")
	again := must(t, "tenant", "link", strings.Fields(must(t, "tenant", "list"))[0], "reitoria@example.edu.br")

	served := make(chan error, 1)
	stop := teststack.Go(t, func(ctx context.Context) {
		_, err := run(ctx, "serve", "all")
		served <- err
	})
	teststack.Await(t, "the gateway", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", settings.GatewayListen)
		return err == nil && conn.Close() == nil
	})
	for _, listener := range listeners {
		for _, path := range []string{"/healthz", "/readyz"} {
			require.Equal(t, http.StatusOK, e2e.Send(t, http.MethodGet, "http://"+listener+path, nil, nil).Status)
		}
	}
	login := demo.Login{Email: "reitoria@example.edu.br", Password: "uma frase longa"}
	accept := func(printed string) int {
		link := regexp.MustCompile(settings.GatewayListen + `/welcome#(\S+)`).FindStringSubmatch(printed)[1]
		return e2e.Post(
			t,
			"http://"+settings.GatewayListen+"/auth/accept",
			nil,
			e2e.Object{"link": link, "password": login.Password},
		).Status
	}
	require.Equal(
		t,
		[]int{http.StatusUnauthorized, http.StatusOK, http.StatusUnauthorized},
		[]int{accept(created), accept(again), accept(again)},
	)
	signedIn := e2e.Post(t, "http://"+settings.GatewayListen+"/auth/login", nil, login)
	require.Equal(t, http.StatusOK, signedIn.Status)
	require.Contains(t, signedIn.Header.Get("Set-Cookie"), "Secure")

	property := e2e.Post(
		t,
		"http://"+settings.GatewayListen+"/graphql",
		http.Header{"Cookie": signedIn.Header["Set-Cookie"]},
		e2e.Object{"query": `mutation {
		createProperty(input: {name: "Site", origins: ["https://example.com"]}) { keys { kind value } }
	}`},
	)
	hookSecret := property.Get(`data.createProperty.keys.#(kind=="FORM_HOOK").value`).String()
	hook := "http://" + settings.EdgeListen + "/hooks/forms/" + hookSecret
	erase := []string{
		"erase",
		strings.Fields(must(t, "tenant", "list"))[0],
		"(41) 98888-0001",
		"--actor",
		"Encarregada",
	}
	var preview string
	teststack.Await(t, "a person to erase", func() bool {
		e2e.Post(t, hook, nil, e2e.Object{"nome": "Ana Lima", "telefone": "41988880001"})
		preview, _ = run(t.Context(), erase...)
		return strings.Contains(preview, `"Ana Lima"`)
	})
	_, err = run(t.Context(), append(erase, "--reason", "pedido", "--preview", "outdated", "--yes")...)
	require.ErrorContains(t, err, "since that preview")
	_, afterFlag, _ := strings.Cut(preview, "--preview ")
	erase = append(erase, "--preview", strings.Fields(afterFlag)[0])
	require.Regexp(
		t,
		`(?s)by Encarregada \(command line\).*identity +attributes +2.*tracking +submissions +1`,
		must(t, append(erase, "--reason", "pedido", "--yes")...),
	)
	_, err = run(t.Context(), erase...)
	require.ErrorContains(t, err, "no such person")

	leads := filepath.Join(t.TempDir(), "leads.csv")
	require.NoError(t, os.WriteFile(leads, []byte("Nome,E-mail\nRui Prado,rui@example.com\n"), 0o600))
	teststack.Await(t, "the connectors to know the tenant", func() bool {
		out, _ := run(t.Context(), "import", leads, "--tenant", erase[1], "--actor", "Secretaria")
		return strings.Contains(out, "1 accepted")
	})
	require.Contains(
		t,
		must(t, "import", leads, "--tenant", erase[1], "--actor", "Secretaria"),
		"0 accepted, 1 imported before",
	)
	require.Contains(t,
		must(t, "import", leads, "--enrolments", "--tenant", erase[1], "--actor", "Secretaria"),
		"1 accepted, 0 skipped. They are matched in the background",
	)

	stop()
	require.NoError(t, <-served)
}

func TestADryRunPrintsTheRowsAsUnderstoodAndNeedsNoServer(t *testing.T) {
	file := filepath.Join(t.TempDir(), "leads.csv")
	require.NoError(
		t,
		os.WriteFile(
			file,
			[]byte("Nome;Recado;Nascimento\nAna Lima;(41) 98888-0001;14/03/2006\nRui Prado;;31/02/2006\n"),
			0o600,
		),
	)
	out, err := run(t.Context(), "import", file, "--dry-run", "--map", "Recado=phone")
	require.NoError(t, err)
	require.Regexp(t, `(?s)\+5541988880001.*2006-03-14.*3.*Nascimento`, out)
}
