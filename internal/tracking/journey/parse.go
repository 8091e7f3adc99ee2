package journey

import (
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// ParseFilter cleans what is looked for as the edge cleans what is stored.
func ParseFilter(given facts.Filter) (filter Filter, err error) {
	text, c := words.Clean, orZero(given.Campaign)
	filter = Filter{
		PropertyID: orZero(
			given.PropertyID,
		),
		Pseudonym: text(orZero(given.Pseudonym)),
		Stage:     text(orZero(given.Stage)),
		Period:    Period{orZero(given.From), orZero(given.To)},
		Robots:    given.IncludeRobots,
		Campaign: facts.Campaign{
			Source: text(
				c.Source,
			),
			Medium:  text(c.Medium),
			Name:    text(c.Name),
			Term:    text(c.Term),
			Content: text(c.Content),
			ID:      text(c.ID),
		},
	}
	if filter.Param, err = parseValue(given.Param); err == nil {
		filter.Field, err = parseValue(given.Field)
	}
	return filter, err
}

func parseValue(given *facts.ValueFilter) (Value, error) {
	if given == nil {
		return Value{}, nil
	}
	value := Value{Key: Name(given.Key), Presence: Presence(strings.ToLower(given.Presence))}
	if value.Key == "" || given.Value != nil && value.Presence != Present {
		return value, fault.BadInput.Errorf("a filter on a value needs a key, and can have a value only with PRESENT")
	}
	if given.Value != nil {
		value.Equals = new(words.Clean(*given.Value))
	}
	return value, nil
}

// Name spells a parameter, a key or a type as it is stored.
func Name(given string) string { return strings.ToLower(strings.TrimSpace(words.Clean(given))) }

func orZero[T any](v *T) (zero T) {
	if v == nil {
		return zero
	}
	return *v
}
