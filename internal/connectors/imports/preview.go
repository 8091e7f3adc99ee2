package imports

import (
	"errors"
	"maps"
	"slices"
	"time"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

const previewRows = 10

type previewedRow struct {
	Row         int                   `json:"row"`
	Person      map[pii.Kind][]string `json:"person"`
	Fields      map[string]string     `json:"fields,omitempty"`
	Campaign    facts.Campaign        `json:"campaign"`
	ClickIDs    map[string]string     `json:"click_ids,omitempty"`
	Consent     facts.Consent         `json:"consent,omitzero"`
	SubmittedAt time.Time             `json:"submitted_at,omitzero"`
}

// preview stores nothing, and shows the caller only their own file.
func preview(u upload) (any, error) {
	columns := make([]map[string]any, len(u.file.Columns))
	for i, column := range u.file.Columns {
		columns[i] = map[string]any{"name": column.Name, "target": column.Target}
	}
	answer := map[string]any{
		"columns":       columns,
		"total":         u.file.Count,
		"targets":       leadfile.Targets(),
		"business_keys": append([]string{}, slices.Sorted(maps.Keys(u.options.BusinessKeys))...),
		"remembered":    u.file.Recalled,
		"dates":         u.file.DateReadings(),
		"sheet":         u.file.Sheet,
		"sheets":        append([]leadfile.Sheet{}, u.file.Sheets...),
		"encoding":      u.file.Encoding,
		"encodings":     leadfile.Encodings(),
	}
	if refusal, ok := errors.AsType[*fault.Error](u.file.Check()); ok {
		answer["refusal"], answer["reason"], answer["values"] = refusal.Message, refusal.Reason, append(
			[]string{},
			refusal.Values...)
		return answer, nil // another mapping may settle it, so the columns are still shown
	}

	rows, problems, skipped := []previewedRow{}, []Problem{}, 0
	for row, err := range u.file.Rows() {
		if err != nil {
			return nil, err
		}
		if problems = appendProblems(problems, row); row.Skipped() {
			skipped++
		} else if len(rows) < previewRows {
			shown := previewedRow{
				Row: row.Number, Person: map[pii.Kind][]string{}, Fields: row.Fields, Campaign: row.Campaign,
				ClickIDs: row.ClickIDs, Consent: consentOf(row), SubmittedAt: row.SubmittedAt,
			}
			for _, field := range row.Person {
				shown.Person[field.Kind] = append(shown.Person[field.Kind], field.Value.Expose())
			}
			rows = append(rows, shown)
		}
	}
	answer["rows"], answer["problems"], answer["skipped"] = rows, problems, skipped
	return answer, nil
}
