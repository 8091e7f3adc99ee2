package formfields_test

import "testing"

func TestALoneNameIsTakenUnlessItIsKnownToBeAnothers(t *testing.T) {
	t.Parallel()
	for _, label := range []string{
		"Nome do vestibulando", "nome_inscricao", "wpcf7-name", "input_nome_lp",
		"Nome do xyz",
	} {
		requireSorted(
			t,
			map[string]string{label + "=Ana Lima; form_name=Vestibular": "name=Ana Lima; form_name!uncatalogued_key"},
		)
	}
	requireSorted(t, map[string]string{
		"sobrenome_lp=Lima; nome_lp=Ana": "name=Ana Lima",
		"nome_lp=Ana; sobrenome=Lima":    "name=Ana Lima",
		"nome=Ana; nome_lp=Rui":          "name=Ana; nome_lp!personal_data",
		"nome_lp=Rui; Diga seu nome=Ana": "name=Ana; nome_lp!personal_data",
		"nome_lp=Ana; nome_xyz=Rui":      "nome_lp!personal_data; nome_xyz!personal_data",
		"Nome da campanha=Verão":         "Nome da campanha!uncatalogued_key",
		"Podemos divulgar seu nome?=Sim": "Podemos divulgar seu nome?!personal_data",
	})
}

func TestADoubtfulContactIsTakenOnlyForWantOfAnother(t *testing.T) {
	t.Parallel()
	for label, field := range map[string]struct{ kind, value, other string }{
		"Telefone de retorno":              {"phone", phone, "(11) 97777-0000"},
		"Telefone para contato ou recado":  {"phone", phone, "(11) 97777-0000"},
		"E-mail (pessoal ou da faculdade)": {"email", email, "b@mail.test"},
		"E-mail do xyz":                    {"email", email, "b@mail.test"},
	} {
		doubtful, own := label+"="+field.value, field.kind+"="+field.other
		requireSorted(t, map[string]string{
			doubtful + "; cpf=" + cpf:        field.kind + "=" + field.value + "; cpf=" + cpf,
			doubtful + "; " + own:            own + "; " + label + "!personal_data",
			doubtful + "; f1=" + field.other: own + "; " + label + "!personal_data",
		})
	}
	requireSorted(t, map[string]string{
		"E-mail do vestibulando=" + email:                    "email=" + email,
		"Contato de retorno=" + phone:                        "phone=" + phone,
		"CPF do xyz=" + cpf:                                  "CPF do xyz!personal_data",
		"E-mail ou telefone da mãe=" + email:                 "guardian_email=" + email,
		"E-mail do x=" + email + "; E-mail do z=b@mail.test": "E-mail do x!personal_data; E-mail do z!personal_data",
	})
}

func TestAnOptInIsNoContactButAMistypedOneIs(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{"true", "on", "1", "0", "NÃO", "Sim, quero receber"} {
		requireSorted(t, map[string]string{
			"whatsapp=" + answer + "; contato=" + phone: "phone=" + phone + "; whatsapp!personal_data",
			"email=" + answer + "; contato=" + email:    "email=" + email + "; email!personal_data",
			"whatsapp=" + answer + "|" + phone:          "phone=" + phone,
		})
	}
	requireSorted(t, map[string]string{
		"email=sim.souza.example.com": "email=sim.souza.example.com",
		"email=no @example":           "email=no @example",
		"whatsapp=9888":               "phone=9888",
		"DDI=1; Telefone=2025550100":  "phone=+1 2025550100",
	})
}
