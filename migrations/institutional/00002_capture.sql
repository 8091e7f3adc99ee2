-- What tracking needs to know to take leads in.

-- +goose Up

CREATE TABLE properties (
    LIKE versioned,
    name             text NOT NULL,
    origins          text[] NOT NULL,
    field_map        jsonb NOT NULL,
    tools            text[] NOT NULL,
    tool_links       jsonb NOT NULL,
    browser_purchase text NOT NULL CONSTRAINT ck_properties__browser_purchase CHECK (browser_purchase IN ('auto', 'on', 'off')),
    CONSTRAINT pk_properties PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_properties__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CREATE UNIQUE INDEX ux_properties__name ON properties (tenant_id, lower(name)) WHERE deleted_at IS NULL;
CALL grant_by_tenant('properties', 'SELECT, INSERT, UPDATE');

CREATE TABLE ingest_keys (
    LIKE versioned,
    property_id uuid NOT NULL,
    kind        text NOT NULL CONSTRAINT ck_ingest_keys__kind CHECK (kind IN ('write_key', 'form_hook')),
    value       text NOT NULL CONSTRAINT ux_ingest_keys__value UNIQUE,
    valid_until timestamptz,
    CONSTRAINT pk_ingest_keys PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_ingest_keys__property FOREIGN KEY (tenant_id, property_id) REFERENCES properties
);
CALL grant_by_tenant('ingest_keys', 'SELECT, INSERT, UPDATE');

CREATE TABLE catalog_entries (
    LIKE versioned,
    catalog text NOT NULL CONSTRAINT ck_catalog_entries__catalog CHECK (catalog IN ('event_type', 'acquisition_param', 'business_key')),
    key     text NOT NULL CONSTRAINT ck_catalog_entries__key CHECK (key ~ '^[a-z0-9_.-]{1,60}$'),
    label   text NOT NULL,
    CONSTRAINT pk_catalog_entries PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_catalog_entries__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CREATE UNIQUE INDEX ux_catalog_entries__key ON catalog_entries (tenant_id, catalog, key) WHERE deleted_at IS NULL;
CALL grant_by_tenant('catalog_entries', 'SELECT, INSERT, UPDATE');
