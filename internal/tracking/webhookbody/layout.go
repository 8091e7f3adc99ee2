package webhookbody

import (
	"regexp"
	"slices"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// layout says where a body has its answers. If it has them in containers, all around those is its envelope.
type layout struct {
	isEnveloped bool
	containers  map[*node]bool
	// wrappers are the containers' parents, up to the root.
	wrappers map[*node]bool
	// contacts are those in the containers.
	contacts map[string]bool
}

var (
	// answerWords end the name of something that holds answers: "data", "form_fields", "rawRequest".
	answerWords = words.NewSet(`data dados payload body form formulario submission submissions response responses entry
		fields campos answers respostas questions perguntas results values properties attributes hidden request json`)
	// personWords name a person's record, which may remember other forms than this one.
	personWords = words.NewSet(`lead contact contato person pessoa subscriber customer user usuario`)
	// contextNames are those of objects that describe the delivery, the page or the sender's account.
	contextNames = words.NewSet(`meta metadata context tracking headers page site survey owner account webhook
		urlparameters calculations variables`)
	// eventMarkers and formMarkers are members that only a sender adds.
	eventMarkers = words.NewSet(`event eventtype evento type object triggertype`)
	formMarkers  = words.NewSet(`formid entryid slug`)
	bareNames    = words.NewSet(`name nome title titulo`)
)

func namesAnswers(n *node) bool { return answerWords[n.lastWord()] }

func isPerson(n *node) bool { return personWords[n.name()] }

// isContext reports whether an object is the sender's own, wherever it stands.
func isContext(n *node) bool {
	if n.isLeaf() {
		return false
	}
	startsWithUnderscore := len(n.key) > 1 && n.key[0] == '_'
	describesForm := n.name() == "form" && !n.hasContact()
	return contextNames[n.name()] || definitionWords[n.lastWord()] || startsWithUnderscore || describesForm
}

func findLayout(root *node) layout {
	l := layout{containers: map[*node]bool{}, wrappers: map[*node]bool{}, contacts: map[string]bool{}}
	found := findContainers(root)
	if slices.ContainsFunc(found, (*node).hasContact) {
		l.isEnveloped = true
		l.addBest(found)
		return l
	}

	// Where the contact lies outside them, the containers are only groups in a plain form.
	isNotice := root.member(eventMarkers) != nil
	l.isEnveloped = !hasContactOutsideContext(root) && (len(found) > 0 || isNotice)
	if l.isEnveloped {
		for _, container := range found {
			l.add(container)
		}
	}
	return l
}

// addBest adds the best copy of each contact's answers, and then the containers without a contact that stand beside
// those.
func (l layout) addBest(found []*node) {
	ranks := map[*node]int{}
	for _, container := range found {
		ranks[container] = rank(container)
	}
	slices.SortStableFunc(found, func(a, b *node) int { return ranks[a] - ranks[b] })
	hasOnlyRemembered := ranks[found[0]] == remembered

	for _, container := range found {
		isStale := ranks[container] == remembered && !hasOnlyRemembered
		if container.hasContact() && !isStale && !l.repeats(container) {
			l.add(container)
		}
	}
	for _, container := range found {
		if !container.hasContact() && l.isBesideAnswers(container) {
			l.add(container)
		}
	}
}

// Senders often give the same answers twice. These rank the copies, from the best.
const (
	labelled   = iota // It has entries, with the questions as the visitor read them.
	keyed             // It has values under the fields' keys.
	remembered        // It is in a person's record, and may hold the answers to older forms.
	withoutContact
)

func rank(container *node) int {
	switch {
	case !container.hasContact():
		return withoutContact
	case container.isUnder(isPerson):
		return remembered
	case entriesOf(container) != nil:
		return labelled
	default:
		return keyed
	}
}

func (l layout) add(container *node) {
	l.containers[container] = true
	for parent := container.parent; parent != nil; parent = parent.parent {
		l.wrappers[parent] = true
	}
	for _, contact := range container.contacts {
		l.contacts[contact] = true
	}
}

// isBesideAnswers reports whether a container stands beside the others, or is a list in another section of the form.
func (l layout) isBesideAnswers(container *node) bool {
	return l.wrappers[container.parent] || (container.isList() && l.wrappers[container.parent.parent])
}

// repeats reports whether a node has a contact that the containers have too.
func (l layout) repeats(n *node) bool {
	return slices.ContainsFunc(n.contacts, func(contact string) bool { return l.contacts[contact] })
}

func hasContactOutsideContext(root *node) bool {
	return slices.ContainsFunc(root.members, func(m *node) bool { return m.hasContact() && !isContext(m) })
}

// findContainers returns the innermost members that hold answers.
func findContainers(n *node) (found []*node) {
	if n.isLeaf() || isContext(n) {
		return nil
	}
	if entriesOf(n) != nil {
		return []*node{n}
	}
	// What the members have in common is worked out once, since there may be thousands of them.
	isEvent := n.member(eventMarkers) != nil || n.member(bareNames) != nil
	hasOwnContact := n.hasOwnContact()
	looksLikeContainer := func(m *node) bool {
		if m.isLeaf() || m.isList() || isContext(m) {
			return false
		}
		isEmbeddedForm := m.isEmbedded && m.hasContact() && !hasOwnContact
		return namesAnswers(m) || isEmbeddedForm || (isEvent && isPerson(m) && hasName(m))
	}

	for _, m := range n.members {
		inner := findContainers(m)
		// The inner ones will do, unless they miss the member's contact.
		innerSuffice := slices.ContainsFunc(inner, (*node).hasContact) || (len(inner) > 0 && !m.hasContact())
		if !innerSuffice && looksLikeContainer(m) {
			found = append(found, m)
		} else {
			found = append(found, inner...)
		}
	}
	return found
}

func hasName(n *node) bool {
	return slices.ContainsFunc(n.members, func(m *node) bool {
		return isPersonalLabel(m.key) && slices.Contains(pii.ReadLabel(m.key).Kinds, pii.Name)
	})
}

// numbered matches the keys that builders make for their fields: "2", "1.3", "Field4", "q5_celular".
var numbered = regexp.MustCompile(`(?i)^(?:(?:field|input)_?)?\d+(?:[._]\d+)?$|^q\d+_`)

// numbersItsAnswers reports whether an object has its answers under numbered keys, among members of the sender's own.
func numbersItsAnswers(n *node) bool {
	return n.member(formMarkers) != nil &&
		slices.ContainsFunc(n.members, func(m *node) bool { return m.hasContact() && numbered.MatchString(m.key) })
}

// batchWords end the name of a list of submissions.
var batchWords = words.NewSet(`data leads submissions responses entries entry items results records events submit`)

// findBatch returns a list of several submissions inside a body, or nil. No contact may lie outside it.
func findBatch(n *node) *node {
	for _, m := range n.members {
		holdsEveryContact := m.hasContact() && len(m.contacts) >= len(n.contacts)
		if m.isLeaf() || !holdsEveryContact || entriesOf(m) != nil {
			continue
		}
		if m.isList() && len(m.members) > 1 && (batchWords[m.lastWord()] || listsOnlyPeople(m)) {
			return m
		}
		return findBatch(m)
	}
	return nil
}
