package words

// OneEditApart reports whether two words are equal but for, at most, a letter added, dropped or changed, or two
// neighbours swapped.
func OneEditApart(x, y string) bool { return WithinEdits(x, y, 1) }

// WithinEdits is [OneEditApart] for up to so many edits. Its work grows fourfold with each, so it is for one or two.
func WithinEdits(x, y string, edits int) bool { return withinEdits([]rune(x), []rune(y), edits) }

func withinEdits(a, b []rune, edits int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= edits
	}
	if edits == 0 {
		return false
	}
	edits--
	isSwap := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b[1:], edits) ||
		withinEdits(a[1:], b, edits) ||
		withinEdits(a, b[1:], edits) ||
		(isSwap && withinEdits(a[2:], b[2:], edits))
}
