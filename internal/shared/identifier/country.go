package identifier

import (
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// passportCountry returns the country that the fields name, or "" if they name
// none or several.
func passportCountry(fields []pii.Field) string {
	found := ""
	for _, field := range fields {
		if field.Kind != pii.PassportCountry {
			continue
		}
		code := countries()[words.Squeeze(field.Value.Expose())]
		if found != "" && code != found {
			return ""
		}
		found = code
	}
	return found
}

// countries gives the alpha-2 code for each country's ISO codes and its names
// in Portuguese, English and Spanish.
var countries = sync.OnceValue(func() map[string]string {
	codes := map[string]string{"eua": "US", "uk": "GB", "brasileiro": "BR", "brasileira": "BR"}
	namers := []display.Namer{display.Portuguese.Regions(), display.English.Regions(), display.Spanish.Regions()}
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			code := string([]rune{first, second})
			region, err := language.ParseRegion(code)
			if err != nil {
				continue
			}
			isCurrentCountry := region.IsCountry() && region.Canonicalize() == region && region.ISO3() != "ZZZ"
			if !isCurrentCountry {
				continue
			}
			codes[words.Squeeze(code)] = code
			codes[words.Squeeze(region.ISO3())] = code
			for _, namer := range namers {
				codes[words.Squeeze(namer.Name(region))] = code
			}
		}
	}
	delete(codes, "")
	return codes
})
