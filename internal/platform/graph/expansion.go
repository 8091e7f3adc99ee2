package graph

import (
	"github.com/vektah/gqlparser/v2/ast"

	"cortex/internal/platform/fault"
)

const (
	// Validation compares each pair of fields that have the same place in the answer, and keeps an error for each pair
	// that conflicts. maxPairs allows one field to be selected 300 times over.
	maxPairs     = 45_000
	bytesPerPair = 1 << 10
	// Planning takes more than linear time and memory in the number of selections.
	bytesPerSelectionSquared = 48
)

// Expansion bounds a document as it would be with its fragments written out.
type Expansion struct{ MaxDepth, MaxSelections, MaxAliases int }

// Check returns the memory to reserve for validating and planning the document, or refuses it.
// It takes at most MaxSelections steps, however the fragments multiply.
func (limits Expansion) Check(document *ast.QueryDocument) (memory int64, err error) {
	e := expansion{Expansion: limits, fragments: document.Fragments, open: map[*ast.FragmentDefinition]bool{}}
	for _, definition := range document.Operations {
		if err := e.walk(definition.SelectionSet, &place{}); err != nil {
			return 0, err
		}
	}
	// Validation refuses a fragment that nothing spreads, but only after working through it.
	for _, fragment := range document.Fragments {
		if _, reached := e.open[fragment]; !reached {
			if err := e.spread(fragment, &place{}); err != nil {
				return 0, err
			}
		}
	}
	return int64(e.pairs*bytesPerPair + e.selections*e.selections*bytesPerSelectionSquared), nil
}

type expansion struct {
	Expansion

	fragments ast.FragmentDefinitionList
	// Every fragment reached; true while the walk is inside it.
	open                       map[*ast.FragmentDefinition]bool
	selections, aliases, pairs int
}

// place is a member of the answer, which several fields of the document may select.
type place struct {
	depth, selected int
	members         map[string]*place
}

func (p *place) member(alias string) *place {
	if p.members == nil {
		p.members = map[string]*place{}
	}
	if p.members[alias] == nil {
		p.members[alias] = &place{depth: p.depth + 1}
	}
	return p.members[alias]
}

func (e *expansion) walk(set ast.SelectionSet, parent *place) error {
	for _, selection := range set {
		if parent.depth >= e.MaxDepth {
			return fault.LimitExceeded.Errorf("the query is over the depth limit of %d fields", e.MaxDepth)
		}
		e.selections++
		if e.selections > e.MaxSelections {
			return fault.LimitExceeded.Errorf(
				"the query is over the limit of %d selections, with its fragments expanded",
				e.MaxSelections,
			)
		}
		var err error
		switch selection := selection.(type) {
		case *ast.Field:
			err = e.field(selection, parent.member(selection.Alias))
		case *ast.InlineFragment:
			err = e.walk(selection.SelectionSet, parent)
		case *ast.FragmentSpread:
			err = e.spread(e.fragments.ForName(selection.Name), parent)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *expansion) field(field *ast.Field, at *place) error {
	if field.Alias != field.Name {
		e.aliases++
	}
	e.pairs += at.selected
	at.selected++
	switch {
	case e.aliases > e.MaxAliases:
		return fault.LimitExceeded.Errorf("the query is over the limit of %d aliases", e.MaxAliases)
	case e.pairs > maxPairs:
		return fault.LimitExceeded.Errorf(
			"the query is over the limit of repeats: it selects %s too many times",
			field.Name,
		)
	}
	return e.walk(field.SelectionSet, at)
}

func (e *expansion) spread(fragment *ast.FragmentDefinition, parent *place) error {
	if fragment == nil || e.open[fragment] {
		return nil // unknown, or a cycle: validation says which
	}
	e.open[fragment] = true
	defer func() { e.open[fragment] = false }()
	return e.walk(fragment.SelectionSet, parent)
}
