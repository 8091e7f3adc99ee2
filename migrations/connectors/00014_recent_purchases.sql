-- An enrolment waits for its amount only in a tenant that gets purchases.

-- +goose Up
CREATE INDEX ix_occasions__purchase ON occasions (tenant_id) WHERE is_purchase;
