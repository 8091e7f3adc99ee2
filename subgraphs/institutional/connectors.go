package institutional

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/connectors"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/connectorspec"
	"cortex/subgraphs/institutional/model"
)

func (q query) Connectors(ctx context.Context) ([]*model.Connector, error) {
	return list(ctx, q, "lower(name)", q.connectorPresenter())
}

func (q query) ConnectorForms(context.Context) ([]*model.ConnectorForm, error) {
	return graph.Map(q.ConnectorSpecs, presentConnectorForm), nil
}

func (e entity) FindManyConnectorByIDs(
	ctx context.Context,
	keys []*model.ConnectorByIDsInput,
) ([]*model.Connector, error) {
	if err := graph.Caller(ctx).Require("connectors.deliveries.read", "connectors.settings.manage"); err != nil {
		return nil, err
	}
	idOf := func(key *model.ConnectorByIDsInput) uuid.UUID { return key.ID }
	return entities(ctx, e, keys, idOf, e.connectorPresenter())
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
	return m.editConnector(ctx, func(editor connectors.Editor) (*connectors.Connector, error) {
		return editor.Remove(ctx, id, version)
	})
}

func (m mutation) editConnector(
	ctx context.Context,
	change func(connectors.Editor) (*connectors.Connector, error),
) (*model.Connector, error) {
	return edit(ctx, m, m.connectorPresenter(), func(editor versioned.Editor) (*connectors.Connector, error) {
		return change(connectors.Editor{Editor: editor, Specs: m.ConnectorSpecs, Sealer: m.Secrets})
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
	presentSetting := func(key, value string) *model.Setting { return &model.Setting{Key: key, Value: value} }
	return func(connector *connectors.Connector) *model.Connector {
		spec, _ := r.ConnectorSpecs.Find(connector.Kind) // A connector can be made only of a kind that is listed.
		presented := &model.Connector{
			Sibling:       siblings.Add(connector.ID),
			Kind:          graph.Enum[model.ConnectorKind](connector.Kind),
			VendorName:    spec.Name,
			IsDestination: spec.IsDestination,
			Name:          connector.Name,
			Enabled:       connector.Enabled,
			Version:       connector.Version,
			Settings:      graph.Pairs(connector.Settings, presentSetting),
			SecretsSetAt:  connector.SecretsSetAt,
			SigningSecret: graph.Optional(connector.GeneratedSecret),
		}
		if spec.HasWebhook {
			presented.WebhookURL = new(r.HooksURL + "/hooks/" + string(connector.Kind) + "/" + connector.ID.String())
		}
		return presented
	}
}

func presentConnectorForm(spec connectorspec.Spec) *model.ConnectorForm {
	form := &model.ConnectorForm{
		Kind:          graph.Enum[model.ConnectorKind](spec.Kind),
		Name:          spec.Name,
		Summary:       presentLocalized(spec.Summary),
		IsDestination: spec.IsDestination,
		HasCheck:      spec.HasCheck,
	}
	if spec.HasWebhook {
		form.WebhookHelp = presentLocalized(spec.WebhookHelp)
	}
	for _, setting := range spec.Settings {
		form.Fields = append(form.Fields, presentConnectorField(setting))
		if setting.IsOptional {
			form.OptionalSettings = append(form.OptionalSettings, setting.Key)
		} else {
			form.Settings = append(form.Settings, setting.Key)
		}
	}
	for _, secret := range spec.Secrets {
		field := presentConnectorField(secret)
		field.IsSecret = true
		form.Fields = append(form.Fields, field)
		form.Secrets = append(form.Secrets, secret.Key)
	}
	return form
}

func presentConnectorField(field connectorspec.Field) *model.ConnectorField {
	return &model.ConnectorField{
		Key:         field.Key,
		Label:       presentLocalized(field.Label),
		Hint:        presentLocalized(field.Hint),
		IsOptional:  field.IsOptional,
		IsGenerated: field.Generate != nil,
		Control:     cmp.Or(graph.Enum[model.ConnectorControl](field.Control), model.ConnectorControlText),
		Suggested:   graph.Optional(field.Suggested),
	}
}

func presentLocalized(text connectorspec.Text) *model.LocalizedText {
	return &model.LocalizedText{En: text.En, PtBr: text.PtBR}
}
