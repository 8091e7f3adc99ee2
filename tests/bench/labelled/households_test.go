package labelled_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
)

func TestTheSeedDecidesTheHouseholds(t *testing.T) {
	t.Parallel()
	forms := labelled.Households(20, 1)
	require.Equal(t, forms, labelled.Households(20, 1))
	require.NotEqual(t, forms, labelled.Households(20, 2))
}

func TestEveryMemberSendsOneToThreeUsableForms(t *testing.T) {
	t.Parallel()
	sent, households := map[string]int{}, map[int]bool{}
	for _, form := range labelled.Households(200, 1) {
		sent[form.Label]++
		households[form.Household] = true
		require.LessOrEqual(t, sent[form.Label], 3)
		require.NotEmpty(t, form.Fields[pii.Name])
		require.NotEmpty(t, form.Fields[pii.Email]+form.Fields[pii.Phone])
		if cpf, ok := form.Fields[pii.CPF]; ok {
			require.True(t, pii.ValidCPF(words.Digits(cpf)), cpf)
		}
	}
	require.Len(t, households, 200)
	require.GreaterOrEqual(t, len(sent), 4*200)
}

func TestRelativesAreHardToTellApartButNotImpossible(t *testing.T) {
	t.Parallel()
	met := map[string]bool{}
	forms := labelled.Households(500, 1)
	for _, a := range forms {
		for _, b := range forms {
			if a.Household != b.Household || a.Label == b.Label {
				continue
			}
			for kind, value := range a.Fields {
				met[string(kind)] = met[string(kind)] || value == b.Fields[kind]
			}
			x, y := words.Split(a.Fields[pii.Name]), words.Split(b.Fields[pii.Name])
			require.NotEqual(t, x, y)
			met[x[0]+" and "+y[0]] = true
			met[x[0]+" "+x[1]+" and "+y[0]+" "+y[1]] = true
			if slices.Equal(x[:len(x)-1], y) {
				met["namesake "+x[len(x)-1]] = true
			}
		}
	}
	for _, hardship := range []string{
		"email", "phone", "cpf", "birth_date", "diego and diogo", "maria clara and maria eduarda", "namesake filho",
		"namesake jr",
	} {
		require.True(t, met[hardship], hardship)
	}
}

func TestHouseholdsShareNoContactOrDocument(t *testing.T) {
	t.Parallel()
	homes := map[string]int{}
	for _, form := range labelled.Households(200, 1) {
		phone := strings.TrimPrefix(form.Fields[pii.Phone], "+55")
		for _, value := range []string{
			strings.ToLower(form.Fields[pii.Email]), words.Digits(phone),
			words.Digits(form.Fields[pii.CPF]),
		} {
			if home, seen := homes[value]; seen && value != "" {
				require.Equal(t, home, form.Household, value)
			}
			homes[value] = form.Household
		}
	}
}
