package pii

import "strings"

// role is what a term contributes to the meaning of a label.
type role int

const (
	unknown     role = iota
	filler           // says nothing of what or whose: "qual", "melhor"
	determiner       // a filler that may stand between "do" and its noun
	possessive       // "do": the next word says whose
	purpose          // "para": the rest says what for
	alternative      // "ou": the next owner is only one of two
	thirdParty       // another person: "mãe"
	thing            // has names and contacts of its own: "empresa"
	titled           // has a name, but no contacts: "form_name" is its own, "form_email" is not
	position         // picks a part of a value that is named beside it: "last"
	personal
	secret
)

// whose is the person that a term stands for, if that matters.
type whose int

const (
	student whose = iota + 1
	guardian
	child
	buyer
)

type term struct {
	role     role
	kind     Kind // empty for personal data that Cortex does not keep
	part     Part
	strength strength
	whose    whose
}

// strength is how much a term needs of its neighbours to mean what it seems to.
type strength int

const (
	strong strength = iota
	likely          // counts unless it is a known thing's: "nome_lp" does, "file_name" does not
	weak            // counts only when every other word is understood: not in "is_mobile"
)

// vocabulary holds Portuguese and English terms, folded. A term of several
// words is written as one, and matches however the label separates them.
var vocabulary = index(map[term]string{
	{role: personal, kind: Name, strength: likely}: `nome nomes nm name names`,
	{role: personal, kind: Name}: `
		nomecompleto fullname nomecivil nomederegistro legalname username nomeesobrenome nomesobrenome
		firstandlastname techamar serchamado serchamada sechama`,
	{role: personal, kind: SocialName}:             `nomesocial socialname chosenname`,
	{role: personal, kind: Name, part: GivenName}:  `primeironome prenome firstname givenname forename fname`,
	{role: personal, kind: Name, part: MiddleName}: `nomedomeio nomemeio segundonome middlename middleinitial mname`,
	{role: personal, kind: Name, part: Surname}: `
		sobrenome sobrenomes ultimonome nomedefamilia lastname familyname surname lname`,
	{role: personal, kind: Email}: `
		email emails emailaddress businessemail enderecodeemail enderecoeletronico correioeletronico`,
	{role: personal, kind: Email, strength: weak}: `mail`,
	{role: personal, kind: Phone}: `
		telefone telefones fone celular celulares whatsapp whatsap whatzap watsapp telemovel phone phones telephone
		cellphone msisdn`,
	{role: personal, kind: Phone, strength: likely}:  `tel cel wpp`,
	{role: personal, kind: Phone, strength: weak}:    `cell mobile whats zap`,
	{role: personal, kind: Phone, part: AreaCode}:    `ddd areacode codigodearea`,
	{role: personal, kind: Phone, part: CountryCode}: `ddi`,
	{role: personal, kind: BirthDate}: `
		nascimento nasc nasceu aniversario birth birthdate birthday bday dob`,
	{role: personal, kind: CPF}:                `cpf cpfs`,
	{role: personal, kind: CNPJ}:               `cnpj`,
	{role: personal, kind: RG}:                 `rg registrogeral carteiradeidentidade documentodeidentidade`,
	{role: personal, kind: RG, strength: weak}: `identidade`,
	{role: personal, kind: SSN}:                `ssn socialsecurity`,
	{role: personal, kind: Passport}:           `passaporte passport`,
	{role: personal, kind: PassportCountry}: `
		passportcountry passportissuingcountry paisdopassaporte paispassaporte passaportepais
		paisemissordopassaporte paisdeemissaodopassaporte`,
	{role: personal}: `
		documento documentos cnh endereco logradouro cep address zipcode postalcode taxid`,
	{role: personal, strength: weak}: `doc document rua street ip apelido nickname login`,

	{role: position, kind: Name, part: GivenName}:  `first primeiro`,
	{role: position, kind: Name, part: MiddleName}: `middle meio`,
	{role: position, kind: Name, part: Surname}:    `last ultimo`,
	{role: position, kind: Phone, part: AreaCode}:  `area`,
	{role: position, kind: BirthDate, part: Day}:   `dia day`,
	{role: position, kind: BirthDate, part: Month}: `mes month`,
	{role: position, kind: BirthDate, part: Year}:  `ano year`,

	{role: secret}: `
		senha senhas password passwords passwd pwd passphrase token tokens accesstoken refreshtoken idtoken secret
		segredo apikey accesskey privatekey authorization credential credentials jwt otp csrf xsrf cookie jsessionid
		phpsessid card cartao creditcard ccnumber ccnum ccexp cccsc cvv cvc codigodeseguranca securitycode`,
	{role: secret, strength: weak}: `pass pin auth key signature sig`,

	{role: thirdParty, whose: guardian}: `
		responsavel responsaveis resp mae pai dospais seuspais tutor tutora genitor genitora responsavellegal
		responsavelfinanceiro responsavelfinanceira responsavelpelo responsavelpela legalguardian parent parents
		mother father mom dad guardian`,
	{role: thirdParty, whose: child}: `filho filha crianca child son daughter`,
	{role: thirdParty}: `
		filhos filhas irmao irma conjuge esposo esposa marido tio tia avo padrasto madrasta parente familiar
		dependente amigo amiga amigos colega convidado convidada acompanhante indicado indicada indicador indicacao
		indicou indique fiador pagador titular emergencia recado recados terceiro outrapessoa chefe gestor
		destinatario padrinho madrinha avos neto neta sobrinho sobrinha primo prima irmaos enteado enteada sogro
		sogra cunhado cunhada namorado namorada noivo noiva companheiro companheira parceiro parceira vizinho
		vizinha socio socia avalista procurador representante testemunha referencia supervisor gerente diretor
		diretora coordenador coordenadora orientador orientadora professora brother sister spouse wife husband
		friend friends guest referral referrer referred emergency manager recipient partner sponsor relative teacher`,
	{role: thing}: `
		curso empresa escola colegio faculdade instituicao polo unidade loja consultor consultora vendedor vendedora
		atendente professor suporte company business school course store owner agent seller support admin
		universidade campus organizacao empregador cursos university college organization employer`,
	{role: titled}: `
		campanha anuncio conjunto formulario arquivo produto evento pagina turma disciplina plano oferta cupom
		material ebook categoria lista grupo cidade bairro estado cargo profissao projeto programa processo botao
		fantasia estuda estudou campaign ad ads adset adgroup creative placement keyword utm form file product item
		event page video site app plan offer coupon promotion content category list group city state country job
		project program brand button link section step screen tag domain host browser device`,

	{role: unknown}: `compass`, // Not "com" glued to "pass".

	{role: possessive}:  `de do da dos das of`,
	{role: determiner}:  `o a os as um uma seu sua seus suas teu tua meu minha the an your my`,
	{role: purpose}:     `para pra que onde for to where`,
	{role: alternative}: `ou or`,
	{role: filler, whose: student}: `
		aluno aluna estudante candidato candidata vestibulando vestibulanda student applicant candidate`,
	{role: filler, whose: buyer}: `comprador compradora buyer purchaser`,
	{role: filler}: `
		e com sem em no na como qual quais voce aqui por favor digite informe insira preencha escreva deixe coloque
		confirme confirmar confirmacao repita novamente podemos posso gostaria prefere melhor principal pessoal
		completo completa valido obrigatorio opcional apenas somente so numero numeros num nro nr n data dt dd mm
		aaaa contato contatos fixo movel residencial comercial corporativo profissional institucional trabalho casa
		acesso alternativo secundario adicional outro outros preferencial preferencia atual certificado cracha
		cadastro inscrito inscrita participante interessado interessada cliente ingressante calouro caloura
		matriculado matriculada cursista visitante solicitante usuario pessoa campo texto ex exemplo conforme
		abreviar abreviacoes diamesano quando and with s what whatsyour whatisyour please enter confirm confirmation
		best main primary secondary alternative other preferred personal full complete valid required optional
		number date yyyy contact home work customer client user person lead subscriber billing participant attendee
		visitor field fields formfield formfields mauticform wpforms q cf input txt text value`,
})

// glossary has terms by their folded spelling.
type glossary map[string]term

func index(lists map[term]string) glossary {
	terms := glossary{}
	for meaning, list := range lists {
		for word := range strings.FieldsSeq(list) {
			terms[word] = meaning
		}
	}
	return terms
}
