// Package robots tells programs from people's browsers by their user agent.
//
// It keeps no list of robots, which would be out of date within the month. A
// robot gives itself away by lacking a browser's shape, by saying what it does,
// or by saying where its owner can be reached. One that copies a browser's
// agent exactly passes for a person.
package robots

import (
	"slices"
	"strings"

	"cortex/internal/platform/words"
)

// maxBytes is how much of an agent is read. In-app browsers reach half of it.
const maxBytes = 1024

var (
	// engines are what every browser that can run the SDK names.
	engines = []string{"applewebkit/", "gecko/", "trident/", "presto/", "ucbrowser/", "opera mini/"}
	// apps go on to list the device and its carrier, whose names may be anything.
	apps = []string{"[fban/", "[fb_iab/", " instagram "}
	// robotStems are from what robots say they do, and from the tools that drive a browser.
	robotStems = byInitial(`crawl spider scrap fetch index archiv preview render screenshot capture
		scan check validat verif inspect audit monitor uptime synthetic probe security
		headless phantomjs puppeteer playwright selenium webdriver cypress jsdom lighthouse
		http www. google- -google -agent -user`)
	topLevelDomains = words.NewSet(`com org net io ai co me eu de fr uk ru br`)
)

// Is reports whether a user agent is a program's. An empty one is not, since
// privacy tools remove it.
func Is(userAgent string) bool {
	agent := strings.ToLower(strings.TrimSpace(userAgent[:min(len(userAgent), maxBytes)]))
	if agent == "" {
		return false
	}
	if !slices.ContainsFunc(engines, func(engine string) bool { return strings.Contains(agent, engine) }) {
		return true
	}
	agent = withoutDevice(agent)
	return hasRobotStem(agent) ||
		hasUnusualRemark(agent) ||
		saysBot(agent) ||
		namesDomain(agent) ||
		namesMailbox(agent)
}

// withoutDevice leaves out the names that makers choose, such as Cubot.
func withoutDevice(agent string) string {
	for _, app := range apps {
		agent, _, _ = strings.Cut(agent, app)
	}
	platform, rest, _ := strings.Cut(agent, "applewebkit/")
	if rest != "" && strings.HasPrefix(platform, "mozilla/5.0 (linux;") && strings.Contains(platform, "android") {
		return rest
	}
	return agent
}

// byInitial files stems under their first byte, so that one pass looks for them all.
func byInitial(stems string) (index [256][]string) {
	for stem := range strings.FieldsSeq(stems) {
		index[stem[0]] = append(index[stem[0]], stem)
	}
	return index
}

func hasRobotStem(agent string) bool {
	for i := range len(agent) - 1 {
		for _, stem := range robotStems[agent[i]] {
			if stem[1] == agent[i+1] && strings.HasPrefix(agent[i:], stem) {
				return true
			}
		}
	}
	return false
}

// hasUnusualRemark finds a remark where browsers make none. Only Internet Explorer
// called itself "compatible".
func hasUnusualRemark(agent string) bool {
	claimsCompatibility := strings.Contains(agent, "compatible") && !strings.Contains(agent, "msie ")
	return claimsCompatibility || strings.Contains(agent, "like gecko;")
}

// saysBot finds a word that ends in "bot".
func saysBot(agent string) bool {
	for {
		before, after, found := strings.Cut(agent, "bot")
		if !found {
			return false
		}
		endsWord := after == "" || !isLetter(rune(after[0]))
		isCubotPhone := strings.HasSuffix(before, "cu")
		if endsWord && !isCubotPhone {
			return true
		}
		agent = after
	}
}

// namesDomain finds a host name. An app's id runs the other way: com.example.co.
func namesDomain(agent string) bool {
	isSeparator := func(r rune) bool { return !isLetter(r) && !isDigit(r) && r != '.' && r != '-' }
	for token := range strings.FieldsFuncSeq(agent, isSeparator) {
		first, _, _ := strings.Cut(token, ".")
		dot := strings.LastIndexByte(token, '.')
		if dot > 0 && topLevelDomains[token[dot+1:]] && !topLevelDomains[first] && isLetter(rune(token[0])) {
			return true
		}
	}
	return false
}

// namesMailbox finds an e-mail address. Ecosia writes its version after an "@".
func namesMailbox(agent string) bool {
	_, host, _ := strings.Cut(agent, "@")
	return host != "" && isLetter(rune(host[0]))
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
