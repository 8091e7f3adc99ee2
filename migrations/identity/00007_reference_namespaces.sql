-- An outside id is known within a namespace, so two CRMs with one short name can each have a card of that number.

-- +goose Up
-- A generated column fills in every tenant's rows, where an UPDATE would be subject to the policy.
ALTER TABLE external_refs ADD namespace text NOT NULL GENERATED ALWAYS AS (system) STORED;
ALTER TABLE external_refs ALTER namespace DROP EXPRESSION;
ALTER TABLE external_refs DROP CONSTRAINT pk_external_refs,
    ADD CONSTRAINT pk_external_refs PRIMARY KEY (tenant_id, namespace, external_id);
COMMENT ON COLUMN external_refs.namespace IS 'A CRM connector''s own, and otherwise the system.';
