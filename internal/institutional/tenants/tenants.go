// Package tenants is the register of institutions. No other service mints a tenant id.
package tenants

import (
	"context"
	"regexp"
	"time"
	_ "time/tzdata" // time zones must work on a machine that has none installed

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// DefaultTimeZone is where most Brazilian institutions are.
const DefaultTimeZone = "America/Sao_Paulo"

// Tenant is an institution.
type Tenant struct {
	versioned.Record

	Name     string
	TimeZone string
}

// Fact implements [versioned.Entity].
func (t *Tenant) Fact() broker.Fact {
	return facts.TenantConfig.At(t.Stamp(), facts.Tenant{Name: t.Name, TimeZone: t.TimeZone})
}

// Create registers the tenant that the editor acts in.
func Create(ctx context.Context, editor versioned.Editor, name, timeZone string) error {
	tenant := &Tenant{Record: versioned.Record{ID: editor.Tenant}}
	if err := tenant.set(name, timeZone); err != nil {
		return err
	}
	return editor.Create(ctx, tenant)
}

// Update changes the settings of the tenant that the editor acts in.
func Update(ctx context.Context, editor versioned.Editor, version int, name, timeZone string) (*Tenant, error) {
	tenant := &Tenant{}
	return tenant, editor.Update(
		ctx,
		tenant,
		editor.Tenant,
		version,
		func() error { return tenant.set(name, timeZone) },
	)
}

func (t *Tenant) set(name, timeZone string) (err error) {
	if t.Name, err = versioned.Name("the tenant's name", name); err != nil {
		return err
	}
	// The panel formats dates in it, and browsers know only the names of the form Area/Place.
	if _, err := time.LoadLocation(timeZone); err != nil || timeZone != "UTC" && !zoneName.MatchString(timeZone) {
		return fault.BadInput.Because(
			"not_a_time_zone",
			"%q is not a time zone: use an IANA name, such as %s",
			timeZone,
			DefaultTimeZone,
		)
	}
	t.TimeZone = timeZone
	return nil
}

var zoneName = regexp.MustCompile(`^[A-Z]\w+/[\w/+-]+$`)

// All returns every tenant, for the commands that administer an installation.
func All(ctx context.Context, db *postgres.DB) ([]Tenant, error) {
	var all []Tenant
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&all).Order("id").Scan(ctx)
	})
	return all, err
}

// Today is the date in the transaction's tenant's time zone.
func Today(ctx context.Context, tx *postgres.Tx) (civil.Day, error) {
	var tenant Tenant
	if err := tx.NewSelect().Model(&tenant).Scan(ctx); err != nil {
		return "", err
	}
	zone, err := time.LoadLocation(tenant.TimeZone)
	if err != nil {
		return "", err
	}
	return civil.Of(time.Now().In(zone)), nil
}
