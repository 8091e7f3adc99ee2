package pairing

import (
	"slices"

	"cortex/internal/shared/formfields"
)

// Wordings returns, by business key, the values and the texts of the options that were picked, where they differ
// from what the form keeps. A page knows both, and its builder's webhook may send either.
func Wordings(fields []formfields.Field, rules formfields.Rules, kept formfields.Sorted) map[string][]string {
	if len(kept.Business) == 0 || !slices.ContainsFunc(fields, hasOptionTexts) {
		return nil
	}
	byValue := slices.Clone(fields)
	byText := slices.Clone(fields)
	for i, field := range fields {
		byValue[i].Shown = nil
		byText[i].Shown = nil
		if hasOptionTexts(field) {
			byText[i].Values = field.Shown
		}
	}

	wordings := map[string][]string{}
	for _, reworded := range [][]formfields.Field{byValue, byText} {
		for key, wording := range formfields.Sort(reworded, rules).Business {
			if wording != kept.Business[key] {
				wordings[key] = append(wordings[key], wording)
			}
		}
	}
	return wordings
}

func hasOptionTexts(field formfields.Field) bool {
	if len(field.Shown) == 0 || len(field.Shown) != len(field.Values) {
		return false
	}
	// A checkbox that only says yes shows its question, and a webhook may have any word for the tick.
	isMereTick := field.Shown[0] == field.Label && formfields.ReadAnswer(field.Values[0]) != ""
	return !isMereTick
}
