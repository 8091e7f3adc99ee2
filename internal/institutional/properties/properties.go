// Package properties registers the sites and landing pages that send leads, and
// issues the keys by which the edge knows each one. Begin with [Create].
package properties

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/catalog"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
)

// Property is a site or landing page.
type Property struct {
	versioned.Record

	Name            string
	Origins         []string `bun:",array"`
	FieldMap        map[string]string
	Tools           []string `bun:",array"`
	ToolLinks       map[string]string
	BrowserPurchase facts.PurchasePolicy
}

// Fact implements [versioned.Entity].
func (p *Property) Fact() broker.Fact {
	return facts.PropertyConfig.At(p.Stamp(), facts.Property{
		Name:            p.Name,
		Origins:         p.Origins,
		FieldMap:        p.FieldMap,
		Tools:           p.Tools,
		ToolLinks:       p.ToolLinks,
		BrowserPurchase: p.BrowserPurchase,
	})
}

// Input is a property as an operator typed it. A zero field map, list or policy leaves that as it is.
type Input struct {
	Name            string
	Origins         []string
	FieldMap        []Mapping
	Tools           []string
	ToolLinks       []ToolLink
	BrowserPurchase facts.PurchasePolicy
}

// Create registers a property, with a first write key and form hook.
func Create(
	ctx context.Context,
	editor versioned.Editor,
	input Input,
) (*Property, map[facts.KeyKind]*IngestKey, error) {
	property := &Property{FieldMap: map[string]string{}, Tools: []string{}, ToolLinks: map[string]string{}}
	if err := property.applyInput(ctx, editor, input); err != nil {
		return nil, nil, err
	}
	if err := editor.Create(ctx, property); err != nil {
		return nil, nil, err
	}
	keys := map[facts.KeyKind]*IngestKey{}
	for _, kind := range []facts.KeyKind{facts.WriteKey, facts.FormHook} {
		key, err := IssueKey(ctx, editor, property.ID, kind)
		if err != nil {
			return nil, nil, err
		}
		keys[kind] = key
	}
	return property, keys, nil
}

// Update changes a property.
func Update(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int, input Input) (*Property, error) {
	property := &Property{}
	err := editor.Update(ctx, property, id, version, func() error { return property.applyInput(ctx, editor, input) })
	return property, err
}

// applyInput checks the input and copies it to the property, which it does not save.
func (p *Property) applyInput(ctx context.Context, editor versioned.Editor, input Input) (err error) {
	p.Name, err = versioned.Name("the property's name", input.Name)
	if err != nil {
		return err
	}
	p.Origins, err = parseOrigins(input.Origins)
	if err != nil {
		return err
	}
	p.BrowserPurchase = cmp.Or(input.BrowserPurchase, p.BrowserPurchase, facts.PurchaseAuto)
	if err := p.setTools(input.Tools, input.ToolLinks); err != nil {
		return err
	}
	if input.FieldMap == nil {
		return nil
	}
	businessKeys, err := catalog.Keys(ctx, editor.Tx, facts.BusinessKeys)
	if err != nil {
		return err
	}
	p.FieldMap, err = parseFieldMap(input.FieldMap, p.FieldMap, businessKeys)
	return err
}
