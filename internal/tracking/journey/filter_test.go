package journey

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
)

func TestAConditionOnAValueNeedsAKeyAndAPresenceThatFits(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		given     facts.ValueFilter
		want      Value
		isRefused bool
	}{
		"a key is spelled as it is stored": {
			given: facts.ValueFilter{Key: " Course ", Presence: "ABSENT"},
			want:  Value{Key: "course", Presence: Absent},
		},
		"a value keeps its case": {
			given: facts.ValueFilter{Key: "course", Presence: "PRESENT", Value: new("MBA")},
			want:  Value{Key: "course", Presence: Present, Equals: new("MBA")},
		},
		"a blank key": {
			given:     facts.ValueFilter{Key: " ", Presence: "PRESENT"},
			isRefused: true,
		},
		"a value that is to be absent": {
			given:     facts.ValueFilter{Key: "course", Presence: "ABSENT", Value: new("MBA")},
			isRefused: true,
		},
	} {
		onParam, paramErr := ParseFilter(facts.Filter{Param: &test.given})
		onField, fieldErr := ParseFilter(facts.Filter{Field: &test.given})
		if test.isRefused {
			require.Equal(t, fault.BadInput, fault.KindOf(paramErr), name)
			require.Equal(t, fault.BadInput, fault.KindOf(fieldErr), name)
			continue
		}
		require.NoError(t, errors.Join(paramErr, fieldErr), name)
		require.Equal(t, Filter{Param: test.want}, onParam, name)
		require.Equal(t, Filter{Field: test.want}, onField, name)
	}
}

func TestAListOfSubmissionsFollowsTheRarestMarkAndKeepsTheOtherConditions(t *testing.T) {
	t.Parallel()
	isMBA := Value{Key: "course", Presence: Present, Equals: new("mba")}
	hasCourse := Value{Key: "course", Presence: Present}
	fromMeta := facts.Campaign{Source: "meta"}

	for name, test := range map[string]struct {
		filter   Filter
		want     *mark
		wantRest Filter
	}{
		"a field with no value has no mark": {
			filter:   Filter{Field: hasCourse},
			wantRest: Filter{Field: hasCourse},
		},
		"a field's value is rarer than a source": {
			filter:   Filter{Field: isMBA, Campaign: fromMeta},
			want:     &mark{column: "business_fields", key: "course", value: "mba"},
			wantRest: Filter{Campaign: fromMeta},
		},
		"a campaign's name is rarer than both": {
			filter:   Filter{Field: isMBA, Campaign: facts.Campaign{Source: "meta", Name: "july"}},
			want:     &mark{column: "campaign", key: "name", value: "july"},
			wantRest: Filter{Field: isMBA, Campaign: fromMeta},
		},
		"a source is rarer than a medium": {
			filter:   Filter{Campaign: facts.Campaign{Source: "meta", Medium: "cpc"}},
			want:     &mark{column: "campaign", key: "source", value: "meta"},
			wantRest: Filter{Campaign: facts.Campaign{Medium: "cpc"}},
		},
	} {
		got, rest := test.filter.rarestMark()
		require.Equal(t, test.want, got, name)
		require.Equal(t, test.wantRest, rest, name)
	}
}
