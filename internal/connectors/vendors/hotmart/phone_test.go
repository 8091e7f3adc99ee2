package hotmart

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPhoneIsWholeWhetherOrNotItsCodeCameApart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, phone, code, country, want string }{
		{"a mobile with its area code apart", "988880000", "41", "BR", "41988880000"},
		{"a landline with its area code apart", "3333-0000", "041", "BR", "4133330000"},
		{"the area code 55", "988880000", "55", "BR", "55988880000"},
		{"an area code that is repeated", "41988880000", "41", "BR", "41988880000"},
		{"Brazil's own code apart", "41988880000", "55", "BR", "41988880000"},
		{"a code that is neither", "988880000", "999999999", "BR", "988880000"},
		{"no phone", "", "41", "BR", ""},
		{"a foreigner's code apart", "912345678", "351", "PT", "+351912345678"},
		{"a foreigner's code repeated", "351912345678", "351", "PT", "+351912345678"},
		{"a foreigner's with no code", "351912345678", "", "PT", "+351912345678"},
		{"a number that only begins like its code", "3912345678", "39", "IT", "+393912345678"},
		{"a code of another country", "351912345678", "41", "PT", "+351912345678"},
		{"a plus sign", "+351912345678", "351", "PT", "+351912345678"},
	} {
		assert.Equal(t, c.want, joinPhone(c.phone, c.code, c.country), c.name)
	}
}
