package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/connectors"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) Connectors(ctx context.Context) ([]*model.Connector, error) {
	return list(ctx, q, "lower(name)", q.connectorPresenter())
}

func (query) ConnectorForms(context.Context) ([]*model.ConnectorForm, error) {
	return graph.Map(connectors.Forms, func(f connectors.Form) *model.ConnectorForm {
		return &model.ConnectorForm{
			Kind:             graph.Enum[model.ConnectorKind](f.Kind),
			Settings:         f.Settings,
			OptionalSettings: f.Optional,
			Secrets:          f.Secrets,
		}
	}), nil
}

func (e entity) FindManyConnectorByIDs(
	ctx context.Context,
	keys []*model.ConnectorByIDsInput,
) ([]*model.Connector, error) {
	if err := graph.Caller(ctx).Require("connectors.deliveries.read", "connectors.settings.manage"); err != nil {
		return nil, err
	}
	return entities(
		ctx,
		e,
		keys,
		func(key *model.ConnectorByIDsInput) uuid.UUID { return key.ID },
		e.connectorPresenter(),
	)
}

func (m mutation) CreateConnector(
	ctx context.Context,
	kind model.ConnectorKind,
	input model.ConnectorInput,
) (*model.Connector, error) {
	return m.editConnector(ctx, func(editor connectors.Editor) (*connectors.Connector, error) {
		return editor.Add(ctx, graph.FromEnum[facts.ConnectorKind](kind), connectorInput(input))
	})
}

func (m mutation) UpdateConnector(
	ctx context.Context,
	id uuid.UUID,
	version int,
	input model.ConnectorInput,
) (*model.Connector, error) {
	return m.editConnector(ctx, func(editor connectors.Editor) (*connectors.Connector, error) {
		return editor.Change(ctx, id, version, connectorInput(input))
	})
}

func (m mutation) DeleteConnector(ctx context.Context, id uuid.UUID, version int) (*model.Connector, error) {
	return m.editConnector(
		ctx,
		func(editor connectors.Editor) (*connectors.Connector, error) { return editor.Remove(ctx, id, version) },
	)
}

func (m mutation) editConnector(
	ctx context.Context,
	change func(connectors.Editor) (*connectors.Connector, error),
) (*model.Connector, error) {
	return edit(ctx, m, m.connectorPresenter(), func(editor versioned.Editor) (*connectors.Connector, error) {
		return change(connectors.Editor{Editor: editor, Sealer: m.Secrets})
	})
}

func connectorInput(given model.ConnectorInput) connectors.Input {
	byKey := func(pairs []*model.SettingInput) map[string]string {
		values := map[string]string{}
		for _, pair := range pairs {
			values[pair.Key] = pair.Value
		}
		return values
	}
	return connectors.Input{
		Name:     given.Name,
		Enabled:  given.Enabled,
		Settings: byKey(given.Settings),
		Secrets:  byKey(given.Secrets),
	}
}

func (r root) connectorPresenter() func(*connectors.Connector) *model.Connector {
	var siblings graph.Siblings
	return func(c *connectors.Connector) *model.Connector {
		presented := &model.Connector{
			Sibling: siblings.Add(
				c.ID,
			),
			Kind:    graph.Enum[model.ConnectorKind](c.Kind),
			Name:    c.Name,
			Enabled: c.Enabled,
			Version: c.Version,
			Settings: graph.Pairs(
				c.Settings,
				func(key, value string) *model.Setting { return &model.Setting{Key: key, Value: value} },
			),
			SecretsSetAt:  c.SecretsSetAt,
			SigningSecret: graph.Optional(c.SigningSecret),
		}
		if !c.Kind.IsAdPlatform() {
			presented.WebhookURL = new(r.HooksURL + "/hooks/" + string(c.Kind) + "/" + c.ID.String())
		}
		return presented
	}
}
