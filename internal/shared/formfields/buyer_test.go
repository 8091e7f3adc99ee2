package formfields_test

import "testing"

func TestABuyersDataIsNotTheAttendees(t *testing.T) {
	t.Parallel()
	const other = "rosa@example.com"
	requireSorted(t, map[string]string{
		"Email=" + email + "; Email do comprador=" + other: "email=" + email + "; Email do comprador!personal_data",
		"Buyer name=Rosa Reis; Attendee name=Ana":          "name=Ana; Buyer name!personal_data",
		"Nome=Ana; CPF do comprador=" + cpf:                "name=Ana; CPF do comprador!personal_data",
		"Nome=Ana; Email=; Email do comprador=" + other:    "name=Ana; email=" + other,
		"Nome do comprador=Rosa; CPF do comprador=" + cpf:  "name=Rosa; cpf=" + cpf,
		"Nome do comprador=Rosa; Email=" + other:           "name=Rosa; email=" + other,
	})
}

func TestAPartOfANameMayFollowTheQuestion(t *testing.T) {
	t.Parallel()
	requireSorted(t, map[string]string{
		"Nome (Nome)=Ana; Nome (Sobrenome)=Lima":  "name=Ana Lima",
		"nome[nome]=Ana; nome[sobrenome]=Lima":    "name=Ana Lima",
		"Nome - Sobrenome=Lima; Nome - Nome=Ana":  "name=Ana Lima",
		"Nome/Sobrenome=Ana Lima; Nome=Ana Souza": "name=Ana Lima; name=Ana Souza",
	})
}
