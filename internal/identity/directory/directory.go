// Package directory answers who somebody is. It is the only way to read personal data, and has three levels:
//
//   - ids, status and consent, which need no audit row: [Directory.Resolve] and [Directory.Consents];
//   - names for a list: [Directory.DisplayNames] and [Directory.Find];
//   - everything about one person: [Directory.Reveal], which is the place to begin.
//
// Every method that decrypts anything checks the caller's permission, and writes the audit row in the transaction that
// reads. So nothing is returned unless its audit row has been committed.
package directory

import (
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
)

// The permissions that the directory checks.
const (
	// RevealPermission lets a caller read personal data.
	RevealPermission = "leads.contacts.reveal"
	// ExportPermission lets a caller read personal data in bulk.
	ExportPermission = "leads.contacts.export"
	// RequestsPermission lets a caller answer a person's request for their own data.
	RequestsPermission = "privacy.requests.answer"
)

// DefaultRevealBudget is five people a minute: more than anybody can call, and too few to copy the list.
const DefaultRevealBudget = 300

// Directory reads identity's people.
type Directory struct {
	DB    *postgres.DB
	Vault vault.Vault
	// RevealBudget is how many people a caller may reveal in an hour, unless granted more.
	RevealBudget int
}
