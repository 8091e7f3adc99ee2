package formfields

import "cortex/internal/platform/words"

// These folded words help to find a name in a label.
var (
	// greetings may come right before the name of the one who is addressed.
	greetings = words.NewSet(`
		ola oi oie ei ai opa obrigado obrigada valeu prazer parabens vindo vinda vindx legal otimo perfeito certo
		beleza show maravilha combinado entendi entao agora prezado prezada caro cara querido querida sr sra eu hi
		hello hey thanks welcome great dear mr mrs ms`)

	timesOfDay = words.NewSet(`bomdia boatarde boanoite`)

	// predicates follow the name of somebody whom a question is about: "Ana tem irmãos?".
	predicates = words.NewSet(`ja tem possui vai quer pretende deseja mora estuda trabalha`)

	// addressing are the words that make a label a question or a request.
	addressing = words.NewSet(`
		qual quais como quando onde quanto quantos quantas quem voce vc seu sua seus suas teu tua escolha selecione
		informe digite marque conte conta diga confirme indique preencha what which how when where who you your
		please tell choose select enter`)

	grammarWords = words.NewSet(`
		o a os as um uma e ou de do da dos das em no na nos nas ao aos com sem por para pra que se sim nao ja mais
		muito me te lhe meu minha este esta esse essa isso aqui caso antes depois ate so tambem the an and or of in
		on at to for with if is are do does did have has i we my our this that yes not s`)

	// formWords are often capitalised or set off by commas in an institution's questions.
	formWords = words.NewSet(`
		bom boa bem tudo seja manha tarde noite quase enfim finalmente vamos pronto ok enem fies prouni sisu encceja
		vestibular bolsa ensino fundamental medio superior infantil educacao tecnico graduacao pos mestrado
		doutorado especializacao presencial semipresencial ead online distancia modalidade turno serie forma
		ingresso matricula inscricao edital politica privacidade termos termo uso lei geral protecao dados direito
		medicina enfermagem administracao psicologia pedagogia engenharia odontologia arquitetura ingles espanhol
		portugues matematica brasil google instagram facebook youtube linkedin privacy policy terms conditions
		english`)

	// particles join the words of a name.
	particles = words.NewSet(`de do da dos das d`)
	// beforeThirdParty come before the name of somebody who is spoken of, and not to.
	beforeThirdParty = words.NewSet(`de do da o a ao para pra com pelo pela por e ou of for with to by and or is does`)
	beforePlace      = words.NewSet(`em no na nos nas in at`)
	saints           = words.NewSet(`sao santa santo dom`)

	// givenNames are common in Brazil, and are not also ordinary words, as Clara, Rosa and Vitória are.
	givenNames = words.NewSet(`
		adriana adriano alan alana alessandra alessandro alex alexandre alice aline amanda ana anderson andre andrea
		andreia andressa angela anna anthony antonia antonio aparecida arthur artur augusto barbara beatriz benicio
		benjamin bento bernardo bia bianca brenda breno bruna bruno bryan caio camila carla carlos carol carolina
		caroline catarina caua cecilia celia cesar cicero cintia claudia claudio cristiane cristiano cristina daiane
		daniel daniela daniele danilo davi david debora denise diego diogo douglas eder edna edson eduarda eduardo
		elaine eliane elias elisa eloa emanuel emanuelly emerson emilly emily enzo eric erica erick ester esther
		everton fabiana fabio fabricio fatima felipe fernanda fernando filipe flavia flavio francisca francisco
		gabriel gabriela gabrielly gael geraldo gilberto giovana giovanna gisele guilherme gustavo heitor helena
		heloisa henrique hugo iago ian igor ingrid isaac isabel isabela isabella isabelly isadora isis ivan james
		janaina jaqueline jean jeferson jefferson jennifer jessica joana joao joaquim john jonas jonathan jorge jose
		josefa josiane joyce juan julia juliana juliano julio jussara karen karina katia kaua kauan kelly kevin lais
		lara larissa laura lavinia leandro leila leonardo leticia lilian livia lorena lorenzo luan luana lucas lucia
		luciana luciano luis luisa luiz luiza maira maite manoel manuel manuela marcela marcelo marcia marcio marcos
		maria mariana marilia marina mario marlene marta mary mateus matheus mauricio mauro mayara melissa michael
		michele michelle miguel milena mirela monica murilo natalia nathalia nelson nicolas nicole noah olivia
		osvaldo otavio pablo paloma pamela patricia paula paulo pedro pietro priscila rafael rafaela raimunda
		raimundo raissa raquel raul ravi rebeca regina reginaldo renan renata renato ricardo rita roberta roberto
		robson rodrigo rogerio ronaldo rosana rosangela rui ryan sabrina samara samuel sandra sara sarah sebastiao
		sergio silvana silvia simone sofia solange sonia sophia sueli suelen tainara tais talita tania tatiana
		tatiane teresa tereza terezinha thais theo thiago thomas tiago tomas valentina valeria vanessa vera veronica
		vicente victor vinicius vitor viviane wagner wallace wellington wesley william willian wilson yasmin yuri`)
)
