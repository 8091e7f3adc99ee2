-- What became of each row of a spreadsheet of enrolments. None of its values is kept here.

-- +goose Up

-- Its key is what makes a redelivery harmless.
CREATE TABLE enrolment_rows (
    tenant_id  uuid NOT NULL,
    import_id  uuid NOT NULL,
    number     integer NOT NULL,
    outcome    text NOT NULL CONSTRAINT ck_enrolment_rows__outcome
        CHECK (outcome IN ('enrolled', 'cancelled', 'repeated', 'doubtful', 'unmatched', 'refused')),
    cause      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_enrolment_rows PRIMARY KEY (tenant_id, import_id, number)
);
COMMENT ON COLUMN enrolment_rows.import_id IS 'An import in the connectors service.';
CALL grant_by_tenant('enrolment_rows', 'SELECT, INSERT');
CALL grant_across_tenants('enrolment_rows', 'SELECT (created_at), DELETE');

-- Whom a row that was not applied may be about.
CREATE TABLE enrolment_row_candidates (
    tenant_id uuid NOT NULL,
    import_id uuid NOT NULL,
    number    integer NOT NULL,
    person_id uuid NOT NULL,
    CONSTRAINT pk_enrolment_row_candidates PRIMARY KEY (tenant_id, import_id, number, person_id),
    CONSTRAINT fk_enrolment_row_candidates__row FOREIGN KEY (tenant_id, import_id, number) REFERENCES enrolment_rows ON DELETE CASCADE,
    CONSTRAINT fk_enrolment_row_candidates__person FOREIGN KEY (person_id, tenant_id) REFERENCES people
);
CREATE INDEX ix_enrolment_row_candidates__person ON enrolment_row_candidates (person_id);
CALL grant_by_tenant('enrolment_row_candidates', 'SELECT, INSERT, DELETE');
