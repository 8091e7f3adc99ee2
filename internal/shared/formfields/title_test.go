package formfields_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

func TestABareNameBesideASurnameAndATitleIsTheGivenName(t *testing.T) {
	t.Parallel()
	sorted := formfields.Sort([]formfields.Field{
		{Label: "Nome do Lead", Values: []string{"Formulário do site"}},
		{Label: "Nome", Values: []string{"Eva"}},
		{Label: "Sobrenome", Values: []string{"Luz"}},
	}, formfields.Rules{})
	require.Equal(t, []pii.Field{{Kind: pii.Name, Value: "Eva Luz"}}, sorted.Personal)
}
