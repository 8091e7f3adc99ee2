package journey

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/standings"
	"cortex/internal/tracking/totals"
)

// This file finds the values that exist, for the pickers of a list's filters.

// MaxChoices is how many values a picker is given at once. A search reaches the rest.
const MaxChoices = 200

// Choices returns, in alphabetical order, the first of the values that hold the searched text, whatever its accents.
// Values that differ only in letter case are one.
func Choices(values []string, search string) []string {
	type choice struct{ folded, value string }
	search = words.Fold(strings.TrimSpace(search))
	var found []choice
	for _, value := range values {
		if folded := words.Fold(value); value != "" && strings.Contains(folded, search) {
			found = append(found, choice{folded, value})
		}
	}
	slices.SortFunc(found, func(a, b choice) int {
		return cmp.Or(
			cmp.Compare(a.folded, b.folded),
			cmp.Compare(strings.ToLower(a.value), strings.ToLower(b.value)),
			cmp.Compare(a.value, b.value),
		)
	})
	found = slices.CompactFunc(found, func(a, b choice) bool { return strings.EqualFold(a.value, b.value) })

	choices := []string{}
	for _, c := range found[:min(len(found), MaxChoices)] {
		choices = append(choices, c.value)
	}
	return choices
}

// stageInUse is a stage at which somebody's newest card stands.
type stageInUse struct {
	StageMark uuid.UUID
	Namespace string
	Stage     string
	// Name is what the panel shows: the lane's, or else the CRM's own word.
	Name string `bun:"-"`
}

// maxStages bounds the work for a CRM that reports free text as its stage.
const maxStages = 2000

// selectStagesInUse skips along the index from each stage to the next, so it reads one row for each.
const selectStagesInUse = `
	WITH RECURSIVE used AS (
		(SELECT stage_mark, namespace, stage FROM standings WHERE stage_mark IS NOT NULL ORDER BY stage_mark LIMIT 1)
		UNION ALL
		SELECT following.*
		FROM used, LATERAL (
			SELECT stage_mark, namespace, stage FROM standings
			WHERE stage_mark > used.stage_mark
			ORDER BY stage_mark
			LIMIT 1
		) following
	)
	SELECT * FROM used LIMIT ?`

func (r Reader) stagesInUse(ctx context.Context) ([]stageInUse, error) {
	stages, err := selectAll[stageInUse](ctx, r, "stages", selectStagesInUse, maxStages)
	if err != nil {
		return nil, err
	}
	all, err := r.Pipelines(ctx)
	if err != nil {
		return nil, err
	}
	for i, stage := range stages {
		stages[i].Name = standings.Card{Namespace: stage.Namespace, Stage: stage.Stage}.StageName(all)
	}
	return stages, nil
}

// StageNames returns the stages at which somebody stands, as the panel shows them.
func (r Reader) StageNames(ctx context.Context) ([]string, error) {
	stages, err := r.stagesInUse(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, stage := range stages {
		names = append(names, stage.Name)
	}
	return names, nil
}

// selectFieldValues starts from the reports' labels, which are far fewer than the submissions. A label outlives its
// submissions, so each is looked up.
const selectFieldValues = `
	SELECT parts[2]
	FROM report_labels
	WHERE kind = ?kind AND parts[1] = ?key
		AND (SELECT true FROM submission_marks WHERE mark = mark('business_fields', ?key, parts[2]) LIMIT 1)`

// FieldValues returns the values that submissions have in a business field.
func (r Reader) FieldValues(ctx context.Context, key string) ([]string, error) {
	args := postgres.Args{"kind": labels.ValueKind, "key": key}
	return selectAll[string](ctx, r, "field's values", selectFieldValues, args)
}

const selectFieldKeys = `
	SELECT entry.key
	FROM catalog_entries entry
	LEFT JOIN sightings ON sightings.kind = entry.catalog AND sightings.name = entry.key
	WHERE entry.catalog = ? AND entry.deleted_at IS NULL
	GROUP BY entry.key
	ORDER BY min(sightings.first_seen_at) NULLS LAST, entry.key`

// FieldKeys returns the catalogued business keys, in the order in which they were first sent.
func (r Reader) FieldKeys(ctx context.Context) ([]string, error) {
	return selectAll[string](ctx, r, "business keys", selectFieldKeys, facts.BusinessKeys)
}

// Campaigns returns each source, medium and campaign that the reports know, perhaps more than once.
func (r Reader) Campaigns(ctx context.Context) ([]attribution.Path, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) ([]attribution.Path, error) {
		return totals.Campaigns(ctx, tx)
	})
}

// Channels returns those of the known campaigns, and the direct one.
func (r Reader) Channels(ctx context.Context) ([]attribution.Channel, error) {
	paths, err := r.Campaigns(ctx)
	if err != nil {
		return nil, err
	}
	isUsed := map[attribution.Channel]bool{attribution.Direct: true}
	for _, path := range paths {
		isUsed[path.Channel] = true
	}
	used, _ := lists.Partition(attribution.Channels, func(channel attribution.Channel) bool { return isUsed[channel] })
	return used, nil
}

// NamedProperty is a property with its name.
type NamedProperty struct {
	ID   uuid.UUID
	Name string
}

const selectPropertiesWithForms = `
	SELECT id, name FROM properties
	WHERE (SELECT true FROM submissions WHERE property_id = properties.id LIMIT 1) OR deleted_at IS NULL
	ORDER BY name, id`

// Properties returns the tenant's, with those that were removed after they had a form.
func (r Reader) Properties(ctx context.Context) ([]NamedProperty, error) {
	return selectAll[NamedProperty](ctx, r, "properties", selectPropertiesWithForms)
}

func selectAll[Row any](ctx context.Context, r Reader, name, statement string, args ...any) ([]Row, error) {
	var rows []Row
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(statement, args...).Scan(ctx, &rows)
	})
	if err != nil {
		return nil, fmt.Errorf("list the %s: %w", name, err)
	}
	return rows, nil
}
