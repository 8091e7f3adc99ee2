package pii_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
)

func TestPersonalKeysAreKnownByTheirWords(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(`cpf cpf_aluno CPFAluno cpfaluno C.P.F. e_mail E-Mail eMAIL email2 user_email
		whatsapp
		WhatsApp nome name nomeCompleto nomecompleto first_name data_nascimento datadenascimento dob telefone tel rg
		passaporte documento cep nome_da_mae nomedamae email_responsavel billing_phone phonenumber cpf_xyz
		nome_vestibulando nome_inscricao wpcf7-name input_nome_lp tel_lp cel_lp nome_do_xyz nome_para_o_evento
		form_fields[name]`) {
		require.True(t, pii.IsPersonalKey(name), name)
	}
	for name := range strings.FieldsSeq(`cargo curso nome_do_curso form_name file_name campaign_name company_name
		hotel tela
		is_mobile mailing excel orgao energia renome nomeado data_inicio numero_de_filhos pais utm_source gclid
		ad_name adset_name adSetName product_name event_name page_name videoName nome_polo tel_polo nome_da_campanha
		form[name]`) {
		require.False(t, pii.IsPersonalKey(name), name)
	}
}

func TestSecretKeysAreKnownByTheirWords(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(`password Senha confirmar_senha access_token accessToken accesstoken api_key
		apiKey
		card_number número_do_cartão cvv pass key`) {
		require.True(t, pii.IsSecretKey(name), name)
	}
	for name := range strings.FieldsSeq(`cardiologia resenha passo compass keyword sort_key author curso`) {
		require.False(t, pii.IsSecretKey(name), name)
	}
}

func TestALabelSaysWhoseItsValueIs(t *testing.T) {
	t.Parallel()
	type owner struct{ foreign, doubtful bool }
	for want, labels := range map[owner][]string{
		{}: {"E-mail do vestibulando", "E-mail ou telefone", "form_email", "E-mail para o curso", "Nome para o evento"},
		{doubtful: true}: {
			"Telefone de retorno", "Telefone para contato ou recado", "E-mail (pessoal ou da faculdade)",
			"Celular (seu ou de um responsável)", "Telefone para contato ou para recado",
		},
		{foreign: true}: {
			"Telefone do pai ou responsável", "E-mail ou telefone da mãe", "Telefone residencial ou comercial da mãe",
			"Telefone de retorno da empresa", "E-mail do evento", "Telefone para recado", "form_name",
		},
	} {
		for _, name := range labels {
			label := pii.ReadLabel(name)
			require.Equal(t, want, owner{label.Foreign, label.Doubtful}, name)
		}
	}
}
