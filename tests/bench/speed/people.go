package main

import (
	"context"
	"crypto/sha256"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
	"cortex/tests/bench/labelled"
)

// identityTables are in the order in which they are filled.
var identityTables = []struct{ name, columns string }{
	{"lead_registry", "tenant_id lead_id matching_key_hash consent_state first_seen_at"},
	{"people", "tenant_id id"},
	{"submissions", `tenant_id id lead_id person_id home_id fingerprint consent_analytics consent_ads
		joined signal confidence weights_version submitted_at received_at`},
	{"attributes", `tenant_id id person_id submission_id kind value_encrypted value_hash country acquisition_mode
		is_valid is_placeholder is_listed is_one_word is_disputed bound_at`},
	{"name_keys", "tenant_id hash attribute_id"},
}

// generatePeople makes a person of each even lead, encrypted and hashed with the system's own keys.
func (s *system) generatePeople(ctx context.Context) error {
	const leadsPerCopy = 20_000
	keys, err := vault.Open(s.settings.KeysDir)
	if err != nil {
		return err
	}
	// A temporary table hides the real one, whose random keys go in far faster once they are sorted.
	if err := run(ctx, s.identity, `CREATE TEMP TABLE name_keys (LIKE name_keys)`); err != nil {
		return err
	}
	for first := 1; first <= s.leads; first += leadsPerCopy {
		rows := peopleRows{vault: keys, tenant: s.tenant.ID, now: time.Now(), byTable: map[string][][]any{}}
		for n := first; n < first+leadsPerCopy && n <= s.leads; n++ {
			if err := rows.addLead(n); err != nil {
				return err
			}
		}
		for _, table := range identityTables {
			if _, err := s.identity.CopyFrom(
				ctx,
				pgx.Identifier{table.name},
				strings.Fields(table.columns),
				pgx.CopyFromRows(rows.byTable[table.name]),
			); err != nil {
				return err
			}
		}
	}
	return run(
		ctx,
		s.identity,
		`INSERT INTO identity.name_keys SELECT * FROM pg_temp.name_keys ORDER BY hash, attribute_id`,
		`DROP TABLE pg_temp.name_keys`,
		reviews,
	)
}

// pgID is how pgx takes a UUID without a detour through text.
type pgID = [16]byte

type peopleRows struct {
	vault   vault.Vault
	tenant  pgID
	now     time.Time
	byTable map[string][][]any
}

func (r peopleRows) add(table string, values ...any) {
	r.byTable[table] = append(r.byTable[table], append([]any{r.tenant}, values...))
}

func (r peopleRows) addLead(n int) error {
	lead, person, submission := pgID(idOf(leadIDs, n)), pgID(idOf(personIDs, n)), pgID(idOf(submissionIDs, n))
	unique := sha256.Sum256(lead[:])
	if r.add("lead_registry", lead, unique[:], "granted", r.now); n%2 == 1 {
		return nil
	}
	r.add("people", person)
	r.add(
		"submissions",
		submission,
		lead,
		person,
		person,
		unique[:],
		"granted",
		"granted",
		false,
		"",
		0,
		1,
		r.now,
		r.now,
	)

	var (
		fields     []pii.Field
		attributes = map[pii.Kind]vault.Attribute{}
		form       = labelled.Stranger(n)
	)
	for kind, value := range form {
		fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(value)})
	}
	for _, value := range identifier.Parse(fields) {
		a, err := r.vault.Protect(r.tenant, ids.New(), value, sealing.Declared)
		if err != nil {
			return err
		}
		attributes[a.Kind] = a
		r.add(
			"attributes",
			pgID(a.ID),
			person,
			submission,
			string(a.Kind),
			a.ValueEncrypted,
			a.ValueHash,
			a.Country,
			string(a.AcquisitionMode),
			a.IsValid,
			a.IsPlaceholder,
			a.IsListed,
			a.IsOneWord,
			a.IsDisputed,
			r.now,
		)
	}

	name := pii.Text(form[pii.Name])
	hashes := r.vault.SearchKeys(r.tenant, name)
	if birth, has := attributes[pii.BirthDate]; has {
		hashes = append(hashes, r.vault.NameKeys(r.tenant, name, birth.ValueHash)...)
	}
	for _, hash := range hashes {
		r.add("name_keys", hash, pgID(attributes[pii.Name].ID))
	}
	return nil
}
