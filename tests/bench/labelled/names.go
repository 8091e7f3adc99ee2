package labelled

import "strings"

// These lists owe nothing to the matcher's vocabulary, and must not be tuned to it.
var (
	mothers = list(
		`Adriana, Andréa, Cláudia, Cristiane, Débora, Edilene, Fátima, Ivonete, Jucélia, Kátia, Luciana, Márcia,
		Maria Aparecida, Maria de Lourdes, Maria José, Ana Paula, Patrícia, Rosângela, Sandra, Simone, Valéria,
		Zuleide`,
	)
	fathers = list(`Ademir, Antônio, Carlos Alberto, Cícero, Edson, Francisco, Geraldo, Gilberto, Jailson, João Batista,
		José Carlos, Luiz Antônio, Marcos, Raimundo, Roberto, Sebastião, Sérgio, Valdir, Wagner, Wellington`)
	children = list(
		`Alícia, Arthur, Bianca, Caio, Cauã, Cecília, Davi, Emanuelly, Enzo, Esther, Guilherme, Heloísa, Iago,
		Isadora, Kauê, Kethelyn, Laís, Lorena, Murilo, Nicolas, Otávio, Rebeca, Ryan, Sophia, Talita, Théo, Vinícius,
		Yuri`,
	)

	// alike are given names that parents choose as a set: compound ones with a word in common, and near ones.
	alike = [][]string{
		list(`Maria Clara, Maria Eduarda, Maria Luíza, Maria Vitória, Maria Fernanda`),
		list(`Maria Elisa, Maria Eloísa, Maria Alice, Maria Aline`),
		list(`Ana Júlia, Ana Beatriz, Ana Clara, Ana Lara, Ana Laura`),
		list(`João Pedro, João Paulo, João Vítor, João Lucas`),
		list(`Luiz Felipe, Luiz Fernando, Luiz Gustavo`),
		list(`Pedro Henrique, Paulo Henrique, Bruno Henrique`),
		list(`Diego, Diogo`),
		list(`Gabriel, Gabriela, Gabrielle`),
		list(`Daniel, Daniela, Danilo`),
		list(`Mariana, Marina, Mariane`),
		list(`Luan, Luana, Ruan`),
		list(`Maiara, Maraísa, Naiara`),
		list(`Cleiton, Cleison, Gleison`),
		list(`Thaís, Thaísa, Thamires`),
	}

	surnames = list(`da Silva, dos Santos, de Oliveira, Souza, Lima, Pereira, Ferreira, Alves, Rodrigues, Gomes, Araújo,
		da Conceição, do Nascimento, de Jesus, Gonçalves, Magalhães, Brandão, Assunção, Cavalcanti, Bezerra, Figueiredo,
		Sá, Leão, D'Ávila, Sant'Anna, Castelo Branco, Zanetti, Bortolotto, Schneider, Kowalski, Nakamura, Haddad`)
)

func list(text string) []string {
	return strings.Split(strings.Join(strings.Fields(text), " "), ", ")
}
