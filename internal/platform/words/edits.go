package words

import "slices"

// OneEditApart reports whether two words are equal but for, at most, a letter added, dropped or changed, or two
// neighbours swapped.
func OneEditApart(x, y string) bool {
	a, b := []rune(x), []rune(y)
	if len(a) > len(b) {
		a, b = b, a
	}
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) != len(b) {
		return slices.Equal(a, b[1:])
	}
	if len(a) < 2 {
		return true
	}
	return slices.Equal(a[1:], b[1:]) || a[0] == b[1] && a[1] == b[0] && slices.Equal(a[2:], b[2:])
}
