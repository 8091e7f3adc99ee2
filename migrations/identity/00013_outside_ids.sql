-- A person can be found by an outside id.

-- +goose Up
CREATE INDEX ix_external_refs__id ON external_refs (tenant_id, external_id);

-- The person whom a person's or a submission's id stands for now. Null if the tenant has neither.
CREATE FUNCTION person_of(subject uuid) RETURNS uuid LANGUAGE sql STABLE
RETURN coalesce(survivor(subject), (SELECT person_id FROM submissions WHERE id = subject));
