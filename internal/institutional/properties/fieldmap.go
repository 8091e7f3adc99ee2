package properties

import (
	"slices"
	"strings"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

const maxMappings = 500

// Mapping says where one of a property's form fields goes.
type Mapping struct{ Field, Target string }

// parseFieldMap returns the target of each field, by the field's key. A mapping that the current map has may stay,
// even if its business key has since left the catalogue.
func parseFieldMap(mappings []Mapping, current map[string]string, businessKeys []string) (map[string]string, error) {
	if len(mappings) > maxMappings {
		return nil, fault.LimitExceeded.Errorf("a field map has at most %d fields", maxMappings)
	}
	fieldMap := map[string]string{}
	for _, mapping := range mappings {
		field := words.Key(mapping.Field)
		if field == "" {
			return nil, fault.BadInput.Because("needs_letter_or_digit",
				"a mapped field's name needs a letter or a digit")
		}
		target := strings.ToLower(strings.TrimSpace(mapping.Target))
		if fieldMap[field] != "" && fieldMap[field] != target {
			return nil, fault.BadInput.Because("mapped_twice", "%q is mapped twice", field)
		}
		fieldMap[field] = target

		unchanged := target != "" && current[field] == target
		if unchanged || formfields.Target(target).IsBuiltIn() {
			continue
		}
		if !slices.Contains(businessKeys, target) {
			return nil, fault.BadInput.Because("unknown_target",
				"%q is not a kind of personal data, a part of consent, a catalogued business key, or %q",
				mapping.Target, formfields.Ignore)
		}
		if pii.IsPersonalKey(mapping.Field) || pii.IsSecretKey(mapping.Field) {
			return nil, fault.BadInput.Because("personal_key",
				"%q names personal or secret data, which cannot go to a business key", field)
		}
	}
	return fieldMap, nil
}
