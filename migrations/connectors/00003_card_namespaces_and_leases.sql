-- Cards belong to a connector, and a delivery that is being sent is marked as such.

-- +goose Up
-- The namespace of a CRM connector's cards is its id, unless it has a row here.
CREATE TABLE card_namespaces (
    connector_id uuid CONSTRAINT pk_card_namespaces PRIMARY KEY,
    tenant_id    uuid NOT NULL,
    namespace    text NOT NULL,
    CONSTRAINT ux_card_namespaces__namespace UNIQUE (tenant_id, namespace)
);

-- The cards stored so far are known by a short name, so its connector takes that name for good. Where several
-- have the name, the one that has reported cards takes it. If several have, nobody can tell whose each card is,
-- and none takes it. The owner sees every tenant's rows only while the policy is not forced.
ALTER TABLE replicas NO FORCE ROW LEVEL SECURITY;
ALTER TABLE arrivals NO FORCE ROW LEVEL SECURITY;
WITH crms AS (
    SELECT id, tenant_id, config #>> '{settings,system}' AS short_name,
        EXISTS (SELECT FROM arrivals a WHERE a.tenant_id = r.tenant_id AND a.source_id = r.id) AS has_reported
    FROM replicas r
    WHERE kind = 'connector' AND config ->> 'kind' = 'crm' AND deleted_at IS NULL
)
INSERT INTO card_namespaces (connector_id, tenant_id, namespace)
SELECT id, tenant_id, short_name FROM crms own
WHERE NOT EXISTS (
    SELECT FROM crms rival
    WHERE (rival.tenant_id, rival.short_name) = (own.tenant_id, own.short_name) AND rival.id <> own.id
        AND (rival.has_reported OR NOT own.has_reported));
ALTER TABLE replicas FORCE ROW LEVEL SECURITY;
ALTER TABLE arrivals FORCE ROW LEVEL SECURITY;
CALL grant_by_tenant('card_namespaces', 'SELECT');

ALTER TABLE deliveries ADD leased_until timestamptz;
COMMENT ON COLUMN deliveries.leased_until IS 'Set while a replica is sending it. That replica keeps moving it on.';
