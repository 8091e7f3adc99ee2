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
		field, isChanged := fields[i], false
		for _, text := range []*string{&field.Name, &field.Label, &field.Placeholder, &field.Group} {
			plain := withoutNames(*text, typed)
			isChanged = isChanged || plain != *text
			*text = plain
		}
		if !isChanged {
			continue
		}
		switch plain := newEntry(field); {
		case plain.name == e.name:
		case e.refusal == "":
			e.name = plain.name // Its value may still be refused.
		default:
			plain.place(rules)
			f[i] = plain
		}
	}
}

// nameWords are the folded words of some names: those that begin one, and all of them.
type nameWords struct{ first, all map[string]bool }

func (f form) typedNames() nameWords {
	names := nameWords{first: map[string]bool{}, all: map[string]bool{}}
	for _, e := range f {
		asksName := slices.ContainsFunc(nameKinds, func(kind pii.Kind) bool {
			return e.kind == kind || slices.Contains(e.label.Kinds, kind) && !e.label.Thing
		})
		if !asksName || e.isChoice() || !e.hasOneValue() || !e.looksLikeName() {
			continue
		}
		for place, word := range letterRun.FindAllString(words.Fold(e.values[0]), -1) {
			names.all[word] = true
			if place == 0 && e.startsName() && len(word) > 1 {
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
		w.tokens, done = append(w.tokens, t), at[1]
		w.isSentence = w.isSentence || addressing[t.folded] || greetings[t.folded]
		if t.isTopic() {
			w.topics++
			w.isInSentenceCase = w.isInSentenceCase || !t.isCapitalised()
		}
	}
	w.tail = text[done:]
	return w
}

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
		switch t := w.tokens[i]; {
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

// word returns the folded word at a place, or "" outside the label.
func (w wording) word(i int) string {
	if i < 0 || i >= len(w.tokens) {
		return ""
	}
	return w.tokens[i].folded
}

// gap returns what stands before the word at a place, or after the last one.
func (w wording) gap(i int) string {
	if i == len(w.tokens) {
		return w.tail
	}
	return w.tokens[i].gap
}

// nameAt returns the place after the name that begins at a word, or the word's own place if none does.
func (w wording) nameAt(i int) (end int, isAddressee bool) {
	t, before := w.tokens[i], ""
	if t.isJoined() {
		before = w.word(i - 1)
	}
	isKnown := w.typed.first[t.folded] || givenNames[t.folded] && !saints[before]
	if !isKnown && (!w.isSentence || t.isOrdinary()) {
		return i, false
	}
	if end = w.endOfName(i, true); w.isVocative(i, end) {
		return end, true
	}
	end = w.endOfName(i, false)
	switch {
	case isKnown:
		return end, w.isSentence && !beforeThirdParty[before] && w.word(end) != "s"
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
	if !w.isSentence || start == 0 && topics == w.topics { // "Renda mensal, qual a sua?"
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
	return slices.ContainsFunc(
		w.tokens[max(0, i-reach):i],
		func(t token) bool { return strings.ContainsAny(t.gap, ":(") },
	)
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
