package journey

import (
	"slices"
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
	fields, err := parseFields(given.Fields)
	if err != nil {
		return Filter{}, err
	}
	person, err := parsePerson(orZero(given.Person))
	if err != nil {
		return Filter{}, err
	}
	credit, err := ParseCredit(given.Credit)
	if err != nil {
		return Filter{}, err
	}
	return Filter{
		Credit:     credit,
		PropertyID: orZero(given.PropertyID),
		Campaign:   cleanCampaign(orZero(given.Campaign)),
		Param:      param,
		Pseudonym:  words.Clean(orZero(given.Pseudonym)),
		Field:      field,
		Fields:     fields,
		Person:     person,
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

// maxAlternatives is the most values in one condition, and the most conditions on fields.
const maxAlternatives = 50

var errTooManyAlternatives = fault.LimitExceeded.Errorf(
	"a filter takes at most %d fields, and %[1]d values in each condition", maxAlternatives)

func parseFields(given []*facts.FieldFilter) ([]FieldValues, error) {
	if len(given) > maxAlternatives {
		return nil, errTooManyAlternatives
	}
	var fields []FieldValues
	for _, field := range given {
		key := Name(orZero(field).Key)
		if key == "" {
			return nil, fault.BadInput.Errorf("a filter on a field needs a key")
		}
		if len(field.Values) > maxAlternatives {
			return nil, errTooManyAlternatives
		}
		fields = append(fields, FieldValues{Key: key, Values: distinct(field.Values, words.Clean)})
	}
	return fields, nil
}

func parsePerson(given facts.PersonFilter) (PersonConditions, error) {
	if len(given.Stages) > maxAlternatives {
		return PersonConditions{}, errTooManyAlternatives
	}
	state := func(word string) facts.ConsentState { return facts.ConsentState(strings.ToLower(word)) }
	return PersonConditions{
		Stages:           distinct(given.Stages, words.Clean),
		Enrolled:         given.Enrolled,
		AnalyticsConsent: distinct(given.AnalyticsConsent, state),
		AdsConsent:       distinct(given.AdsConsent, state),
	}, nil
}

// distinct drops repeats, each of which would list its rows again. It returns nil for an empty list.
func distinct[T ~string](given []string, spell func(string) T) []T {
	var values []T
	for _, value := range given {
		values = append(values, spell(value))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Name spells a parameter, a key or a type as it is stored.
func Name(given string) string { return strings.ToLower(strings.TrimSpace(words.Clean(given))) }

func orZero[T any](v *T) (zero T) {
	if v == nil {
		return zero
	}
	return *v
}
