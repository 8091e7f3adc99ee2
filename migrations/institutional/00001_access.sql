-- Tenants, and who may do what in them.

-- +goose Up

GRANT SELECT ON institutional_migrations TO cortex_institutional_all;

-- The columns of every kind of configuration. Nothing is stored here.
CREATE TABLE versioned (
    id         uuid NOT NULL,
    tenant_id  uuid NOT NULL,
    version    integer NOT NULL,
    created_at timestamptz NOT NULL,
    created_by uuid NOT NULL,
    updated_at timestamptz NOT NULL,
    updated_by uuid NOT NULL,
    deleted_at timestamptz
);

CREATE TABLE tenants (
    LIKE versioned,
    name      text NOT NULL,
    time_zone text NOT NULL,
    CONSTRAINT pk_tenants PRIMARY KEY (id),
    CONSTRAINT ck_tenants__own_tenant CHECK (tenant_id = id)
);
CALL grant_by_tenant('tenants', 'SELECT, INSERT, UPDATE');
CALL grant_across_tenants('tenants', 'SELECT');

-- Every version of every piece of configuration, as the fact that announced it.
CREATE TABLE revisions (
    id          uuid CONSTRAINT pk_revisions PRIMARY KEY,
    tenant_id   uuid NOT NULL CONSTRAINT fk_revisions__tenant REFERENCES tenants,
    entity_id   uuid NOT NULL,
    version     integer NOT NULL,
    fact_type   text NOT NULL,
    fact_data   jsonb NOT NULL,
    author_name text NOT NULL,
    created_by  uuid NOT NULL,
    created_at  timestamptz NOT NULL,
    CONSTRAINT ux_revisions__entity_version UNIQUE (tenant_id, entity_id, version)
);
CREATE INDEX ix_revisions__time ON revisions (tenant_id, created_at, id);
CALL grant_by_tenant('revisions', 'SELECT, INSERT');

-- The one menu. An area without a path is a group; one that is not enabled is shown, but not yet built.
CREATE TABLE areas (
    key      text CONSTRAINT pk_areas PRIMARY KEY,
    parent   text CONSTRAINT fk_areas__parent REFERENCES areas,
    position integer NOT NULL,
    path     text,
    enabled  boolean NOT NULL
);
INSERT INTO areas (key, parent, position, path, enabled) VALUES
    ('reports', NULL, 5, '/reports', true),
    ('leads', NULL, 10, '/leads', true),
    ('merges', NULL, 20, '/merges', true),
    ('capture', NULL, 40, NULL, true),
    ('properties', 'capture', 41, '/properties', true),
    ('catalogs', 'capture', 42, '/catalogs', true),
    ('connectors', 'capture', 43, '/connectors', true),
    ('commercial', NULL, 50, NULL, true),
    ('prices', 'commercial', 51, '/prices', true),
    ('approvals', 'commercial', 52, '/approvals', true),
    ('prompts', 'commercial', 53, '/prompts', true),
    ('privacy', NULL, 60, '/privacy', true),
    ('platform', NULL, 70, NULL, true),
    ('users', 'platform', 71, '/users', true),
    ('roles', 'platform', 72, '/roles', true),
    ('units', 'platform', 73, '/units', true),
    ('service_accounts', 'platform', 74, '/service-accounts', true),
    ('uploads', 'platform', 75, '/uploads', true),
    ('settings', 'platform', 76, '/settings', true),
    ('history', 'platform', 77, '/history', true),
    ('explorer', 'platform', 78, '/explorer', true);

-- A permission's area is stored: it is not always the first word of its code.
CREATE TABLE permissions (
    code text CONSTRAINT pk_permissions PRIMARY KEY CONSTRAINT ck_permissions__code CHECK (code ~ '^[a-z_]+(\.[a-z_]+){2,}$'),
    area text NOT NULL CONSTRAINT fk_permissions__area REFERENCES areas
);
INSERT INTO permissions (code, area) VALUES
    ('leads.list.read', 'leads'),
    ('leads.contacts.reveal', 'leads'),
    ('leads.contacts.export', 'leads'),
    ('leads.attributes.remove', 'leads'),
    ('leads.merges.read', 'merges'),
    ('leads.merges.decide', 'merges'),
    ('leads.matching.manage', 'merges'),
    ('reports.funnel.read', 'reports'),
    ('capture.properties.read', 'properties'),
    ('capture.properties.manage', 'properties'),
    ('capture.catalog.read', 'catalogs'),
    ('capture.catalog.manage', 'catalogs'),
    ('connectors.deliveries.read', 'connectors'),
    ('connectors.settings.manage', 'connectors'),
    ('connectors.pipelines.manage', 'connectors'),
    ('connectors.imports.run', 'connectors'),
    ('commercial.prices.read', 'prices'),
    ('commercial.prices.manage', 'prices'),
    ('commercial.discounts.request', 'approvals'),
    ('commercial.discounts.approve', 'approvals'),
    ('commercial.limits.manage', 'approvals'),
    ('ai.prompts.read', 'prompts'),
    ('ai.prompts.manage', 'prompts'),
    ('privacy.access_log.read', 'privacy'),
    ('privacy.requests.answer', 'privacy'),
    ('privacy.people.erase', 'privacy'),
    ('privacy.retention.manage', 'privacy'),
    ('platform.users.read', 'users'),
    ('platform.users.manage', 'users'),
    ('platform.roles.manage', 'roles'),
    ('platform.units.manage', 'units'),
    ('platform.service_accounts.manage', 'service_accounts'),
    ('platform.uploads.edit', 'uploads'),
    ('platform.uploads.manage', 'uploads'),
    ('platform.settings.manage', 'settings'),
    ('platform.history.read', 'history'),
    ('platform.explorer.use', 'explorer');
GRANT SELECT ON areas, permissions TO cortex_institutional;

CREATE TABLE roles (
    LIKE versioned,
    name            text NOT NULL,
    permissions     text[] NOT NULL,
    all_permissions boolean NOT NULL, -- those of later releases too
    CONSTRAINT pk_roles PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_roles__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CREATE UNIQUE INDEX ux_roles__name ON roles (tenant_id, lower(name)) WHERE deleted_at IS NULL;
CALL grant_by_tenant('roles', 'SELECT, INSERT, UPDATE');

-- Which part of the institution an operator is from. It grants nothing.
CREATE TABLE units (
    LIKE versioned,
    name text NOT NULL,
    CONSTRAINT pk_units PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_units__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CREATE UNIQUE INDEX ux_units__name ON units (tenant_id, lower(name)) WHERE deleted_at IS NULL;
CALL grant_by_tenant('units', 'SELECT, INSERT, UPDATE');

-- An address, and nothing that a tenant can change. The salt lets one hash be tried against all of its memberships.
CREATE TABLE users (
    id         uuid CONSTRAINT pk_users PRIMARY KEY,
    email      text NOT NULL CONSTRAINT ux_users__email UNIQUE,
    salt       bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
GRANT SELECT, INSERT ON users TO cortex_institutional;
GRANT SELECT ON users TO cortex_institutional_all;

-- The password is the membership's, not the user's, so nothing that one tenant does to it opens another.
CREATE TABLE memberships (
    LIKE versioned,
    user_id        uuid NOT NULL CONSTRAINT fk_memberships__user REFERENCES users,
    email          text NOT NULL,
    name           text NOT NULL,
    role_id        uuid NOT NULL,
    unit_id        uuid,
    password_hash  bytea,
    link_issued_at timestamptz NOT NULL,
    known_to       uuid[],
    CONSTRAINT pk_memberships PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_memberships__role FOREIGN KEY (tenant_id, role_id) REFERENCES roles,
    CONSTRAINT fk_memberships__unit FOREIGN KEY (tenant_id, unit_id) REFERENCES units
);
COMMENT ON COLUMN memberships.password_hash IS 'Null until the invitation is accepted.';
COMMENT ON COLUMN memberships.known_to IS 'Who, administrators aside, could have chosen the password: whoever issued its link, and whoever could act as them.';
CREATE UNIQUE INDEX ux_memberships__user ON memberships (user_id, tenant_id) WHERE deleted_at IS NULL;
CALL grant_by_tenant('memberships', 'SELECT, INSERT, UPDATE');
CALL grant_across_tenants('memberships', 'SELECT, UPDATE (password_hash)');

-- An invitation or a password reset. A membership has one at a time, and it works once.
CREATE TABLE links (
    tenant_id     uuid NOT NULL,
    membership_id uuid NOT NULL,
    secret_hash   bytea NOT NULL CONSTRAINT ux_links__secret UNIQUE,
    known_to      uuid[],
    created_by    uuid NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now(),
    expires_at    timestamptz NOT NULL,
    CONSTRAINT pk_links PRIMARY KEY (tenant_id, membership_id),
    CONSTRAINT fk_links__membership FOREIGN KEY (tenant_id, membership_id) REFERENCES memberships
);
CALL grant_by_tenant('links', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('links', 'SELECT');

CREATE TABLE service_accounts (
    LIKE versioned,
    name                  text NOT NULL,
    role_id               uuid NOT NULL,
    reveal_budget         integer NOT NULL,
    secret_hash           bytea NOT NULL,
    secret_issued_at      timestamptz NOT NULL,
    previous_secret_hash  bytea,
    previous_secret_until timestamptz,
    known_to              uuid[],
    CONSTRAINT pk_service_accounts PRIMARY KEY (id),
    CONSTRAINT fk_service_accounts__role FOREIGN KEY (tenant_id, role_id) REFERENCES roles
);
COMMENT ON COLUMN service_accounts.known_to IS 'Who, administrators aside, was shown a secret that may still work, and whoever could act as them.';
CREATE UNIQUE INDEX ux_service_accounts__name ON service_accounts (tenant_id, lower(name)) WHERE deleted_at IS NULL;
CALL grant_by_tenant('service_accounts', 'SELECT, INSERT, UPDATE');
CALL grant_across_tenants('service_accounts', 'SELECT');

-- A session opens the memberships that have the password that it was opened with, one at a time.
CREATE TABLE sessions (
    secret_hash      bytea CONSTRAINT pk_sessions PRIMARY KEY,
    user_id          uuid NOT NULL CONSTRAINT fk_sessions__user REFERENCES users,
    password_hash    bytea NOT NULL,
    active_tenant_id uuid NOT NULL CONSTRAINT fk_sessions__tenant REFERENCES tenants,
    created_at       timestamptz NOT NULL DEFAULT now(),
    expires_at       timestamptz NOT NULL
);
CREATE INDEX ix_sessions__expires_at ON sessions (expires_at);
GRANT SELECT, INSERT, UPDATE, DELETE ON sessions TO cortex_institutional_all;

-- Guesses at a password, counted by source and by address, whether or not it has an account.
CREATE TABLE sign_in_attempts (
    counter_hash bytea CONSTRAINT pk_sign_in_attempts PRIMARY KEY,
    failures     integer NOT NULL,
    expires_at   timestamptz NOT NULL
);
CREATE INDEX ix_sign_in_attempts__expires_at ON sign_in_attempts (expires_at);
GRANT SELECT, INSERT, UPDATE, DELETE ON sign_in_attempts TO cortex_institutional_all;
