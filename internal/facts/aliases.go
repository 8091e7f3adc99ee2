package facts

// AliasConfig is a kind of configuration.
const AliasConfig Config[Alias] = "alias"

// AliasKind is what an alias names.
type AliasKind string

// The kinds of alias.
const (
	SourceAlias   AliasKind = "source"
	CampaignAlias AliasKind = "campaign"
)

// Alias joins several spellings of a source or a campaign under one name. Letter case apart, a text is in only one
// alias of its kind, as the name or as a spelling.
type Alias struct {
	Of      AliasKind `json:"of"`
	Name    string    `json:"name"`
	Aliases []string  `json:"aliases"`
}
