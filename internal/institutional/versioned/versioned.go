// Package versioned is how every kind of configuration changes. A change gets
// the next version, an author, a line of history and a fact, in one transaction.
//
// Begin with [Store.Edit], which gives an [Editor]. A new kind of configuration needs a table made LIKE versioned,
// a struct that embeds [Record], and a [facts.Config].
package versioned

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

// Record is the columns that every kind shares. Queries leave deleted rows out.
type Record struct {
	ID        uuid.UUID `bun:",pk"`
	TenantID  uuid.UUID
	Version   int
	CreatedAt time.Time
	CreatedBy uuid.UUID
	UpdatedAt time.Time
	UpdatedBy uuid.UUID
	DeletedAt time.Time `bun:",soft_delete,nullzero"`
}

// Stamp identifies this version of the entity in its fact.
func (r *Record) Stamp() facts.Stamp {
	return facts.Stamp{ID: r.ID, Version: r.Version, Deleted: !r.DeletedAt.IsZero()}
}

// CheckVersion refuses an author who was looking at another version than this one.
func (r *Record) CheckVersion(seenVersion int) error {
	if r.Version != seenVersion {
		return fault.Conflict.Because("stale",
			"somebody else changed this: it is at version %d, not %d", r.Version, seenVersion)
	}
	return nil
}

// Meta gives generic code the shared columns of any [Entity].
func (r *Record) Meta() *Record { return r }

// Entity is a piece of configuration.
type Entity interface {
	// Fact returns the entity as other services and the history see it, without secrets.
	Fact() broker.Fact
	Meta() *Record
}

// Store holds all configuration.
type Store struct {
	DB     *postgres.DB
	Outbox *outbox.Outbox
}

// Editor makes changes in one author's name.
type Editor struct {
	*postgres.Tx

	Author token.Caller
	outbox *outbox.Outbox
}

// Edit commits the changes that fn makes in the author's tenant, all or none.
func (s Store) Edit(ctx context.Context, author token.Caller, fn func(Editor) error) error {
	return s.DB.InTenant(ctx, author.Tenant, func(tx *postgres.Tx) error {
		return fn(Editor{Tx: tx, Author: author, outbox: s.Outbox})
	})
}

// Create stores version 1 of the entity, and gives it an id if it has none.
func (e Editor) Create(ctx context.Context, entity Entity) error {
	record := entity.Meta()
	if record.ID == uuid.Nil {
		record.ID = ids.New()
	}
	e.nextVersion(record)
	record.TenantID = e.Tenant
	record.CreatedAt = record.UpdatedAt
	record.CreatedBy = record.UpdatedBy
	if _, err := e.NewInsert().Model(entity).Exec(ctx); err != nil {
		return saveError(entity, err)
	}
	return e.recordRevision(ctx, entity)
}

// Update loads the entity, lets change alter it, and stores it as the next
// version. It refuses if the author was looking at another version than the current one.
func (e Editor) Update(ctx context.Context, entity Entity, id uuid.UUID, seenVersion int, change func() error) error {
	if err := e.Lock(ctx, entity, id); err != nil {
		return err
	}
	record := entity.Meta()
	if err := record.CheckVersion(seenVersion); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	e.nextVersion(record)
	if _, err := e.NewUpdate().Model(entity).WherePK().Exec(ctx); err != nil {
		return saveError(entity, err)
	}
	return e.recordRevision(ctx, entity)
}

// Delete is the last [Editor.Update] of an entity. Its history stays.
func (e Editor) Delete(ctx context.Context, entity Entity, id uuid.UUID, seenVersion int) error {
	return e.Update(ctx, entity, id, seenVersion, func() error {
		entity.Meta().DeletedAt = time.Now()
		return nil
	})
}

// Lock loads an entity, and keeps others from changing it until the commit.
func (e Editor) Lock(ctx context.Context, entity Entity, id uuid.UUID) error {
	err := e.NewSelect().Model(entity).Where("id = ?", id).For("UPDATE").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return fault.BadInput.Because("not_found", "nothing of that kind has the id %s", id)
	}
	if err != nil {
		return fmt.Errorf("lock %T: %w", entity, err)
	}
	return nil
}

// saveError turns the violation of an index named ux_TABLE__name into a refusal, and wraps any other error.
func saveError(entity Entity, err error) error {
	if strings.HasSuffix(postgres.Constraint(err), "__name") {
		return fault.Conflict.Because("name_taken", "that name is already taken")
	}
	return fmt.Errorf("save %T: %w", entity, err)
}

func (e Editor) nextVersion(record *Record) {
	record.Version++
	record.UpdatedAt = time.Now().Truncate(time.Microsecond) // PostgreSQL stores no more than that.
	record.UpdatedBy = e.Author.ID
}

// System is the author of changes made from the command line, by whoever holds the database's password.
func System(tenant uuid.UUID) token.Caller { return token.Caller{Name: "cortex", Tenant: tenant} }
