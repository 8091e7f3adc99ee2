package leadfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSeveralContactsInACellAreReadWhateverSeparatesThem(t *testing.T) {
	t.Parallel()
	const emails, phones = "email=a@example.com email=b@example.com", "phone=+5541991230001 phone=+5541991230002"
	for content, want := range map[string]string{
		"E-mail\na@example.com b@example.com":               emails,
		"E-mail\na@example.com e b@example.com":             emails,
		"Celular\n41991230001 ou 41991230002":               phones,
		"Celular\n+55 41 99123-0001 ::: +55 41 99123-0002":  phones,
		"E-mail ou telefone\na@example.com (41) 99123-0001": "email=a@example.com phone=+5541991230001",
		"Celular da mãe\n41991230001 ou 41991230002": "guardian_phone=+5541991230001 " +
			"guardian_phone=+5541991230002",
		"Celular\n41991230001 ou 9912": "phone=+5541991230001 phone=41991230001 ou " +
			"9912 !invalid_value",
		"E-mail\nana lima@example.com": "email=ana lima@example.com !invalid_value",
	} {
		assert.Equal(t, []string{want}, describe(read(t, content, nil)), content)
	}
}

func TestAFileMayNameBothParents(t *testing.T) {
	t.Parallel()
	const (
		split  = "Nome;Nome da mãe;Sobrenome da mãe;Nome do pai;Sobrenome do pai\nTheo Maia;"
		mother = "name=Theo Maia guardian_name=Carla Maia"
		both   = mother + " guardian_name=Rui Reis"
	)
	for content, want := range map[string]string{
		"Nome do aluno;Nome da mãe;Nome do pai\nTheo Maia;Carla Maia;Rui Reis": both,

		split + "Carla;Maia;Rui;Reis": both,
		split + "Carla Maia;Maia;;":   mother,
		split + "Carla;Maia;;Reis":    mother + " guardian_name=Reis",
	} {
		assert.Equal(t, []string{want}, describe(read(t, content, nil)), content)
	}
}
