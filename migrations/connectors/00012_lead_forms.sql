-- The leads of ad platforms' own forms: those still to be fetched, a backfill's progress, and the install check.

-- +goose Up
CREATE TABLE unfetched_leads (
    tenant_id     uuid NOT NULL,
    connector_id  uuid NOT NULL,
    submission_id uuid NOT NULL,
    lead_id       text NOT NULL,
    reason        text NOT NULL DEFAULT '',
    detail        text NOT NULL DEFAULT '',
    created_at    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_unfetched_leads PRIMARY KEY (tenant_id, submission_id, connector_id)
);
COMMENT ON TABLE unfetched_leads IS 'Leads that a platform has only named. A row goes when its lead has been fetched.';
COMMENT ON COLUMN unfetched_leads.lead_id IS 'The platform''s id for the lead.';
COMMENT ON COLUMN unfetched_leads.reason IS 'Why the last attempt failed, if one has.';
CALL grant_by_tenant('unfetched_leads', 'SELECT, INSERT, UPDATE, DELETE');

CREATE TABLE lead_backfills (
    tenant_id    uuid NOT NULL,
    connector_id uuid NOT NULL,
    id           uuid NOT NULL,
    since        timestamptz NOT NULL,
    cursor       text NOT NULL,
    found        integer NOT NULL,
    added        integer NOT NULL,
    reason       text NOT NULL,
    detail       text NOT NULL,
    started_at   timestamptz NOT NULL,
    finished_at  timestamptz,
    CONSTRAINT pk_lead_backfills PRIMARY KEY (tenant_id, connector_id)
);
COMMENT ON TABLE lead_backfills IS 'The latest backfill of each connector.';
CALL grant_by_tenant('lead_backfills', 'SELECT, INSERT, UPDATE, DELETE');

CREATE TABLE lead_form_sightings (
    tenant_id    uuid NOT NULL,
    connector_id uuid NOT NULL,
    kind         text NOT NULL
        CONSTRAINT ck_lead_form_sightings__kind CHECK (kind IN ('question', 'test', 'no_contact', 'other_account')),
    key          text NOT NULL,
    label        text NOT NULL,
    target       text NOT NULL,
    refusal      text NOT NULL,
    seen_at      timestamptz NOT NULL,
    CONSTRAINT pk_lead_form_sightings PRIMARY KEY (tenant_id, connector_id, kind, key)
);
COMMENT ON TABLE lead_form_sightings IS 'What a connector''s install check shows. It holds questions, and never answers.';
CALL grant_by_tenant('lead_form_sightings', 'SELECT, INSERT, UPDATE, DELETE');

ALTER TABLE arrivals ADD is_backfilled boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN arrivals.is_backfilled IS 'An ad platform''s lead from before its connector, which is delivered as an imported row is.';
GRANT UPDATE (is_backfilled) ON arrivals TO cortex_connectors;
