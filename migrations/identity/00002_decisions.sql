-- How people came to be one or two, and what is still in doubt.

-- +goose Up

CREATE TABLE matching_weights (
    id                     uuid NOT NULL CONSTRAINT ux_matching_weights__id UNIQUE,
    tenant_id              uuid NOT NULL,
    version                integer NOT NULL,
    weights                jsonb NOT NULL,
    placeholder_count      integer NOT NULL,
    placeholders_encrypted bytea,
    placeholder_hashes     bytea[] NOT NULL,
    command_id             uuid,
    created_at             timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_matching_weights PRIMARY KEY (tenant_id, version)
);
COMMENT ON COLUMN matching_weights.placeholders_encrypted IS 'Only the current version keeps its list, so what is taken off it is gone.';
CALL grant_by_tenant('matching_weights', 'SELECT, INSERT, UPDATE (placeholders_encrypted, placeholder_hashes)');

-- What operators asked, and the answer, which is given again if the command comes again.
CREATE TABLE commands (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL,
    fact_type        text NOT NULL,
    actor_id         uuid NOT NULL,
    actor_name       text NOT NULL,
    reason_encrypted bytea,
    people           uuid[],
    rule             text NOT NULL,
    refusal          text NOT NULL,
    created_at       timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_commands PRIMARY KEY (id, tenant_id)
);
COMMENT ON COLUMN commands.reason_encrypted IS 'Kept only if the command was applied.';
COMMENT ON COLUMN commands.people IS 'Whom it was about, and so whom its reason may name.';
CALL grant_by_tenant('commands', 'SELECT, INSERT, UPDATE (reason_encrypted)');

-- Lineage, which is only ever added to. A join is a submission given to a person who
-- already existed. A join or merge stands until a later row undoes it.
CREATE TABLE person_merges (
    id              uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    kind            text NOT NULL CONSTRAINT ck_person_merges__kind CHECK (kind IN ('join', 'merge', 'detach', 'unmerge')),
    person_id       uuid NOT NULL,
    other_id        uuid,
    submission_id   uuid,
    undoes_id       uuid CONSTRAINT ux_person_merges__undoes UNIQUE,
    signal          text NOT NULL,
    confidence      double precision NOT NULL,
    weights_version integer NOT NULL,
    source_event_id uuid NOT NULL,
    command_id      uuid,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    CONSTRAINT pk_person_merges PRIMARY KEY (id, tenant_id),
    CONSTRAINT fk_person_merges__person FOREIGN KEY (person_id, tenant_id) REFERENCES people,
    CONSTRAINT fk_person_merges__other FOREIGN KEY (other_id, tenant_id) REFERENCES people,
    CONSTRAINT fk_person_merges__undoes FOREIGN KEY (undoes_id, tenant_id) REFERENCES person_merges,
    CONSTRAINT fk_person_merges__weights FOREIGN KEY (tenant_id, weights_version) REFERENCES matching_weights,
    CONSTRAINT fk_person_merges__command FOREIGN KEY (command_id, tenant_id) REFERENCES commands DEFERRABLE INITIALLY DEFERRED
);
COMMENT ON COLUMN person_merges.submission_id IS 'It has no foreign key, since lineage outlives an erasure.';
COMMENT ON COLUMN person_merges.other_id IS 'Who was absorbed into the person, or came out of them.';
CREATE INDEX ix_person_merges__person ON person_merges (person_id);
CREATE INDEX ix_person_merges__other ON person_merges (other_id) WHERE other_id IS NOT NULL;
CREATE INDEX ix_person_merges__submission ON person_merges (submission_id) WHERE submission_id IS NOT NULL;
CALL grant_by_tenant('person_merges', 'SELECT, INSERT');
CALL grant_across_tenants('person_merges', 'SELECT (id, tenant_id)');

-- The review queue. A rejected row is permanent, and holds for whomever its two ids come to stand for.
-- A pending one is superseded when a merge or a rejection elsewhere has answered it.
CREATE TABLE merge_candidates (
    id              uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    person_a        uuid NOT NULL,
    person_b        uuid NOT NULL,
    signal          text NOT NULL,
    signal_on       text NOT NULL,
    confidence      double precision NOT NULL,
    weights_version integer NOT NULL,
    status          text NOT NULL CONSTRAINT ck_merge_candidates__status CHECK (status IN ('pending', 'merged', 'rejected', 'superseded')),
    command_id      uuid,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at      timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_merge_candidates PRIMARY KEY (id, tenant_id),
    CONSTRAINT ck_merge_candidates__order CHECK (person_a < person_b),
    CONSTRAINT fk_merge_candidates__a FOREIGN KEY (person_a, tenant_id) REFERENCES people,
    CONSTRAINT fk_merge_candidates__b FOREIGN KEY (person_b, tenant_id) REFERENCES people,
    CONSTRAINT fk_merge_candidates__command FOREIGN KEY (command_id, tenant_id) REFERENCES commands DEFERRABLE INITIALLY DEFERRED
);
CREATE UNIQUE INDEX ux_merge_candidates__pending ON merge_candidates (person_a, person_b) WHERE status = 'pending';
CREATE INDEX ix_merge_candidates__a ON merge_candidates (person_a);
CREATE INDEX ix_merge_candidates__b ON merge_candidates (person_b);
CREATE INDEX ix_merge_candidates__status ON merge_candidates (tenant_id, status, created_at, id);
CALL grant_by_tenant('merge_candidates', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('merge_candidates', 'SELECT (id, tenant_id)');

-- The people whom an operator has said that this one is not.
CREATE FUNCTION kept_apart_from(person uuid) RETURNS uuid[] LANGUAGE sql STABLE
RETURN ARRAY(
    SELECT survivor(person_b) FROM merge_candidates WHERE status = 'rejected' AND person_a = ANY ((SELECT ids_of(person))::uuid[])
    UNION
    SELECT survivor(person_a) FROM merge_candidates WHERE status = 'rejected' AND person_b = ANY ((SELECT ids_of(person))::uuid[]));
