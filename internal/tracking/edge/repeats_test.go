package edge

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
)

// entry returns a digest's entry whose hash is one byte, repeated.
func entry(kind pii.Kind, hash byte) digest {
	return append(digest{kindByte(kind)}, bytes.Repeat([]byte{hash}, digestHashBytes)...)
}

func TestComparingTwoReportsOfAForm(t *testing.T) {
	t.Parallel()
	email, otherEmail := entry(pii.Email, 1), entry(pii.Email, 2)
	phone := entry(pii.Phone, 3)
	guardian, otherGuardian := entry(pii.GuardianEmail, 4), entry(pii.GuardianEmail, 5)
	adds := comparison{addsValues: true}
	anotherPerson := comparison{addsValues: true, isAnotherPerson: true}

	for _, test := range []struct {
		name           string
		earlier, later digest
		want           comparison
	}{
		{"the same values", email, email, comparison{}},
		{"fewer values", slices.Concat(email, phone), phone, comparison{}},
		{"a kind that the first lacked", email, slices.Concat(email, phone), adds},
		{"a first report with no digest", nil, email, adds},
		{"a second e-mail beside the first", email, slices.Concat(email, otherEmail), adds},
		{"another value that identifies nobody", guardian, otherGuardian, adds},
		{"another e-mail", email, otherEmail, anotherPerson},
		{"another e-mail and one phone", slices.Concat(email, phone), slices.Concat(otherEmail, phone), anotherPerson},
	} {
		require.Equal(t, test.want, test.later.compare(test.earlier), test.name)
	}
}

func TestWhatBecomesOfAReportWhoseIDIsTaken(t *testing.T) {
	t.Parallel()
	adds := comparison{addsValues: true}
	anotherPerson := comparison{addsValues: true, isAnotherPerson: true}

	for _, test := range []struct {
		name        string
		compared    comparison
		isErased    bool
		completions int
		want        repeatAction
	}{
		{name: "a retry", want: storeNothing},
		{name: "a retry of the last completion", completions: maxCompletions, want: storeNothing},
		{name: "more values", compared: adds, want: completeSubmission},
		{name: "more values, too often", compared: adds, completions: maxCompletions, want: storeSeparately},
		{name: "more values of an erased person", compared: adds, isErased: true, want: storeNothing},
		{name: "another person", compared: anotherPerson, want: storeSeparately},
		{name: "another person after an erasure", compared: anotherPerson, isErased: true, want: storeSeparately},
	} {
		require.Equal(t, test.want, actionForRepeat(test.compared, test.isErased, test.completions), test.name)
	}
}
