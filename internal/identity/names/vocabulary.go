package names

import "cortex/internal/platform/words"

var (
	particles   = words.NewSet(`de da do das dos e`)
	generations = words.NewSet(`filho filha neto netto neta junior sobrinho sobrinha bisneto bisneta`)

	// titles are folded, and have no full stop. None of them is also a given name.
	titles = map[string]addressee{
		"sr": man, "senhor": man, "mr": man, "dr": man, "doutor": man, "prof": man, "profo": man, "professor": man,
		"eng": man, "engo": man, "pr": man, "pe": man, "padre": man,

		"sra": mrs, "senhora": mrs, "dona": mrs, "mrs": mrs,

		"srta": miss, "senhorita": miss, "miss": miss,

		"ms": woman, "dra": woman, "doutora": woman, "profa": woman, "professora": woman, "enga": woman, "pra": woman,
		"pastora": woman,

		"sr(a)": anybody, "dr(a)": anybody, "prof(a)": anybody, "arq": anybody, "adv": anybody,
	}

	// abbreviations are in lower case, as they are typed. Without its mark, "Ma" may be a name.
	abbreviations = map[string]string{
		"mª": "Maria", "m.ª": "Maria", "mª.": "Maria", "ma.": "Maria",
		"apª": "Aparecida", "ap.ª": "Aparecida", "apª.": "Aparecida",
		"antº": "Antônio", "ant.º": "Antônio",
		"fco": "Francisco", "fco.": "Francisco", "fcº": "Francisco",
		"fca": "Francisca", "fca.": "Francisca", "fcª": "Francisca",
		"fº": "Filho", "f.º": "Filho", "f°": "Filho",
	}

	// givenNames are common in Brazil, above all in double names. A word added
	// here can only keep more people apart.
	givenNames = words.NewSet(`adriana alana alessandra alice alicia aline amanda ana ane anna anne antonia aparecida
		aurora barbara beatriz bianca bruna camila carina carla carolina caroline catarina cecilia celia clara clarice
		claudia cristina daniela daniele debora eduarda elena eliana elis elisa eliza eloa eloisa emanuela emanuelly
		ester esther fatima fernanda flavia flor francisca gabriela gabriele gabrielly giovana giovanna giulia helena
		heloisa iara ines isabel isabela isabele isadora isis izabel joana josefa julia juliana karina lais lara larissa
		laura leticia lidia ligia livia lorena luana lucia luciana luisa luiza luna luzia maite manuela mara marcia
		maria mariana mariane marina marta maura nara natalia patricia paula rafaela raimunda raquel regina renata rita
		roberta rosa sandra sara silvia sofia sonia tania teresa tereza valentina vera vitoria yara yasmin

		alexandre andre antonio arthur artur augusto benicio bento bernardo breno bruno caio carlos caua cesar daniel
		davi diego diogo eduardo emanuel enzo fabio felipe fernando filipe francisco gabriel gael guilherme gustavo
		heitor henrique hugo iago igor joao joaquim jorge jose juan julio kaua leandro leonardo lorenzo luan luca lucas
		lucca luis luiz manoel manuel marcelo marcio marco marcos mario mateus matheus miguel murilo otavio paulo pedro
		pietro rafael raimundo ravi renan renato ricardo roberto rodrigo ruan saulo sebastiao sergio theo thiago tiago
		victor vinicius vitor`)

	// surnames are common in Brazil and are nobody's given name, which leaves
	// out Duarte, Xavier and Rosa. They may be misspelt or written first.
	surnames = words.NewSet(`abreu aguiar albuquerque almeida alves amaral amorim andrade antunes araujo assis azevedo
		barbosa barboza barreto barros batista baptista bezerra borges braga brito britto cabral camargo campos cardoso
		cardozo carneiro carvalho castro cavalcante cavalcanti chaves coelho correa correia costa coutinho cruz cunha
		dantas dias faria farias fernandes fernandez ferreira figueiredo fonseca freire freitas garcia gomes gomez
		goncalves guimaraes leite lemos lima lopes lopez macedo machado maciel magalhaes marques martins matos mattos
		medeiros mello melo mendes mendonca meneses menezes monteiro moraes morais moreira mota motta moura nascimento
		neves nogueira nunes oliveira pacheco peixoto pereira pinheiro pinto pires prado queiros queiroz ramos reis
		resende rezende ribeiro rocha rodrigues rodriguez sales salles sampaio santana santos silva silveira siqueira
		soares sousa souza tavares teixeira teles telles torres vasconcelos vasconcellos viana vianna vieira`)
)
