// Package directory answers who somebody is, at three levels: ids and status,
// which are not personal data; names for a list; and everything about one person.
// It is the only way to read personal data, and the last two levels check the
// permission and write the audit row themselves.
package directory

import (
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
)

// RevealPermission lets a caller read personal data.
const RevealPermission = "leads.contacts.reveal"

// DefaultRevealBudget is five people a minute: more than anybody can call, and too few to copy the list.
const DefaultRevealBudget = 300

// Directory reads identity's people.
type Directory struct {
	DB    *postgres.DB
	Vault vault.Vault
	// RevealBudget is how many people a caller may reveal in an hour, unless granted more.
	RevealBudget int
}
