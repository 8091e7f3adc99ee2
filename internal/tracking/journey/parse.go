package journey

import (
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// ParseFilter cleans what is looked for as the edge cleans what is stored.
func ParseFilter(given facts.Filter) (Filter, error) {
	param, err := parseValue(given.Param)
	if err != nil {
		return Filter{}, err
	}
	field, err := parseValue(given.Field)
	if err != nil {
		return Filter{}, err
	}
	return Filter{
		PropertyID: orZero(given.PropertyID),
		Campaign:   cleanCampaign(orZero(given.Campaign)),
		Param:      param,
		Pseudonym:  words.Clean(orZero(given.Pseudonym)),
		Field:      field,
		Stage:      words.Clean(orZero(given.Stage)),
		Period:     Period{From: orZero(given.From), To: orZero(given.To)},
		Robots:     given.IncludeRobots,
	}, nil
}

func cleanCampaign(given facts.Campaign) facts.Campaign {
	return facts.Campaign{
		Source:  words.Clean(given.Source),
		Medium:  words.Clean(given.Medium),
		Name:    words.Clean(given.Name),
		Term:    words.Clean(given.Term),
		Content: words.Clean(given.Content),
		ID:      words.Clean(given.ID),
	}
}

func parseValue(given *facts.ValueFilter) (Value, error) {
	if given == nil {
		return Value{}, nil
	}
	value := Value{Key: Name(given.Key), Presence: Presence(strings.ToLower(given.Presence))}
	if given.Value != nil {
		value.Equals = new(words.Clean(*given.Value))
	}
	if value.Key == "" || (value.Equals != nil && value.Presence != Present) {
		return Value{}, fault.BadInput.Errorf("a filter on a value needs a key, and can have a value only with PRESENT")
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
