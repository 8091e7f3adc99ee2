package identifier

import (
	"strings"
	"unicode/utf8"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// The lists are folded, and all but addresses are without separators.
var (
	// nonAnswers stand for nothing in a field of any kind, or before an "@".
	nonAnswers = words.NewSet(`null undefined none nenhum nenhuma naotem naotenho naotenhoemail naotememail naopossui
		naopossuo naosei naoquero naoinformado naoinformada naoinformar naoseaplica sememail semnome semtelefone
		semnumero semcpf noemail nomail noreply naoresponda unknown desconhecido anonimo anonymous teste test
		testeteste testtest asdf asdfg asdfasdf qwerty xxx xxxx xxxxx fulano fulanodetal seunome seuemail youremail`)
	// briefNonAnswers could be somebody's initials before an "@".
	briefNonAnswers = words.NewSet(`na nd nao no nil nada nome name`)

	placeholderEmails = words.NewSet(`email@email.com email@email.com.br email@gmail.com email@exemplo.com
		email@dominio.com exemplo@exemplo.com example@example.com nao@nao.com nao@tem.com nao@tenho.com sem@email.com
		no@email.com nada@nada.com a@b.com abc@abc.com asd@asd.com 123@123.com`)
	placeholderNumbers = words.NewSet(`123456 1234567 12345678 123456789 1234567890 0123456789 12345678900 12345678901
		12345678909 12345678910 01234567890 98765432100 078051120 219099999`)
	placeholderDates = words.NewSet(`1900-01-01 0001-01-01`)
)

// isPlaceholder judges a value that is normalised, or as typed if it is invalid.
func isPlaceholder(kind pii.Kind, value string) bool {
	if kind == pii.WhatsAppID || kind == pii.WhatsAppUsername {
		return false // Nobody types these.
	}
	text := words.Squeeze(value)
	if text == "" || nonAnswers[text] || briefNonAnswers[text] {
		return true
	}
	switch kind {
	case pii.Name:
		// One letter is an initial, and a doubled character is a name in Chinese.
		return words.Repeats(text) && utf8.RuneCountInString(text) > 2
	case pii.Email:
		return words.Repeats(text) || isPlaceholderEmail(words.Fold(value))
	case pii.Phone:
		return words.Repeats(text) || isPlaceholderPhone(words.Digits(value))
	case pii.BirthDate:
		return words.Repeats(text) || placeholderDates[value]
	default:
		return words.Repeats(text) || words.Repeats(words.Digits(text)) || placeholderNumbers[text]
	}
}

func isPlaceholderEmail(address string) bool {
	mailbox, domain, _ := strings.Cut(address, "@")
	host, _, _ := strings.Cut(domain, ".")
	return placeholderEmails[address] || nonAnswers[words.Squeeze(mailbox)] || words.Repeats(mailbox+host)
}

// isPlaceholderPhone looks at the last eight digits, which leaves out the area
// code and a mobile's leading 9.
func isPlaceholderPhone(digits string) bool {
	line := digits[max(0, len(digits)-8):]
	return words.Repeats(line) || line == "12345678" || strings.HasSuffix(digits, "123456789") ||
		placeholderNumbers[digits]
}
