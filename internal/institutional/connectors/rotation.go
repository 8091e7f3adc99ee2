package connectors

import (
	"cortex/internal/shared/connectorspec"
)

// keepFormerSecrets runs before new secrets are sealed. It keeps the value of each that overlaps and is being replaced.
// The overlap is counted from the last time that any secret was set, so it ends an earlier one, which would otherwise
// begin again.
func keepFormerSecrets(sealed map[string][]byte, fields []connectorspec.Field, replacements map[string]string) {
	for _, field := range fields {
		former := connectorspec.FormerPrefix + field.Key
		delete(sealed, former)
		if field.Overlaps && replacements[field.Key] != "" && sealed[field.Key] != nil {
			sealed[former] = sealed[field.Key]
		}
	}
}
