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

// ToolLink is the address at which an outside tool, such as a session recorder, shows what it has about a visitor.
// The address has a placeholder for the visitor's pseudonym.
type ToolLink struct{ Tool, URL string }

// setTools leaves a nil list as it is. Removing a tool removes its link.
func (p *Property) setTools(names []string, links []ToolLink) (err error) {
	if names != nil {
		p.Tools, err = parseTools(names)
		if err != nil {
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
		tool := toolKey(name)
		if tool == "" || slices.Contains(tools, tool) {
			continue
		}
		if len(tools) == maxTools {
			return nil, fault.LimitExceeded.Errorf("a property has at most %d tools", maxTools)
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

func parseToolLinks(links []ToolLink, tools []string) (map[string]string, error) {
	byTool := map[string]string{}
	for _, link := range links {
		tool := toolKey(link.Tool)
		address := strings.TrimSpace(link.URL)
		switch {
		case address == "":
			continue
		case !slices.Contains(tools, tool):
			return nil, fault.BadInput.Errorf("%q has a link, but is not one of the property's tools", link.Tool)
		case len(address) > maxLinkLength:
			return nil, fault.LimitExceeded.Errorf("a tool's link has at most %d characters", maxLinkLength)
		case !isToolAddress(address):
			return nil, fault.BadInput.Because("bad_tool_link",
				"the link of %q must be an https address with "+placeholder+" in it, and no password", tool)
		}
		byTool[tool] = address
	}
	return byTool, nil
}

func isToolAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	return parsed.Scheme == "https" && parsed.Host != "" && parsed.User == nil && strings.Contains(address, placeholder)
}
