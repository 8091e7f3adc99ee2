-- What came in from outside systems, and what goes out to them. Nothing here is personal data.

-- +goose Up

GRANT SELECT ON connectors_migrations TO cortex_connectors_all;

-- Each thing that was accepted. Its id is a keyed hash of what makes it that thing, so a repeat is known.
CREATE TABLE arrivals (
    id            uuid NOT NULL,
    tenant_id     uuid NOT NULL,
    source_id     uuid NOT NULL,
    submission_id uuid,
    created_at    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_arrivals PRIMARY KEY (tenant_id, id)
);
COMMENT ON COLUMN arrivals.source_id IS 'A connector or an import.';
CREATE INDEX ix_arrivals__source ON arrivals (tenant_id, source_id, created_at);
CREATE INDEX ix_arrivals__submission ON arrivals (tenant_id, submission_id);
CALL grant_by_tenant('arrivals', 'SELECT, INSERT, DELETE');
CALL grant_across_tenants('arrivals', 'SELECT (submission_id, created_at), DELETE');

CREATE TABLE imports (
    id         uuid NOT NULL,
    tenant_id  uuid NOT NULL,
    file_name  text NOT NULL,
    actor_name text NOT NULL,
    total      integer NOT NULL,
    accepted   integer NOT NULL,
    repeated   integer NOT NULL,
    skipped    integer NOT NULL,
    problems   jsonb,
    created_by uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_imports PRIMARY KEY (tenant_id, id)
);
COMMENT ON COLUMN imports.problems IS 'Rows, columns and causes. Never a value.';
CREATE INDEX ix_imports__time ON imports (tenant_id, created_at, id);
CALL grant_by_tenant('imports', 'SELECT, INSERT, UPDATE');

-- Whose each submission is, by identity's latest word, in order to find a person's rows.
CREATE TABLE senders (
    tenant_id     uuid NOT NULL,
    submission_id uuid NOT NULL,
    person_id     uuid NOT NULL,
    version       bigint NOT NULL,
    lead_id       uuid,
    CONSTRAINT pk_senders PRIMARY KEY (tenant_id, submission_id)
);
COMMENT ON COLUMN senders.lead_id IS 'Null until tracking has told of the submission.';
CREATE INDEX ix_senders__person ON senders (tenant_id, person_id);
CREATE INDEX ix_senders__lead ON senders (tenant_id, lead_id);
CALL grant_by_tenant('senders', 'SELECT, INSERT, UPDATE, DELETE');

-- What destinations are told of, kept for some days for one whose settings arrive late.
CREATE TABLE occasions (
    id            uuid NOT NULL,
    tenant_id     uuid NOT NULL,
    submission_id uuid,
    lead_id       uuid,
    is_purchase   boolean NOT NULL,
    channel       text NOT NULL,
    url           text NOT NULL,
    sale          jsonb NOT NULL,
    occurred_at   timestamptz NOT NULL,
    told_at       timestamptz NOT NULL,
    CONSTRAINT pk_occasions PRIMARY KEY (tenant_id, id)
);
CREATE INDEX ix_occasions__submission ON occasions (tenant_id, submission_id);
CALL grant_by_tenant('occasions', 'SELECT, INSERT, DELETE');
CALL grant_across_tenants('occasions', 'SELECT (told_at), DELETE');

-- One thing to tell one destination. What is said is read when it is sent.
CREATE TABLE deliveries (
    id              uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    connector_id    uuid NOT NULL,
    kind            text NOT NULL CONSTRAINT ck_deliveries__kind CHECK (kind IN ('submission', 'lead', 'purchase', 'test')),
    submission_id   uuid,
    lead_id         uuid,
    occurred_at     timestamptz NOT NULL,
    url             text NOT NULL,
    sale            jsonb NOT NULL,
    is_imported     boolean NOT NULL,
    status          text NOT NULL CONSTRAINT ck_deliveries__status CHECK (status IN ('pending', 'delivered', 'skipped', 'failed')),
    reason          text NOT NULL,
    detail          text NOT NULL,
    attempts        integer NOT NULL,
    was_sent        boolean NOT NULL,
    trying_since    timestamptz,
    next_attempt_at timestamptz NOT NULL DEFAULT now(),
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at      timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_deliveries PRIMARY KEY (tenant_id, id)
);
COMMENT ON COLUMN deliveries.id IS 'The event id that the destination sees. It is derived, so a repeated fact adds nothing.';
COMMENT ON COLUMN deliveries.submission_id IS 'Null for a test, and for a purchase that a page reported, which has only its lead.';
COMMENT ON COLUMN deliveries.was_sent IS 'Whether the destination may have it, whatever it answered.';
CREATE INDEX ix_deliveries__due ON deliveries (connector_id, is_imported, next_attempt_at) WHERE status = 'pending';
CREATE INDEX ix_deliveries__time ON deliveries (tenant_id, created_at, id);
CREATE INDEX ix_deliveries__connector ON deliveries (tenant_id, connector_id, status, created_at, id);
CREATE INDEX ix_deliveries__submission ON deliveries (tenant_id, submission_id);
CREATE INDEX ix_deliveries__browser ON deliveries (tenant_id, lead_id) WHERE submission_id IS NULL;
CALL grant_by_tenant('deliveries', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('deliveries', 'SELECT, DELETE');

-- A destination that has asked to be left alone for a while.
CREATE TABLE pauses (
    connector_id uuid CONSTRAINT pk_pauses PRIMARY KEY,
    tenant_id    uuid NOT NULL,
    until        timestamptz NOT NULL
);
CALL grant_by_tenant('pauses', 'SELECT, INSERT, UPDATE');
CALL grant_across_tenants('pauses', 'SELECT');
