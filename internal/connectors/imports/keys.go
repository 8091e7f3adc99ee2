package imports

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/words"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// rowKeys are the ways in which a row is recognised. Each is a keyed hash, and becomes the id of an [intake.Item].
type rowKeys struct {
	// cells stands for all that the row holds, so it is the same under any mapping.
	cells uuid.UUID
	// reading stands for what was read of the row, so it is the same however the file was saved.
	reading uuid.UUID
	// adLead is the key by which an ad platform's connector knows the row. It is zero unless the row has that id.
	adLead uuid.UUID
	// released are the ids that version 0.1.0 may have given it.
	released []uuid.UUID
	// content is the id that version 0.1.0 would have given the row, had it read all that is read today.
	content uuid.UUID
	// ordinal counts the earlier rows of its file that read the same, and differ in a column that is not read.
	ordinal int
}

// lookalike is the key of a row that was skipped because it read like another, which may be somebody else's.
// It never gives the row a submission. It only keeps the row out if that submission is erased.
// Such keys are stored, so the text that is hashed must never change.
func (k rowKeys) lookalike() uuid.UUID { return uuid.NewSHA1(k.cells, []byte("twin")) }

// claimKey is the key which says that a row has been matched to a submission of version 0.1.0, so no other row can be.
// Such keys are stored, so the text that is hashed must never change.
func claimKey(submission uuid.UUID) uuid.UUID { return uuid.NewSHA1(submission, []byte("adopted")) }

// all returns every key that decides what becomes of the row.
func (k rowKeys) all() []uuid.UUID {
	keys := []uuid.UUID{k.cells, k.reading, k.lookalike()}
	if k.adLead != uuid.Nil {
		keys = append(keys, k.adLead)
	}
	for _, id := range k.released {
		keys = append(keys, id, claimKey(id))
	}
	return keys
}

// keyMaker makes the keys of one file's rows, which it must be given in order.
type keyMaker struct {
	store  intake.Store
	tenant uuid.UUID
	file   *leadfile.File
	// asReleased is nil if the tenant imported nothing under version 0.1.0.
	asReleased func(leadfile.Row) []leadfile.Row

	// ordinals holds each row's ordinal, by a hash of what was read of it and what was not.
	ordinals map[uuid.UUID]int32
	// alike counts the ordinals that have been given out, by a hash of what was read.
	alike map[uuid.UUID]int32
}

func newKeyMaker(store intake.Store, tenant uuid.UUID, file *leadfile.File, hasReleasedRows bool) keyMaker {
	m := keyMaker{
		store:    store,
		tenant:   tenant,
		file:     file,
		ordinals: map[uuid.UUID]int32{},
		alike:    map[uuid.UUID]int32{},
	}
	if hasReleasedRows {
		m.asReleased = file.AsReleased()
	}
	return m
}

// ordinalOf keeps apart the rows that another mapping could tell apart, so that how many rows a file has never
// depends on its mapping. Siblings whose names are in an ignored column are two rows from the start.
func (m keyMaker) ordinalOf(read uuid.UUID, cells []string) int {
	var unread []byte
	for i, cell := range cells {
		isUnread := i >= len(m.file.Columns) || m.file.Columns[i].Target == leadfile.Ignore
		if isUnread && cell != "" {
			unread = fmt.Appendf(unread, "%d%q", i, cell)
		}
	}
	whole := uuid.NewSHA1(read, unread)
	if _, seen := m.ordinals[whole]; !seen {
		m.ordinals[whole] = m.alike[read]
		m.alike[read]++
	}
	return int(m.ordinals[whole])
}

func (m keyMaker) keysOf(row leadfile.Row) rowKeys {
	cells := m.file.Cells(row)
	keys := rowKeys{
		cells:   m.store.ID(m.tenant, append([]string{"import cells"}, cells...)...),
		content: m.contentID(row),
	}
	added, _ := json.Marshal([]any{row.ClickIDs, row.Consent}) // they hold only text
	read := uuid.NewSHA1(keys.content, added)
	keys.ordinal = m.ordinalOf(read, cells)
	keys.reading = m.store.ID(m.tenant, "import reading", read.String(), strconv.Itoa(keys.ordinal))
	if lead := m.file.AdLead(row); lead.ID != "" {
		keys.adLead = m.store.AdLeadKey(m.tenant, lead.Channel, lead.ID)
	}
	if m.asReleased != nil {
		keys.released = m.releasedIDs(row)
	}
	return keys
}

// releasedIDs returns every id that version 0.1.0 may have given a row.
func (m keyMaker) releasedIDs(row leadfile.Row) []uuid.UUID {
	var ids []uuid.UUID
	for _, old := range m.asReleased(row) {
		ids = append(ids, m.contentID(old))
		if !isDistinct(old) {
			continue
		}
		// A column may have been catalogued since, so the row is also tried without each business field.
		for _, key := range slices.Sorted(maps.Keys(old.Fields)) {
			ids = append(ids, m.contentID(withoutField(old, key)))
		}
	}
	return ids
}

// contentID is the id that version 0.1.0 gave to a row, so what it hashes must never change.
func (m keyMaker) contentID(row leadfile.Row) uuid.UUID {
	parts := []string{"import"}
	for _, field := range row.Person {
		value := field.Value.Expose()
		if isName(field) || field.Kind == pii.GuardianName {
			value = words.Fold(value)
		}
		parts = append(parts, string(field.Kind), value)
	}
	person := m.store.ID(m.tenant, parts...)
	rest, _ := json.Marshal([]any{row.Fields, row.Campaign}) // they hold only text
	return m.store.ID(m.tenant, person.String(), string(rest), strconv.FormatInt(row.SubmittedAt.Unix(), 10))
}

func withoutField(row leadfile.Row, key string) leadfile.Row {
	row.Fields = maps.Clone(row.Fields)
	delete(row.Fields, key)
	if len(row.Fields) == 0 {
		row.Fields = nil
	}
	return row
}

func isName(field pii.Field) bool { return field.Kind == pii.Name || field.Kind == pii.SocialName }

// isDistinct reports whether a row was read with a name, and with a contact or a document.
// Without those, two people's rows may read alike.
func isDistinct(row leadfile.Row) bool {
	return slices.ContainsFunc(row.Person, isName) && slices.ContainsFunc(row.Person, isValidContactOrDocument)
}

func isValidContactOrDocument(field pii.Field) bool {
	otherKinds := []pii.Kind{pii.Name, pii.SocialName, pii.GuardianName, pii.BirthDate, pii.PassportCountry}
	if slices.Contains(otherKinds, field.Kind) {
		return false
	}
	ids := identifier.Parse([]pii.Field{field})
	return len(ids) > 0 && ids[0].Valid && !ids[0].Placeholder
}
