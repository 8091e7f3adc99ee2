package formfields

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// removeGreetings takes people's names out of the wording of each field, because a refusal is stored in clear and a
// form may put a name in a question ("Ana, qual é o seu polo?"). A field that had no place is placed again, so that
// one catalogued key or one mapping serves every visitor.
func (f form) removeGreetings(fields []Field, rules Rules) {
	typed := f.typedNames()
	for i, e := range f {
		field, isChanged := fieldWithoutNames(fields[i], typed)
		if !isChanged {
			continue
		}
		plain := newEntry(field)
		if plain.name == e.name {
			continue
		}
		if e.refusal == "" {
			// The field keeps its place, but its value may still be refused, and that would store its name.
			e.name = plain.name
			continue
		}
		plain.place(rules)
		f[i] = plain
	}
}

// fieldWithoutNames applies [withoutNames] to each text that describes a field.
func fieldWithoutNames(field Field, typed nameWords) (plain Field, isChanged bool) {
	for _, text := range []*string{&field.Name, &field.Label, &field.Placeholder, &field.Group} {
		cleaned := withoutNames(*text, typed)
		if cleaned != *text {
			*text = cleaned
			isChanged = true
		}
	}
	return field, isChanged
}

// nameWords are the folded words of some names: those that begin one, and all of them.
type nameWords struct{ first, all map[string]bool }

// typedNames returns the words of the names that the visitor typed into the form.
func (f form) typedNames() nameWords {
	names := nameWords{first: map[string]bool{}, all: map[string]bool{}}
	for _, e := range f {
		asksName := slices.ContainsFunc(nameKinds, func(kind pii.Kind) bool {
			return e.kind == kind || slices.Contains(e.label.Kinds, kind) && !e.label.Thing
		})
		if !asksName || e.isChoice() || !e.hasOneValue() || !e.looksLikeName() {
			continue
		}
		for i, word := range letterRun.FindAllString(words.Fold(e.values[0]), -1) {
			names.all[word] = true
			if i == 0 && e.startsName() && len(word) > 1 {
				names.first[word] = true
			}
		}
	}
	return names
}

var letterRun = regexp.MustCompile(`\pL[\pL\pM]*`)

// token is a word of a label.
type token struct {
	// gap is all that stands between it and the word before.
	gap, text, folded string
}

func (t token) isCapitalised() bool {
	first, _ := utf8.DecodeRuneInString(t.text)
	return unicode.IsUpper(first)
}

// isProperNoun leaves out acronyms and brands: "ENEM", "ProUni".
func (t token) isProperNoun() bool {
	_, size := utf8.DecodeRuneInString(t.text)
	return t.isCapitalised() && len(t.text) > size && !strings.ContainsFunc(t.text[size:], unicode.IsUpper)
}

// isJoined reports whether no punctuation parts it from the word before.
func (t token) isJoined() bool {
	return t.gap == "-" || strings.Trim(t.gap, " _'’\u00a0") == ""
}

// isOrdinary reports whether the word is a common one in forms, and so is unlikely to be a name.
func (t token) isOrdinary() bool {
	return grammarWords[t.folded] || greetings[t.folded] || addressing[t.folded] || formWords[t.folded] ||
		asking[t.folded] || predicates[t.folded] || pii.IsTerm(t.folded)
}

// wording is a label that is searched for names.
type wording struct {
	tokens []token
	// tail is what follows the last word.
	tail  string
	typed nameWords
	// isSentence says that it speaks to a visitor, and is no mere caption such as "Forma de Ingresso".
	isSentence bool
	// isInSentenceCase says that a capital letter means something in it.
	isInSentenceCase bool
	// topics counts the words that say what it asks for.
	topics int
}

func newWording(text string, typed nameWords) wording {
	w := wording{typed: typed, isSentence: strings.ContainsAny(text, "?!")}
	done := 0
	for _, at := range letterRun.FindAllStringIndex(text, -1) {
		t := token{gap: text[done:at[0]], text: text[at[0]:at[1]]}
		t.folded = words.Fold(t.text)
		w.tokens = append(w.tokens, t)
		done = at[1]
		w.isSentence = w.isSentence || addressing[t.folded] || greetings[t.folded]
		if t.isTopic() {
			w.topics++
			w.isInSentenceCase = w.isInSentenceCase || !t.isCapitalised()
		}
	}
	w.tail = text[done:]
	return w
}

// isTopic reports whether the word can say what a label asks for, as a word of grammar or of address cannot.
func (t token) isTopic() bool {
	return !grammarWords[t.folded] && !addressing[t.folded]
}

// withoutNames removes the name by which a label addresses its visitor. Any other name becomes [pii.Redacted], so
// that "CPF do Pedro" still reads as somebody else's. In doubt a word is taken for a name.
func withoutNames(text string, typed nameWords) string {
	redacted, _ := pii.Redact(text) // A name inside an e-mail address goes with the whole of it.
	w := newWording(redacted, typed)
	var out strings.Builder
	for i := 0; i < len(w.tokens); {
		end, isAddressee := w.nameAt(i)
		t := w.tokens[i]
		switch {
		case end == i:
			out.WriteString(t.gap + t.text)
			end++
		case isAddressee:
			out.WriteString(strings.TrimRight(t.gap, ", "))
		default:
			out.WriteString(t.gap + pii.Redacted)
		}
		i = end
	}
	if plain := out.String() + w.tail; plain != redacted {
		return strings.TrimLeft(plain, " ,.!:_*-")
	}
	return text
}

// word returns the folded word at an index, or "" outside the label.
func (w wording) word(i int) string {
	if i < 0 || i >= len(w.tokens) {
		return ""
	}
	return w.tokens[i].folded
}

// gap returns what stands before the word at an index, or after the last one.
func (w wording) gap(i int) string {
	if i == len(w.tokens) {
		return w.tail
	}
	return w.tokens[i].gap
}

// nameAt returns the index after the name that begins at word i, or i if none does.
// It also reports whether that is the name by which the label addresses its visitor.
func (w wording) nameAt(i int) (end int, isAddressee bool) {
	t := w.tokens[i]
	before := ""
	if t.isJoined() {
		before = w.word(i - 1)
	}
	isKnown := w.typed.first[t.folded] || givenNames[t.folded] && !saints[before]
	if !isKnown && (!w.isSentence || t.isOrdinary()) {
		return i, false
	}
	end = w.endOfName(i, true)
	if w.isVocative(i, end) {
		return end, true
	}
	end = w.endOfName(i, false)
	switch {
	case isKnown:
		isSomebodyElse := beforeThirdParty[before] || w.word(end) == "s" // "do Pedro", "Pedro's"
		return end, w.isSentence && !isSomebodyElse
	case before != "" && t.isProperNoun() && w.isInSentenceCase && !w.followsPlace(i):
		return end, false
	default:
		return i, false
	}
}

// endOfName takes in the surnames after a given name. Many are ordinary words ("Cidade de nascimento"), so each must
// have been typed, or be capitalised. A visitor who is addressed by name may have written all of it in lower case.
func (w wording) endOfName(start int, inAnyCase bool) int {
	const maxWords = 8
	end := start + 1
	for i := end; i < min(len(w.tokens), start+maxWords) && w.tokens[i].isJoined(); i++ {
		t := w.tokens[i]
		switch {
		case particles[t.folded]:
			// A word such as "da" is part of the name only if a surname follows it.
		case w.typed.all[t.folded],
			givenNames[t.folded],
			t.isCapitalised() && t.isTopic(),
			inAnyCase && !t.isOrdinary():
			end = i + 1
		default:
			return end
		}
	}
	return end
}

// isVocative reports whether these words stand where a sentence addresses somebody:
// after a greeting, before the question, or set off from it by a comma.
func (w wording) isVocative(start, end int) bool {
	topics := 0
	for _, t := range w.tokens[start:end] {
		if t.isTopic() {
			topics++
		}
	}
	isWholeTopic := start == 0 && topics == w.topics // "Renda mensal, qual a sua?"
	if !w.isSentence || isWholeTopic {
		return false
	}
	opening, closing := strings.TrimSpace(w.gap(start)), strings.TrimSpace(w.gap(end))
	isBeforeQuestion := addressing[w.word(end)] || predicates[w.word(end)]
	switch {
	case start == 0:
		return isBeforeQuestion || strings.ContainsAny(closing, ",!")
	case w.followsGreeting(start) && (opening == "" || opening == ","):
		return isBeforeQuestion || closing != "" || end == len(w.tokens)
	case opening == ",":
		return !w.isInList(start) && (end == len(w.tokens) || strings.ContainsAny(closing, ",.!?:"))
	case strings.HasSuffix(opening, ","): // "Qual a escola (atual), Ana?"
		return end == len(w.tokens)
	default:
		startsClause := strings.ContainsAny(opening, ".!?") || opening == ":" && isBeforeQuestion
		return startsClause && strings.HasPrefix(closing, ",")
	}
}

func (w wording) followsGreeting(i int) bool {
	return greetings[w.word(i-1)] || timesOfDay[w.word(i-2)+w.word(i-1)]
}

// isInList reports whether a word follows a colon or an open bracket, as in "Qual turno: manhã, tarde, noite?".
func (w wording) isInList(i int) bool {
	const reach = 20
	earlier := w.tokens[max(0, i-reach):i]
	return slices.ContainsFunc(earlier, func(t token) bool { return strings.ContainsAny(t.gap, ":(") })
}

// followsPlace reports whether a proper noun is that of a place, a subject or an
// institution: "em Curitiba", "na Vila Nova", "a Faculdade Horizonte".
func (w wording) followsPlace(i int) bool {
	const reach = 4
	for j := i - 1; j >= max(0, i-reach); j-- {
		t := w.tokens[j]
		if beforePlace[t.folded] || saints[t.folded] || t.isCapitalised() && pii.ReadLabel(t.folded).Thing {
			return true
		}
		if !t.isCapitalised() || !t.isJoined() {
			return false
		}
	}
	return false
}
