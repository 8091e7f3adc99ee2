package attribution

import (
	"cmp"
	"strings"

	"cortex/internal/platform/words"
)

// Path is an origin as it is shown: with its channel, and under the names that the aliases give.
type Path struct {
	Origin

	Channel Channel
}

// defaultSources gives the usual name of each source's other spellings, which are written without separators.
// Meta's {{site_source_name}} is fb, ig, msg or an.
var defaultSources = namesBySpelling(map[string]string{
	"meta": `meta metaads facebook facebookads facebookcom fb fbads face instagram instagramads instagramcom ig insta
		msg an`,
	"google":   `google googleads googlecom adwords gads`,
	"bing":     `bing bingads`,
	"tiktok":   `tiktok tiktokads`,
	"linkedin": `linkedin linkedinads`,
	"youtube":  `youtube yt`,
})

func namesBySpelling(spellings map[string]string) map[string]string {
	names := map[string]string{}
	for name, list := range spellings {
		for spelling := range strings.FieldsSeq(list) {
			names[spelling] = name
		}
	}
	return names
}

func defaultSource(source string) string {
	return cmp.Or(defaultSources[words.Squeeze(source)], Fold(source))
}

// Aliases join the spellings of a source or a campaign. The zero value has only the defaults.
type Aliases struct{ sources, campaigns map[string]string }

// NewAliases takes a tenant's own, each from an alias to its name, in any letter case. They go over the defaults, and
// a name always stands for itself.
func NewAliases(sources, campaigns map[string]string) Aliases {
	return Aliases{sources: foldAliases(sources), campaigns: foldAliases(campaigns)}
}

func foldAliases(names map[string]string) map[string]string {
	folded := map[string]string{}
	for alias, name := range names {
		folded[Fold(alias)] = name
	}
	for _, name := range names {
		folded[Fold(name)] = name
	}
	return folded
}

func (a Aliases) source(given string) string {
	return cmp.Or(a.OwnSourceName(given), defaultSource(given))
}

// OwnSourceName returns the name that the tenant's own aliases give a source, or "" if they give none.
func (a Aliases) OwnSourceName(given string) string {
	return cmp.Or(a.sources[Fold(given)], a.sources[defaultSource(given)])
}

func (a Aliases) campaign(given string) string { return cmp.Or(a.campaigns[Fold(given)], given) }

// Resolve returns an origin as it is shown.
func (a Aliases) Resolve(origin Origin) Path {
	path := Path{Origin: origin}
	path.Source = a.source(origin.Source)
	path.Medium = Fold(origin.Medium)
	path.Campaign = a.campaign(origin.Campaign)
	path.Channel = channelOf(origin, path.Source)
	return path
}
