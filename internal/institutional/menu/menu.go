// Package menu gives the panel the part of its menu that an operator has permissions for. See [For].
// Hiding an item protects nothing: the graph checks the same permissions itself.
package menu

import (
	"context"
	"fmt"

	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

// Item is an area of the panel, or a group of areas. A group has no path.
type Item struct {
	Key, Parent, Path string
	// Enabled is false for an area that is not built yet, which the panel shows disabled.
	Enabled  bool
	Children []Item `bun:"-"`
}

// For returns the areas in which the caller has a permission, and the groups that hold any of them.
func For(ctx context.Context, db *postgres.DB, caller token.Caller) ([]Item, error) {
	const query = `
		SELECT key, parent, path, enabled
		FROM areas
		WHERE path IS NULL OR key IN (SELECT area FROM permissions WHERE code = ANY (?::text[]))
		ORDER BY position`
	var items []Item
	err := db.InTenant(ctx, caller.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(query, pgdialect.Array(caller.Permissions)).Scan(ctx, &items)
	})
	if err != nil {
		return nil, fmt.Errorf("load the menu: %w", err)
	}
	return treeUnder("", items), nil
}

// treeUnder returns a parent's children, each with its own. It leaves out a group that has none.
func treeUnder(parent string, items []Item) []Item {
	var children []Item
	for _, item := range items {
		if item.Parent != parent {
			continue
		}
		item.Children = treeUnder(item.Key, items)
		if item.Path != "" || len(item.Children) > 0 {
			children = append(children, item)
		}
	}
	return children
}
