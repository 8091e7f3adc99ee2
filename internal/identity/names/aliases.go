package names

import (
	"slices"

	"cortex/internal/shared/pii"
)

// Alias is a civil name and a social name that are one person's although they conflict.
type Alias struct{ civil, social []string }

// Aliases pairs a person's social names with their other names. A social name that is only a shorter form of another
// makes no alias: Maria Silva does not make Maria Clara Silva her sister Maria Eduarda.
func Aliases(all, social []pii.Text) []Alias {
	if len(social) == 0 {
		return nil
	}
	isSocial := func(name pii.Text) bool { return slices.Contains(social, name) }
	civil := parseAll(slices.DeleteFunc(slices.Clone(all), isSocial))

	var aliases []Alias
	for _, socialName := range parseAll(social) {
		for _, civilName := range civil {
			if len(aliases) == maxNames {
				return aliases
			}
			if compare(civilName, socialName) == Conflict {
				aliases = append(aliases, Alias{civil: civilName, social: socialName})
			}
		}
	}
	return aliases
}

// reconciled reports whether the aliases show two conflicting names to be one person's: they are the two names of an
// alias, or two social names of one civil name. One social name never reconciles two civil names, since a parent may
// type the same thing into that field for every child.
func reconciled(aliases []Alias, a, b []string) bool {
	for _, alias := range aliases {
		if (alias.fitsCivil(a) && alias.fitsSocial(b)) || (alias.fitsCivil(b) && alias.fitsSocial(a)) {
			return true
		}
		if !alias.fitsSocial(a) {
			continue
		}
		for _, other := range aliases {
			if other.fitsSocial(b) && compare(alias.civil, other.civil) == Agree {
				return true
			}
		}
	}
	return false
}

func (a Alias) fitsCivil(name []string) bool { return fits(name, a.civil) }

// fitsSocial also takes a social name of one word followed by surnames of the civil name: Roberto Alves, whose
// social name is Roberta, is Roberta Alves too.
func (a Alias) fitsSocial(name []string) bool {
	if fits(name, a.social) {
		return true
	}
	if len(a.social) != 1 || len(name) < 2 || len(a.civil) < 2 || name[0] != a.social[0] {
		return false
	}
	isNew := func(word string) bool { return !slices.Contains(a.civil[1:], word) }
	return !isInitial(name[0]) && !slices.ContainsFunc(name[1:], isNew)
}

// fits reports whether a name is a form of the known one. Part of a name vouches only for itself, or else a form with
// "Ana" and any social name would be every Ana's.
func fits(name, known []string) bool {
	return slices.Equal(name, known) || (isFull(known) && compare(name, known) != Conflict)
}
