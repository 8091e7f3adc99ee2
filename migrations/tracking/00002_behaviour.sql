-- Browsers and what they did. Nothing here is personal data in clear.

-- +goose Up

CREATE DOMAIN consent_state AS text CONSTRAINT ck_consent_state CHECK (VALUE IN ('granted', 'denied', 'absent'));

CREATE TABLE leads (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL,
    birth_source     text NOT NULL CONSTRAINT ck_leads__birth_source CHECK (birth_source IN ('web', 'webhook', 'whatsapp', 'checkout', 'import')),
    property_id      uuid NOT NULL,
    is_robot         boolean NOT NULL,
    has_submission   boolean NOT NULL,
    consent          jsonb NOT NULL,
    consent_at       timestamptz NOT NULL,
    first_seen_at    timestamptz NOT NULL,
    last_seen_at     timestamptz NOT NULL,
    sharing_state    text NOT NULL DEFAULT 'single' CONSTRAINT ck_leads__sharing_state CHECK (sharing_state IN ('single', 'shared')),
    person_id        uuid,
    identity_version bigint NOT NULL DEFAULT 0,
    withdrawn        text[] NOT NULL DEFAULT '{}',
    is_closed        boolean NOT NULL DEFAULT false,
    created_at       timestamptz NOT NULL DEFAULT now(),
    updated_at       timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_leads PRIMARY KEY (tenant_id, id),
    CONSTRAINT ck_leads__shared_has_no_person CHECK (sharing_state = 'single' OR person_id IS NULL)
);
COMMENT ON COLUMN leads.person_id IS 'A person in identity. Null while anonymous, and when shared.';
COMMENT ON COLUMN leads.property_id IS 'A property in institutional. The nil UUID for a lead that no page or webhook sent.';
COMMENT ON COLUMN leads.consent_at IS 'When the browser last said so, by its own clock.';
COMMENT ON COLUMN leads.withdrawn IS 'What its person refused through an operator. No banner grants it again until they send a form.';
COMMENT ON COLUMN leads.is_closed IS 'One of its users was erased. It stays for the submissions of the others, and its browser gets a new lead.';
-- The condition is always true. It keeps the index from queries that do not mention the time: for a tenant that
-- looks small, the planner would read all its rows through it to find one, and a prepared statement keeps that plan.
CREATE INDEX ix_leads__last_seen ON leads (tenant_id, last_seen_at, id, first_seen_at) WHERE last_seen_at IS NOT NULL;
-- The few that came back after their first day: only they can be listed far above the visit that a filter asks for.
CREATE INDEX ix_leads__returned ON leads (tenant_id, last_seen_at, id, first_seen_at) WHERE last_seen_at - first_seen_at > interval '24 hours';
CREATE INDEX ix_leads__person ON leads (tenant_id, person_id) WHERE person_id IS NOT NULL;
CALL grant_by_tenant('leads', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('leads', 'SELECT (tenant_id)');

-- How a browser is recognised without its cookie.
CREATE TABLE lead_keys (
    tenant_id         uuid NOT NULL,
    matching_key_hash bytea NOT NULL,
    lead_id           uuid NOT NULL,
    created_at        timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_lead_keys PRIMARY KEY (tenant_id, matching_key_hash),
    CONSTRAINT fk_lead_keys__lead FOREIGN KEY (tenant_id, lead_id) REFERENCES leads
);
CREATE INDEX ix_lead_keys__lead ON lead_keys (lead_id);
CALL grant_by_tenant('lead_keys', 'SELECT, INSERT, DELETE');

CREATE TABLE sessions (
    id                 uuid NOT NULL,
    tenant_id          uuid NOT NULL,
    lead_id            uuid NOT NULL,
    property_id        uuid NOT NULL,
    ingest_key_id      uuid NOT NULL,
    is_robot           boolean NOT NULL,
    started_at         timestamptz NOT NULL,
    last_seen_at       timestamptz NOT NULL,
    consent_state      consent_state NOT NULL,
    consent_ads        consent_state NOT NULL,
    consent_source     text NOT NULL,
    consent_at         timestamptz GENERATED ALWAYS AS (
        CASE WHEN consent_state <> 'absent' OR consent_ads <> 'absent' THEN started_at END) STORED,
    utm_source         varchar(255) NOT NULL,
    utm_medium         varchar(255) NOT NULL,
    utm_campaign       varchar(255) NOT NULL,
    utm_term           varchar(255) NOT NULL,
    utm_content        varchar(255) NOT NULL,
    utm_id             varchar(255) NOT NULL,
    acquisition_params jsonb NOT NULL,
    has_forms          boolean NOT NULL DEFAULT false,
    is_uncounted       boolean NOT NULL DEFAULT true,
    counted            jsonb,
    created_at         timestamptz NOT NULL DEFAULT now(),
    updated_at         timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_sessions PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_sessions__lead FOREIGN KEY (tenant_id, lead_id) REFERENCES leads
) WITH (fillfactor = 80);
-- No index holds last_seen_at, so that extending a session touches no index.
CREATE INDEX ix_sessions__lead ON sessions (tenant_id, lead_id, started_at, id);
CREATE INDEX ix_sessions__time ON sessions (tenant_id, started_at, id) WHERE started_at IS NOT NULL; -- as for ix_leads__last_seen
CREATE INDEX ix_sessions__campaign ON sessions (tenant_id, utm_campaign, started_at) WHERE utm_campaign <> '';
CREATE INDEX ix_sessions__uncounted ON sessions (tenant_id) WHERE is_uncounted;
COMMENT ON COLUMN sessions.counted IS 'What it adds to the daily totals. is_uncounted says that this may be behind.';
CALL grant_by_tenant('sessions', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('sessions', 'SELECT (tenant_id, is_uncounted)');

-- Partitioned by consent, then by month, so that each retention period ends with a DROP.
-- The writer holds the lead's lock, so no foreign key has to be checked for each event.
CREATE TABLE events (
    id            uuid NOT NULL,
    tenant_id     uuid NOT NULL,
    lead_id       uuid NOT NULL,
    session_id    uuid NOT NULL,
    consented     boolean NOT NULL,
    occurred_at   timestamptz NOT NULL,
    event_type    varchar(60) NOT NULL,
    url           text NOT NULL,
    referrer      text NOT NULL,
    source_ref    text NOT NULL,
    metadata      jsonb,
    redactions    integer NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_events PRIMARY KEY (tenant_id, lead_id, occurred_at, id, consented)
) PARTITION BY LIST (consented);
COMMENT ON COLUMN events.redactions IS 'How many personal values were removed from this event.';
CREATE TABLE events_consented PARTITION OF events FOR VALUES IN (true) PARTITION BY RANGE (occurred_at);
CREATE TABLE events_base PARTITION OF events FOR VALUES IN (false) PARTITION BY RANGE (occurred_at);
CALL grant_by_tenant('events', 'SELECT, INSERT, DELETE');

-- The service owns no table, so it makes partitions through this. Attaching a
-- finished table, unlike creating a partition in place, does not block writers.
-- +goose StatementBegin
CREATE FUNCTION make_event_partitions(since timestamptz, until timestamptz) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = tracking, pg_temp SET timezone = 'UTC' AS $$
DECLARE
    month  timestamptz;
    parent text;
    child  text;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('event partitions', 0));
    FOR month IN SELECT generate_series(date_trunc('month', since), until, '1 month') LOOP
        FOREACH parent IN ARRAY ARRAY['events_consented', 'events_base'] LOOP
            child := parent || to_char(month, '_YYYY_MM');
            CONTINUE WHEN EXISTS (SELECT FROM pg_tables WHERE schemaname = 'tracking' AND tablename = child);
            EXECUTE format('CREATE TABLE %I (LIKE events INCLUDING DEFAULTS)', child);
            EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
                parent, child, month, month + interval '1 month');
        END LOOP;
    END LOOP;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION make_event_partitions FROM PUBLIC;
GRANT EXECUTE ON FUNCTION make_event_partitions TO cortex_tracking_all;

-- Drops one of a tier's months that ended by a time, and says whether there was one. It gives up sooner than keep writers waiting.
-- +goose StatementBegin
CREATE FUNCTION drop_event_partition(of_consented boolean, ended_by timestamptz) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = tracking, pg_temp SET timezone = 'UTC' SET lock_timeout = '500ms' AS $$
DECLARE
    prefix text := CASE WHEN of_consented THEN 'events_consented_' ELSE 'events_base_' END;
    child  text;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('event partitions', 0));
    SELECT min(tablename) INTO child FROM pg_tables
    WHERE schemaname = 'tracking' AND starts_with(tablename, prefix) AND tablename < prefix || to_char(ended_by, 'YYYY_MM');
    IF child IS NOT NULL THEN
        EXECUTE format('DROP TABLE %I', child);
    END IF;
    RETURN child IS NOT NULL;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION drop_event_partition FROM PUBLIC;
GRANT EXECUTE ON FUNCTION drop_event_partition TO cortex_tracking_all;

-- A unique index on events would have to include the time, which a retry can change.
CREATE TABLE event_dedup (
    tenant_id       uuid NOT NULL,
    client_event_id uuid NOT NULL,
    submission_id   uuid,
    digest          bytea,
    created_at      timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_event_dedup PRIMARY KEY (tenant_id, client_event_id)
);
COMMENT ON COLUMN event_dedup.digest IS 'Keyed hashes of this id with each of the form''s values, to tell a repeat from a fuller report or a reused id.';
CREATE INDEX ix_event_dedup__age ON event_dedup USING brin (created_at) WITH (autosummarize = on);
CALL grant_by_tenant('event_dedup', 'SELECT, INSERT, UPDATE');
CALL grant_across_tenants('event_dedup', 'SELECT, DELETE');

-- The same check as on every table, but the tenant is read once for a statement, not once for each row.
ALTER POLICY own_tenant ON events WITH CHECK (tenant_id = (SELECT current_tenant()));
ALTER POLICY own_tenant ON event_dedup WITH CHECK (tenant_id = (SELECT current_tenant()));

-- What each outside tool knows a consenting browser by. It is the way back from that tool.
CREATE TABLE pseudonyms (
    tenant_id  uuid NOT NULL,
    lead_id    uuid NOT NULL,
    tool       text NOT NULL,
    pseudonym  text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_pseudonyms PRIMARY KEY (tenant_id, pseudonym),
    CONSTRAINT fk_pseudonyms__lead FOREIGN KEY (tenant_id, lead_id) REFERENCES leads
);
CREATE INDEX ix_pseudonyms__lead ON pseudonyms (tenant_id, lead_id);
CALL grant_by_tenant('pseudonyms', 'SELECT, INSERT, DELETE');

-- Names that traffic has shown, and when: never a value. The internet feeds this
-- table, so each kind has a cap, past which new names are counted under ''.
CREATE TABLE sightings (
    tenant_id     uuid NOT NULL,
    kind          text NOT NULL CONSTRAINT ck_sightings__kind CHECK (kind IN ('acquisition_param', 'business_key', 'refused_field', 'refusal', 'key_page')),
    owner_id      uuid NOT NULL,
    name          text NOT NULL,
    first_seen_at timestamptz NOT NULL,
    last_seen_at  timestamptz NOT NULL,
    times         bigint NOT NULL,
    pages         text[] NOT NULL,
    CONSTRAINT pk_sightings PRIMARY KEY (tenant_id, kind, owner_id, name)
);
COMMENT ON COLUMN sightings.owner_id IS 'The property of a refusal or a refused field, the key of a page, and otherwise the nil UUID.';
CALL grant_by_tenant('sightings', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('sightings', 'SELECT, DELETE');
