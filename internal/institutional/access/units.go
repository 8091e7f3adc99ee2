package access

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
)

// Unit says which part of the institution a member is from. It grants nothing:
// that would be a second authorisation, invisible in the role.
type Unit struct {
	versioned.Record

	Name string
}

// Fact implements [versioned.Entity].
func (u *Unit) Fact() broker.Fact { return facts.UnitConfig.At(u.Stamp(), facts.Unit{Name: u.Name}) }

// CreateUnit adds a unit.
func CreateUnit(ctx context.Context, editor versioned.Editor, name string) (*Unit, error) {
	unit := &Unit{}
	if err := unit.rename(name); err != nil {
		return nil, err
	}
	return unit, editor.Create(ctx, unit)
}

// RenameUnit changes a unit's name.
func RenameUnit(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int, name string) (*Unit, error) {
	unit := &Unit{}
	return unit, editor.Update(ctx, unit, id, version, func() error { return unit.rename(name) })
}

// DeleteUnit removes a unit that nobody is in.
func DeleteUnit(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int) (*Unit, error) {
	unit := &Unit{}
	if err := editor.Delete(ctx, unit, id, version); err != nil {
		return nil, err
	}
	inUse, err := editor.NewSelect().Model((*Member)(nil)).Where("unit_id = ?", id).Exists(ctx)
	if err != nil {
		return nil, fmt.Errorf("find the unit's members: %w", err)
	}
	if inUse {
		return nil, fault.Conflict.Because("unit_in_use", "somebody is still in %q: move them first", unit.Name)
	}
	return unit, nil
}

func (u *Unit) rename(name string) (err error) {
	u.Name, err = versioned.Name("the unit's name", name)
	return err
}
