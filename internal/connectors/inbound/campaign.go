package inbound

import (
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
)

// tracked returns a checkout link's campaign and parameters. It takes only known names, since others may hold anything.
func tracked(tracking gjson.Result) (facts.Campaign, map[string]string) {
	found := params(
		tracking,
		"utm_source",
		"utm_medium",
		"utm_campaign",
		"utm_term",
		"utm_content",
		"utm_id",
		"src",
		"sck",
		"fbclid",
		"ttclid",
		"gclid",
	)
	return facts.Campaign{
		Source: found["utm_source"], Medium: found["utm_medium"], Name: found["utm_campaign"],
		Term: found["utm_term"], Content: found["utm_content"], ID: found["utm_id"],
	}, found
}

// params returns those of these members that have a value, or nil.
func params(object gjson.Result, names ...string) map[string]string {
	const unset = "Não Informado" // Ticto's null
	found := map[string]string{}
	for _, name := range names {
		if value := text(object.Get(name)); value != "" && !strings.EqualFold(value, unset) {
			found[name] = value
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}
