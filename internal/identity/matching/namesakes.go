package matching

import (
	"slices"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

// IsNamesake reports whether a name that came with the profile's birth date is close enough to one of the profile's
// for its person to be compared. Most people who share a birth date and one word of a name are not.
func (p Profile) IsNamesake(name pii.Text) bool {
	return slices.ContainsFunc(p.Names, func(own pii.Text) bool { return names.Compare(own, name) != names.Conflict })
}
