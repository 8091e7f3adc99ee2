package identifier

import (
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

var (
	// commonDomains are long enough that a domain one keystroke away is seldom a real one.
	commonDomains = strings.Fields(`gmail.com hotmail.com hotmail.com.br outlook.com outlook.com.br yahoo.com
		yahoo.com.br icloud.com`)
	// lookalikeDomains are real, and one keystroke from a common one.
	lookalikeDomains = words.NewSet(`mail.com email.com ymail.com cloud.com yahoo.com.ar hotmail.com.ar outlook.com.ar
		yahoo.com.tr hotmail.com.tr outlook.com.tr outlook.com.gr`)

	punctuationRun = regexp.MustCompile(`[.,; ]+`)
	// mistypedCom matches no top-level domain that exists.
	mistypedCom = regexp.MustCompile(`\.(?:con|cmo|ocm|vom|xom|cpm|cim|comm|coom|c0m)(\.br)?$`)
)

// LikelyMeant returns the address that was probably meant, if the domain of this one looks like a typo, and
// otherwise "". It is a hint for an operator. Matching and delivery never use it, since it may be a stranger's.
func LikelyMeant(email pii.Text) pii.Text {
	mailbox, typed, _ := strings.Cut(strings.ToLower(email.Expose()), "@")
	domain := likelyDomain(typed)
	if domain == typed || !isEmail(mailbox+"@"+domain) {
		return ""
	}
	return pii.Text(mailbox + "@" + domain)
}

func likelyDomain(typed string) string {
	domain := strings.Trim(punctuationRun.ReplaceAllString(typed, "."), ".")
	domain = mistypedCom.ReplaceAllString(domain, ".com$1")
	if name, ok := strings.CutSuffix(domain, ".combr"); ok {
		domain = name + ".com.br"
	}
	if domain == "gmail.com.br" {
		return "gmail.com"
	}
	if slices.Contains(commonDomains, domain) || lookalikeDomains[domain] {
		return domain
	}
	for _, common := range commonDomains {
		if words.OneEditApart(domain, common) || domain+".com" == common {
			return common
		}
	}
	return domain
}
