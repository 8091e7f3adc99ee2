package properties

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

const (
	maxTools      = 10
	maxLinkLength = 2000
	placeholder   = "{pseudonym}"
)

// ToolLink is where an outside tool shows what it has under a pseudonym.
type ToolLink struct{ Tool, URL string }

// setTools leaves what is nil as it is. A tool that goes takes its link with it.
func (p *Property) setTools(names []string, links []ToolLink) (err error) {
	if names != nil {
		if p.Tools, err = parseTools(names); err != nil {
			return err
		}
	}
	if links != nil {
		p.ToolLinks, err = parseToolLinks(links, p.Tools)
		return err
	}
	maps.DeleteFunc(p.ToolLinks, func(tool, _ string) bool { return !slices.Contains(p.Tools, tool) })
	return nil
}

func toolKey(name string) string { return words.Key(strings.ToLower(name)) }

func parseTools(names []string) ([]string, error) {
	tools := []string{}
	for _, name := range names {
		if tool := toolKey(name); tool != "" && !slices.Contains(tools, tool) {
			if tools = append(tools, tool); len(tools) > maxTools {
				return nil, fault.LimitExceeded.Errorf("a property has at most %d tools", maxTools)
			}
		}
	}
	return tools, nil
}

func parseToolLinks(links []ToolLink, tools []string) (map[string]string, error) {
	byTool := map[string]string{}
	for _, link := range links {
		tool, address := toolKey(link.Tool), strings.TrimSpace(link.URL)
		switch parsed, err := url.Parse(address); {
		case address == "":
		case !slices.Contains(tools, tool):
			return nil, fault.BadInput.Errorf("%q has a link, but is not one of the property's tools", link.Tool)
		case len(address) > maxLinkLength:
			return nil, fault.LimitExceeded.Errorf("a tool's link has at most %d characters", maxLinkLength)
		case err != nil || parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil || !strings.Contains(address, placeholder):
			return nil, fault.BadInput.Because(
				"bad_tool_link",
				"the link of %q must be an https address with "+placeholder+" in it, and no password",
				tool,
			)
		default:
			byTool[tool] = address
		}
	}
	return byTool, nil
}
