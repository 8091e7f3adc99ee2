package webhookbody

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// node is a member of a body. JSON's nesting, a form's brackets and JSON inside a field all give the same tree.
type node struct {
	key     string
	values  []string
	members []*node
	parent  *node

	// words are those of the key.
	words []string
	// isEmbedded says that it was sent as a text that holds JSON.
	isEmbedded bool
	// isListedContact says that it was taken out of a list of people's records.
	isListedContact bool
	// contacts are the e-mails, phones and CPFs in it and under it, spelled so that they can be compared.
	contacts []string

	byKey map[string]*node
}

// maxKeyLength bounds a name, because every value under a member repeats it.
const maxKeyLength = 400

func treeOfForm(form pairs) *node {
	root := &node{}
	for _, sent := range form {
		leaf := root.at(sent.name)
		leaf.values = append(leaf.values, sent.value)
	}
	return root.finished()
}

func treeOfJSON(document gjson.Result) *node {
	root := &node{}
	root.fill(document)
	return root.finished()
}

var bracketed = regexp.MustCompile(`^[^\[\]]+(?:\[[^\[\]]*\])+$`)

// at returns the member that a name such as "a[b][c]" leads to, and makes it if need be.
func (n *node) at(name string) *node {
	steps := []string{name}
	if strings.HasSuffix(name, "]") && strings.Count(name, "[") < MaxDepth && bracketed.MatchString(name) {
		steps = strings.Split(strings.ReplaceAll(name, "]", ""), "[")
	}
	for _, key := range steps {
		n = n.child(words.Truncate(key, maxKeyLength))
	}
	return n
}

// child returns the member that has a key, and makes it if need be.
func (n *node) child(key string) *node {
	if existing := n.byKey[key]; existing != nil {
		return existing
	}
	if n.byKey == nil {
		n.byKey = map[string]*node{}
	}
	added := &node{key: key, words: words.SplitLabel(key), parent: n}
	n.byKey[key] = added
	n.members = append(n.members, added)
	return added
}

// fill adds a JSON value to the node. A list's plain items become its values, and its other items numbered members.
func (n *node) fill(value gjson.Result) {
	switch {
	case value.IsObject():
		for key, member := range value.ForEach {
			n.at(text(key)).fill(member)
		}
	case value.IsArray():
		for _, item := range value.ForEach {
			if item.Type == gjson.JSON {
				n.at(strconv.Itoa(len(n.members))).fill(item)
			} else {
				n.fill(item)
			}
		}
	case value.Type != gjson.Null:
		n.values = append(n.values, text(value))
	}
}

func (n *node) finished() *node {
	room := MaxValues
	n.finish(0, &room)
	return n
}

// finish opens embedded JSON while there is room for its values, gathers lists of values, and notes the contacts.
func (n *node) finish(depth int, room *int) {
	if depth < MaxDepth {
		n.openEmbedded(room)
	}
	if n.isListOfValues() {
		for _, member := range n.members {
			n.values = append(n.values, member.values...)
		}
		n.members = nil
		n.byKey = nil
	}

	for _, value := range n.values {
		if contact := n.contactIn(value); contact != "" {
			n.contacts = append(n.contacts, contact)
		}
	}
	for _, member := range n.members {
		member.finish(depth+1, room)
		n.contacts = append(n.contacts, member.contacts...)
	}
}

// isListOfValues reports whether the members are one field's values, sent as curso[] or as curso[0], curso[1].
func (n *node) isListOfValues() bool {
	if blank := n.byKey[""]; blank != nil && len(n.members) == 1 {
		return blank.isLeaf()
	}
	lacksSingleValue := func(m *node) bool { return len(m.values) != 1 }
	return n.isList() && !slices.ContainsFunc(n.members, lacksSingleValue) && !isWrapperName(n.key)
}

// openEmbedded replaces a text that holds JSON with that JSON's members, and takes their number from room.
func (n *node) openEmbedded(room *int) {
	value := n.text()
	looksLikeJSON := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")
	if len(n.values) != 1 || !n.isLeaf() || !looksLikeJSON {
		return
	}
	size := 1 + strings.Count(value, ",") + strings.Count(value, "{") + strings.Count(value, "[")
	if size > *room {
		return
	}
	document, err := decodeJSON(value)
	if err != nil {
		return // It is an answer that only begins like JSON.
	}
	*room -= size
	n.values = nil
	n.isEmbedded = true
	n.fill(document)
}

// numberKeys end the names of ids and times, whose digits can look like a phone.
var numberKeys = words.NewSet(`id ids at time timestamp date created updated key token`)

// contactIn returns a value spelled for comparison if it is a contact, and otherwise "".
func (n *node) contactIn(value string) string {
	const localDigits = 8 // One copy of a phone may lack its country and area codes.
	kind := pii.KindOf(value)
	switch {
	case kind == pii.Email:
		return strings.ToLower(strings.TrimSpace(value))
	case kind != "" && !numberKeys[n.lastWord()]:
		digits := words.Digits(value)
		return digits[max(0, len(digits)-localDigits):]
	default:
		return ""
	}
}

func (n *node) isLeaf() bool { return len(n.members) == 0 }

func (n *node) isList() bool { return !n.isLeaf() && n.members[0].key == "0" }

func (n *node) hasContact() bool { return len(n.contacts) > 0 }

// hasOwnContact reports whether one of its direct members is a contact.
func (n *node) hasOwnContact() bool {
	return slices.ContainsFunc(n.members, func(m *node) bool { return m.isLeaf() && m.hasContact() })
}

// name is the key without case, accents or separators.
func (n *node) name() string { return strings.Join(n.words, "") }

func (n *node) lastWord() string {
	if len(n.words) == 0 {
		return ""
	}
	return n.words[len(n.words)-1]
}

// member returns the first member that has one of these names, or nil.
func (n *node) member(names words.Set) *node {
	for _, m := range n.members {
		if names[m.name()] {
			return m
		}
	}
	return nil
}

// text is the first value. It is empty for a node that is nil.
func (n *node) text() string {
	if n == nil || len(n.values) == 0 {
		return ""
	}
	return strings.TrimSpace(n.values[0])
}

// isUnder reports whether the node or one of its parents passes a test.
func (n *node) isUnder(test func(*node) bool) bool {
	return n != nil && (test(n) || n.parent.isUnder(test))
}
