package pii

import "slices"

// ReadAsReleased returns the kinds and the part for which version 0.1.0 took a heading plainly to ask.
// It has no kinds if that version found any other word in it.
func ReadAsReleased(heading string) (kinds []Kind, part Part) {
	for _, t := range releasedVocabulary.read(heading) {
		if t.role == unknown {
			return nil, Whole
		}
		if t.kind != "" && !slices.Contains(kinds, t.kind) {
			kinds = append(kinds, t.kind)
		}
		part = max(part, t.part)
	}
	return kinds, part
}

// releasedVocabulary must never change: the rows that version 0.1.0 imported are known only by what it read of them.
var releasedVocabulary = index(map[term]string{
	{role: personal, kind: Name}: `
		nome nomes name names nomecompleto fullname nomesocial username nomeesobrenome nomesobrenome
		firstandlastname techamar serchamado serchamada sechama`,
	{role: personal, kind: Name, part: GivenName}:  `primeironome prenome firstname givenname forename fname`,
	{role: personal, kind: Name, part: MiddleName}: `nomedomeio nomemeio segundonome middlename middleinitial mname`,
	{role: personal, kind: Name, part: Surname}: `
		sobrenome sobrenomes ultimonome nomedefamilia lastname familyname surname lname`,
	{role: personal, kind: Email}: `
		email emails emailaddress businessemail enderecodeemail enderecoeletronico correioeletronico mail`,
	{role: personal, kind: Phone}: `
		telefone telefones fone celular celulares whatsapp whatsap whatzap watsapp telemovel phone phones telephone
		cellphone msisdn tel cel wpp cell mobile whats zap ddd areacode codigodearea ddi`,
	{role: personal, kind: BirthDate}: `nascimento nasc nasceu aniversario birth birthdate birthday bday dob`,
	{role: personal, kind: CPF}:       `cpf cpfs`,
	{role: personal, kind: CNPJ}:      `cnpj`,
	{role: personal, kind: RG}:        `rg registrogeral carteiradeidentidade documentodeidentidade identidade`,
	{role: personal, kind: SSN}:       `ssn socialsecurity`,
	{role: personal, kind: Passport}:  `passaporte passport`,
	{role: personal, kind: PassportCountry}: `
		passportcountry passportissuingcountry paisdopassaporte paispassaporte passaportepais
		paisemissordopassaporte paisdeemissaodopassaporte`,
	{role: personal}: `
		documento documentos cnh endereco logradouro cep address zipcode postalcode taxid doc document rua street ip
		apelido nickname login`,
	{role: possessive}: `de do da dos das of`,
	{role: filler}: `
		o a os as um uma seu sua seus suas teu tua meu minha the an your my para pra que onde for to where ou or e
		com sem em no na como qual quais voce aqui por favor digite informe insira preencha escreva deixe coloque
		confirme confirmar confirmacao repita novamente podemos posso gostaria prefere melhor principal pessoal
		completo completa valido obrigatorio opcional apenas somente so numero numeros num nro nr n data dt dd mm
		aaaa contato contatos fixo movel residencial comercial corporativo profissional institucional trabalho casa
		acesso alternativo secundario adicional outro preferencial preferencia atual certificado cracha cadastro
		aluno aluna estudante candidato candidata inscrito inscrita participante interessado interessada cliente
		vestibulando vestibulanda ingressante calouro caloura matriculado matriculada cursista visitante solicitante
		comprador usuario pessoa campo texto ex exemplo conforme abreviar abreviacoes diamesano quando and with s
		what whatsyour whatisyour please enter confirm confirmation best main primary secondary alternative other
		preferred personal full complete valid required optional number date yyyy contact home work student
		applicant candidate customer client buyer user person lead subscriber billing participant attendee visitor
		field fields formfield formfields mauticform input txt text value`,
})
