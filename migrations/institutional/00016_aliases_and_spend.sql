-- A tenant joins the spellings of its sources and campaigns, and loads what it spends on ads.

-- +goose Up

INSERT INTO permissions (code, area) VALUES ('reports.spend.manage', 'reports'), ('reports.aliases.manage', 'reports');

CREATE TABLE aliases (
    LIKE versioned,
    kind      text NOT NULL CONSTRAINT ck_aliases__kind CHECK (kind IN ('source', 'campaign')),
    name      text NOT NULL,
    spellings text[] NOT NULL,
    CONSTRAINT pk_aliases PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_aliases__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CALL grant_by_tenant('aliases', 'SELECT, INSERT, UPDATE');
