package pipelines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
)

// maxImportedName leaves room for the number that sets a name apart from another.
const maxImportedName = 80

// Importer handles [facts.FoundPipelinesQueue]. It only ever adds to the map, and adds each of a CRM's lanes once.
// So whatever an operator has changed or deleted stays as they left it.
func Importer(store versioned.Store) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.FoundPipelines]) error {
		return store.Edit(ctx, versioned.System(event.Tenant), func(editor versioned.Editor) error {
			if err := editor.Tx.Lock(ctx, "import of pipelines"); err != nil {
				return fmt.Errorf("lock the map: %w", err)
			}
			for i, found := range event.Data.Pipelines {
				found.TranslatesOnly = i > 0
				if err := importOne(ctx, editor, event.Data.ConnectorID, found); err != nil {
					return fmt.Errorf("import pipeline %s: %w", found.ExternalID, err)
				}
			}
			return nil
		})
	}, facts.PipelinesFound)
}

func importOne(ctx context.Context, editor versioned.Editor, connectorID uuid.UUID, found facts.Pipeline) error {
	newLanes, wasImported, err := recordLanes(ctx, editor.Tx, connectorID, found)
	if err != nil {
		return err
	}
	if len(newLanes) == 0 {
		return nil
	}
	var all []*Pipeline
	if err := editor.NewSelect().Model(&all).Order("id").For("UPDATE").Scan(ctx); err != nil {
		return fmt.Errorf("load the map: %w", err)
	}

	// Only a connector of release 0.1.0 can have another namespace than its id, and none of those imports pipelines.
	namespace := connectorID.String()
	own, _ := lists.Partition(all, func(pipeline *Pipeline) bool { return pipeline.Namespace == namespace })

	isInMap := false
	for _, pipeline := range own {
		if !strings.EqualFold(pipeline.ExternalID, found.ExternalID) {
			continue
		}
		isInMap = true
		lanes := withLanes(pipeline.Lanes, newLanes)
		if len(lanes) == len(pipeline.Lanes) {
			continue
		}
		err := editor.Update(ctx, pipeline, pipeline.ID, pipeline.Version, func() error {
			pipeline.Lanes = lanes
			return nil
		})
		if err != nil {
			return err
		}
	}
	if isInMap || wasImported {
		return nil
	}

	takesTheRest := func(pipeline *Pipeline) bool { return pipeline.FieldKey == "" && !pipeline.TranslatesOnly }
	takenNames := lists.Map(all, func(pipeline *Pipeline) string { return pipeline.Name })
	return editor.Create(ctx, &Pipeline{Pipeline: facts.Pipeline{
		Name:           freeName(found.Name, found.ExternalID, takenNames),
		ExternalID:     found.ExternalID,
		TranslatesOnly: found.TranslatesOnly || slices.ContainsFunc(own, takesTheRest),
		Namespace:      namespace,
		Lanes:          withLanes(nil, newLanes),
	}})
}

// recordLanes returns the lanes of a pipeline that were never imported, and whether any other was.
func recordLanes(
	ctx context.Context,
	tx *postgres.Tx,
	connectorID uuid.UUID,
	found facts.Pipeline,
) (newLanes []facts.Lane, wasImported bool, err error) {
	args := postgres.Args{
		"connector_id": connectorID,
		"pipeline":     found.ExternalID,
		"lanes":        postgres.Column(found.Lanes, func(lane facts.Lane) string { return lane.ExternalID }),
	}
	// The SELECT sees the table as it was before the INSERT.
	var imported []string
	err = tx.NewRaw(`
		WITH added AS (
			INSERT INTO imported_lanes (tenant_id, connector_id, pipeline, lane)
			SELECT current_tenant(), ?connector_id, ?pipeline, unnest(?lanes::text[])
			ON CONFLICT DO NOTHING
		)
		SELECT lane FROM imported_lanes WHERE connector_id = ?connector_id AND pipeline = ?pipeline`, args,
	).Scan(ctx, &imported)
	if err != nil {
		return nil, false, fmt.Errorf("record the imported lanes: %w", err)
	}
	newLanes, _ = lists.Partition(found.Lanes, func(lane facts.Lane) bool {
		return !slices.Contains(imported, lane.ExternalID)
	})
	return newLanes, len(imported) > 0, nil
}

// withLanes appends those of the added lanes whose ids are new, as far as a pipeline has room.
func withLanes(own, added []facts.Lane) []facts.Lane {
	lanes := slices.Clone(own)
	for _, lane := range added {
		hasItsID := func(other facts.Lane) bool { return strings.EqualFold(other.ExternalID, lane.ExternalID) }
		if len(lanes) >= maxLanes || slices.ContainsFunc(lanes, hasItsID) {
			continue
		}
		takenNames := lists.Map(lanes, func(other facts.Lane) string { return other.Name })
		lane.Name = freeName(lane.Name, lane.ExternalID, takenNames)
		lanes = append(lanes, lane)
	}
	return lanes
}

// freeName tidies a CRM's name, or takes the id for a blank one. It adds a number to a name that is taken.
func freeName(name, id string, taken []string) string {
	base := words.Truncate(cmp.Or(strings.Join(strings.Fields(words.Clean(name)), " "), id), maxImportedName)
	free := base
	isTaken := func(other string) bool { return strings.EqualFold(other, free) }
	for number := 2; slices.ContainsFunc(taken, isTaken); number++ {
		free = fmt.Sprintf("%s (%d)", base, number)
	}
	return free
}
