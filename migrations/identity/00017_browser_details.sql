-- What ad platforms need to know of the browser that sent a form, kept for a week and only with consent.

-- +goose Up

CREATE TABLE browser_details (
    id                uuid NOT NULL,
    tenant_id         uuid NOT NULL,
    submission_id     uuid NOT NULL,
    part              text NOT NULL CONSTRAINT ck_browser_details__part CHECK (part IN ('analytics', 'ads')),
    details_encrypted bytea NOT NULL,
    has_user_agent    boolean NOT NULL,
    received_at       timestamptz NOT NULL,
    CONSTRAINT pk_browser_details PRIMARY KEY (id, tenant_id),
    CONSTRAINT ux_browser_details__submission UNIQUE (submission_id, tenant_id, part),
    CONSTRAINT fk_browser_details__submission FOREIGN KEY (submission_id, tenant_id) REFERENCES submissions
);
COMMENT ON COLUMN browser_details.part IS 'The consent under which they are kept.';
CREATE INDEX ix_browser_details__time ON browser_details (received_at);
CALL grant_by_tenant('browser_details', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('browser_details', 'SELECT (id, tenant_id, received_at), DELETE');

-- The list only grows, so the rows that exist need no scan.
ALTER TABLE pii_access_log
    DROP CONSTRAINT ck_pii_access_log__purpose,
    ADD CONSTRAINT ck_pii_access_log__purpose CHECK (purpose IN (
        'billing', 'enrollment', 'contact', 'support', 'erasure', 'merge_review', 'subject_access', 'crm', 'advertising',
        'analytics')) NOT VALID;
