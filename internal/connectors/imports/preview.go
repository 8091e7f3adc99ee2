package imports

import (
	"errors"
	"maps"
	"slices"
	"time"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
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
	Enrolment   previewedEnrolment    `json:"enrolment,omitzero"`
}

// previewedEnrolment is [leadfile.Enrolment] as JSON.
type previewedEnrolment struct {
	Noon        time.Time      `json:"noon,omitzero"`
	Product     string         `json:"product,omitempty"`
	Amount      *money.Decimal `json:"amount,omitempty"`
	ExternalID  string         `json:"external_id,omitempty"`
	IsCancelled bool           `json:"cancelled,omitempty"`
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
		"targets":       u.file.Targets(),
		"business_keys": append([]string{}, slices.Sorted(maps.Keys(u.options.BusinessKeys))...),
		"remembered":    u.file.Recalled,
		"dates":         u.file.DateReadings(),
		"sheet":         u.file.Sheet,
		"sheets":        append([]leadfile.Sheet{}, u.file.Sheets...),
		"encoding":      u.file.Encoding,
		"encodings":     leadfile.Encodings(),
	}
	if refusal, ok := errors.AsType[*fault.Error](u.file.Check()); ok {
		// This is no error, because the caller needs the columns in order to choose another mapping.
		answer["refusal"] = refusal.Message
		answer["reason"] = refusal.Reason
		answer["values"] = append([]string{}, refusal.Values...)
		return answer, nil
	}

	rows := []previewedRow{}
	problems := []Problem{}
	skipped := 0
	for row, err := range u.file.Rows() {
		if err != nil {
			return nil, err
		}
		problems = appendProblems(problems, row)
		if row.Skipped() {
			skipped++
		} else if len(rows) < previewRows {
			rows = append(rows, previewRow(row))
		}
	}
	answer["rows"] = rows
	answer["problems"] = problems
	answer["skipped"] = skipped
	return answer, nil
}

func previewRow(row leadfile.Row) previewedRow {
	person := map[pii.Kind][]string{}
	for _, field := range row.Person {
		person[field.Kind] = append(person[field.Kind], field.Value.Expose())
	}
	return previewedRow{
		Row:         row.Number,
		Person:      person,
		Fields:      row.Fields,
		Campaign:    row.Campaign,
		ClickIDs:    row.ClickIDs,
		Consent:     consentOf(row),
		SubmittedAt: row.SubmittedAt,
		Enrolment:   previewedEnrolment(row.Enrolment),
	}
}
