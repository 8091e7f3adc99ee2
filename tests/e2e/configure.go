package e2e

import (
	"maps"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
)

// Configure changes the first tenant's property, and waits until tracking has the change.
func (c *Cortex) Configure(input Object) {
	c.t.Helper()
	whole := Object{"name": "Vestibular", "origins": []string{c.Origin}}
	maps.Copy(whole, input)
	version := c.Admin.Query(`{ properties { id version } }`).
		Get(`properties.#(id=="` + c.PropertyID.String() + `").version`).
		Int()
	c.Admin.Query(
		`mutation($id: ID!, $version: Int!, $input: PropertyInput!) {
			updateProperty(id: $id, version: $version, input: $input) { id } }`,
		"id",
		c.PropertyID,
		"version",
		version,
		"input",
		whole,
	)
	c.AwaitCopy("properties", c.PropertyID.String(), version+1)
}

// Catalogue adds to one of the first tenant's catalogues, waits until tracking has the entry, and returns its id.
func (c *Cortex) Catalogue(catalog, key string) string {
	c.t.Helper()
	id := c.Admin.Query(`mutation($catalog: Catalog!, $key: String!) {
		entry: addCatalogEntry(catalog: $catalog, key: $key, label: $key) { id } }`,
		"catalog", catalog, "key", key).
		Get("entry.id").
		String()
	c.AwaitCopy("catalog_entries", id, 1)
	return id
}

// AwaitCopy waits until a version of some configuration is in one of tracking's tables.
func (c *Cortex) AwaitCopy(table, id string, version int64) {
	c.t.Helper()
	teststack.Await(c.t, "tracking's copy", func() bool {
		return c.Count(facts.Tracking, table+` WHERE id = $1 AND version >= $2`, id, version) == 1
	})
}
