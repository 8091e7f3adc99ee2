package formfields_test

import "testing"

func TestTheChildThatAGuardianNamesIsTheStudent(t *testing.T) {
	t.Parallel()
	mother, child := labelled("Nome do responsável", "a", "Carla Maia"), labelled("Nome da criança", "b", "Theo Maia")
	const guardian = "guardian_name=Carla Maia; "
	requireScenarios(t, rules, map[string]scenario{
		"a whole name": {[]field{mother, child}, guardian + "name=Theo Maia"},
		"a split name": {[]field{
			mother, labelled("Nome do seu filho(a)", "b", "Theo"), labelled("Sobrenome do seu filho(a)", "c", "Maia"),
		}, guardian + "name=Theo Maia"},
		"two children": {[]field{
			mother, child, labelled("Nome da filha", "c", "Lia Maia"),
		}, guardian + "Nome da criança!personal_data; Nome da filha!personal_data"},
		"the child's school": {[]field{
			mother, labelled("Nome da escola da criança", "b", "Pequeno Sol"),
		}, guardian + "Nome da escola da criança!personal_data"},
		"a student who has a child": {[]field{
			mother, labelled("Nome", "c", "Ana Maia"), child,
		}, guardian + "name=Ana Maia; Nome da criança!personal_data"},
		"no guardian": {[]field{child}, "Nome da criança!personal_data"},
	})
}

func TestAFieldThatIsOnlyCalledStudentHoldsTheirName(t *testing.T) {
	t.Parallel()
	student := labelled("Aluno(a)", "a", "Theo Maia")
	requireScenarios(t, rules, map[string]scenario{
		"alone": {[]field{student}, "name=Theo Maia"},
		"beside a name": {
			[]field{labelled("Nome", "b", "Ana Maia"), student},
			"name=Ana Maia; Aluno(a)!uncatalogued_key",
		},
		"one word":    {[]field{labelled("Aluno", "a", "Veterano")}, "Aluno!uncatalogued_key"},
		"abbreviated": {[]field{labelled("NM_CANDIDATO", "a", "Theo Maia")}, "name=Theo Maia"},
		"a question":  {[]field{labelled("Você é aluno", "a", "Fui antes")}, "Você é aluno!uncatalogued_key"},
	})
}
