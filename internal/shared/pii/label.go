package pii

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"cortex/internal/platform/words"
)

// Part is a piece of a value that a form may ask for by itself.
type Part int

// The parts of a name, a phone number and a date, in the order that they are written.
const (
	Whole Part = iota
	GivenName
	MiddleName
	Surname
	CountryCode
	AreaCode
	Day
	Month
	Year
)

// Label is what the name of a field says of its value.
type Label struct {
	// Kinds are those that the label names, in its order: two for "CPF/CNPJ".
	Kinds []Kind
	// Part is the piece that it asks for, if it names one.
	Part Part
	// Foreign says that the value is somebody or something else's:
	// "E-mail do responsável", "Nome do curso".
	Foreign bool
	// Guardian says that it is a parent's, or whoever else's answers for the person. Such a label is also Foreign.
	Guardian bool
	// Child says that it is a son's or a daughter's. Such a label is also Foreign.
	Child bool
	// Student says that the label names the submitter outright: "E-mail do aluno".
	Student bool
	// Buyer says that it names whoever paid, who may or may not be the person: "E-mail do comprador".
	Buyer bool
	// Thing says that it mentions something that has a name of its own: "Cidade".
	Thing bool
	// IsPosition says that it only picks a part of what was asked before: "Último", "Dia".
	IsPosition bool
	// Doubtful says that it may be Foreign, as the owner is an unknown word or only an
	// alternative: "Telefone de retorno", "Telefone para contato ou recado".
	Doubtful bool
	// Vague says that some word is not understood, so the kinds may only be
	// mentioned: "Aceito receber e-mails".
	Vague bool
	// Weak says that the kinds are named only by words with other uses too: "nome", "tel".
	Weak bool
	// Personal says that the value may be anybody's personal data.
	Personal bool
	// Secret says that the value may be a credential or a payment card.
	Secret bool
}

// IsPersonalKey reports whether a key is named for anybody's personal data. It
// compares words: "cpf_aluno" is, "cargo" and "nome_do_curso" are not.
func IsPersonalKey(name string) bool { return ReadLabel(name).Personal }

// IsSecretKey reports whether a key is named for a credential or a payment card.
func IsSecretKey(name string) bool { return ReadLabel(name).Secret }

// IsTerm reports whether a folded word is one that labels are read by.
func IsTerm(word string) bool { return vocabulary[word].role != unknown }

// surnamePart matches the second input of a name, as builders title it. "Nome/Sobrenome" asks for the whole.
var surnamePart = regexp.MustCompile(`(?i)\bnome\s*(?:[(\[:]| -)\s*sobrenome`)

// ReadLabel reads the name of a field, in Portuguese or English, by its words.
func ReadLabel(name string) Label {
	terms := vocabulary.read(surnamePart.ReplaceAllString(name, "sobrenome"))
	isPosition := has(terms, position)
	terms = resolvePositions(terms)
	label := Label{
		IsPosition: isPosition && !has(terms, personal),
		Thing:      has(terms, thing) || has(terms, titled),
		Weak:       !slices.ContainsFunc(terms, func(t term) bool { return t.kind != "" && t.strength == strong }),
	}
	label.Foreign, label.Doubtful = readOwner(terms)
	label.Vague = label.Doubtful || has(terms, unknown) || label.Thing
	label.Guardian = label.Foreign && isOnlyOf(terms, guardian)
	label.Child = label.Foreign && isOnlyOf(terms, child)
	ofSomebody := has(terms, thirdParty)
	for _, t := range terms {
		counts := t.countsIn(label)
		label.Secret = label.Secret || t.role == secret && counts
		label.Personal = label.Personal || t.role == personal && (counts || ofSomebody)
		if t.kind != "" && !slices.Contains(label.Kinds, t.kind) {
			label.Kinds = append(label.Kinds, t.kind)
		}
		label.Student = label.Student || t.whose == student
		label.Buyer = label.Buyer || t.whose == buyer
	}
	label.Part = partOf(terms)
	return label
}

// countsIn reports whether a term means what it seems to, in a label whose Vague and Foreign are known.
func (t term) countsIn(label Label) bool {
	if t.strength == strong || !label.Vague {
		return true
	}
	return t.strength == likely && !label.Foreign
}

// resolvePositions reads "last" as a surname only beside a name, and "day" as a part only beside a birth date.
func resolvePositions(terms []term) []term {
	for i, t := range terms {
		if t.role != position {
			continue
		}
		terms[i] = term{role: unknown}
		namesWhole := func(other term) bool { return other.role == personal && other.kind == t.kind }
		if slices.ContainsFunc(terms, namesWhole) {
			terms[i] = term{role: filler, part: t.part}
		}
	}
	return terms
}

// partOf returns the part that the terms ask for. Several parts of a name or a date are the whole
// of it. A phone's codes are not, since "DDI + DDD" is as often a field of its own.
func partOf(terms []term) Part {
	first, last := Whole, Whole
	for _, t := range terms {
		first = cmp.Or(first, t.part)
		last = max(last, t.part)
		if t.part != Whole && t.part != first && last != AreaCode {
			return Whole
		}
	}
	return last
}

// isOnlyOf reports whether this is the only other owner that the terms name.
func isOnlyOf(terms []term, owner whose) bool {
	others := slices.ContainsFunc(terms, func(t term) bool {
		return t.role == thing || t.role == thirdParty && t.whose != owner
	})
	return !others && has(terms, thirdParty)
}

func has(terms []term, r role) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.role == r })
}

// readOwner finds a label's Foreign and Doubtful. What follows "e-mail para" is
// a purpose, where only another person counts.
func readOwner(terms []term) (foreign, doubtful bool) {
	bareName := slices.Contains(terms, vocabulary["nome"])
	var (
		named     bool // A personal term has been read.
		inPurpose bool // A "para" has followed that term.
		afterOf   bool // The term before was "do" or the like.
		afterOr   bool // The term before was "ou", or "ou do" or the like.
	)
	for _, t := range terms {
		isThing := t.role == thing || t.role == titled && (afterOf || bareName)
		switch {
		case t.role == thirdParty || isThing && !inPurpose:
			if afterOr {
				doubtful = true
			} else {
				foreign = true
			}
		case t.role == unknown && afterOf && !inPurpose:
			doubtful = true
		}
		named = named || t.role == personal
		inPurpose = inPurpose || named && t.role == purpose
		if t.role != determiner {
			afterOf = t.role == possessive
			afterOr = t.role == alternative || afterOr && (afterOf || t.role == purpose)
		}
	}
	return foreign, doubtful && !foreign
}

const (
	maxTermWords      = 5
	maxCompoundLength = 40
	minCompoundPiece  = 3
)

// read takes the longest term at each word. Digits only number a field.
func (g glossary) read(name string) []term {
	spaced := strings.Join(words.SplitLabel(name), " ")
	rest := strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) })
	var terms []term
	for len(rest) > 0 {
		n := min(maxTermWords, len(rest))
		for n > 1 && g[strings.Join(rest[:n], "")].role == unknown {
			n--
		}
		found := g.splitCompound(strings.Join(rest[:n], ""))
		if found == nil {
			found = []term{{role: unknown}}
		}
		terms = append(terms, found...)
		rest = rest[n:]
	}
	return terms
}

// splitCompound reads a word that is wholly made of terms ("cpfaluno", "nomedamae").
// Short pieces are left out, or "tela" would be a telephone.
func (g glossary) splitCompound(word string) []term {
	if t, ok := g[word]; ok {
		return []term{t}
	}
	if len(word) > maxCompoundLength {
		return nil
	}
	for cut := len(word) - minCompoundPiece; cut > 0; cut-- {
		head, ok := g[word[:cut]]
		isTooShort := cut < minCompoundPiece && head.role != possessive
		if !ok || isTooShort {
			continue
		}
		if tail := g.splitCompound(word[cut:]); tail != nil {
			return append([]term{head}, tail...)
		}
	}
	return nil
}
