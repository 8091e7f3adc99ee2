// Package doctor looks at an installation from outside, changes nothing, and says what is wrong and how to mend it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
)

// checkTimeout is for each server's checks.
const checkTimeout = 15 * time.Second

// Level is how bad a finding is.
type Level string

// The levels. A warning may be as the operator means it, or may pass by itself.
const (
	OK      Level = "ok"
	Warning Level = "warn"
	Failure Level = "FAIL"
)

// Finding is the result of one check.
type Finding struct {
	Level           Level
	Subject, Detail string
}

type exam struct {
	settings app.Settings
	report   func(Finding)
}

// Examine checks each service that has settings here, and reports as it goes.
func Examine(ctx context.Context, settings app.Settings, report func(Finding)) {
	e := exam{settings: settings, report: report}
	for _, mistake := range app.Misspelt() {
		e.say(Warning, "settings", "%s", mistake)
	}
	var anyBrokerURL string
	examined := false
	for _, name := range app.Names {
		if service := settings.Services()[name]; service != nil && service.DatabaseURL+service.BrokerURL != "" {
			examined = true
			e.keys(name)
			e.database(ctx, name)
			if e.queues(ctx, name, service.BrokerURL) {
				anyBrokerURL = service.BrokerURL
			}
			e.listener(ctx, name)
		}
	}
	if !examined { // the gateway's machine has no database or broker
		e.keys(app.Gateway)
		for _, name := range app.Names[:len(app.Names)-1] {
			e.listener(ctx, name)
		}
		e.say(
			Warning,
			"settings",
			"no database or broker was checked: set CORTEX_TRACKING_DATABASE_URL and CORTEX_TRACKING_BROKER_URL, or another service's",
		)
	}
	if anyBrokerURL != "" {
		e.bindings(ctx, anyBrokerURL)
	}
}

func (e exam) say(level Level, subject, format string, args ...any) {
	e.report(Finding{Level: level, Subject: subject, Detail: fmt.Sprintf(format, args...)})
}

// verdict reports an error at that level, or else that all is well.
func (e exam) verdict(level Level, subject string, err error, well string) {
	if err != nil {
		e.say(level, subject, "%v", err)
	} else {
		e.say(OK, subject, "%s", well)
	}
}

func (e exam) keys(service string) {
	err := errors.New("set CORTEX_KEYS_DIR")
	if e.settings.KeysDir != "" {
		err = e.settings.KeysDir.Check(service)
	}
	e.verdict(Failure, service+" keys", err, "all there")
}

func (e exam) listener(ctx context.Context, service string) {
	address := e.settings.Services()[service].BaseURL()
	err := ready(ctx, address)
	if err != nil {
		err = fmt.Errorf("%w: start it with cortex serve, or set %s", err, app.Variable(service, "URL"))
	}
	e.verdict(Warning, service+" service", err, "ready at "+address)
}

func ready(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/readyz", http.NoBody)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: checkTimeout, Transport: &http.Transport{DisableKeepAlives: true}}).Do(
		request,
	)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", request.URL.Redacted(), response.Status)
	}
	return nil
}

func (e exam) queues(ctx context.Context, service, url string) (reached bool) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	subject, variable := service+" broker", app.Variable(service, "BROKER_URL")
	if url == "" {
		e.say(Failure, subject, "set %s", variable)
		return false
	}
	depths, err := broker.Depths(ctx, url, facts.Topology.ReadBy(service)...)
	if err != nil {
		e.say(Failure, subject, "%v: check %s, and run cortex migrate", err, variable)
		return false
	}
	e.say(OK, subject, "connected, with its %d queues", len(depths))
	for _, depth := range depths {
		if depth.Dead > 0 {
			e.say(Failure, subject, "dead letters: %d. See cortex dlq list %s", depth.Dead, depth.Name)
		}
	}
	return true
}

func (e exam) bindings(ctx context.Context, serviceURL string) {
	const subject = "bindings"
	if e.settings.AdminBrokerURL == "" {
		e.say(Warning, subject, "not checked: set CORTEX_ADMIN_BROKER_URL, since only an administrator can list them")
		return
	}
	missing, extra, err := broker.AuditBindings(ctx, e.settings.AdminBrokerURL, serviceURL, facts.Topology)
	if err != nil {
		e.say(Failure, subject, "%v: check CORTEX_ADMIN_BROKER_URL", err)
		return
	}
	for _, binding := range missing {
		e.say(Failure, subject, "missing, from %s: run cortex migrate", binding)
	}
	for _, binding := range extra {
		e.say(
			Failure,
			subject,
			"sealed personal data is copied from %s: remove that binding, and find out who made it",
			binding,
		)
	}
	if len(missing)+len(extra) == 0 {
		e.say(OK, subject, "all there, and personal data has one reader")
	}
}
