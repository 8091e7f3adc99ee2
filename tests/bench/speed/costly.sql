-- 200 browsers, each with a full page of everything. Their newest 200 events are ordinary. The older ones are as large
-- as the edge allows: those of type doc_read in text, and those of type click in the number of values.

CREATE TEMP TABLE browsers AS
SELECT current_tenant() AS tenant, gen_random_uuid() AS lead, property_id AS property, id AS key
FROM ingest_keys, generate_series(1, 200) WHERE tenant_id = current_tenant() AND kind = 'write_key';

CREATE TEMP TABLE visits AS
SELECT browsers.*, gen_random_uuid() AS session, now() - n * interval '1 second' AS at FROM browsers, generate_series(1, 200) AS n;

SELECT make_event_partitions(now() - interval '2 days', now());

INSERT INTO leads (tenant_id, id, birth_source, property_id, is_robot, has_submission, consent, consent_at, first_seen_at, last_seen_at)
SELECT tenant, lead, 'web', property, false, true, '{"analytics": "granted", "ads": "granted"}', now(), now(), now() FROM browsers;

INSERT INTO sessions (tenant_id, id, lead_id, property_id, ingest_key_id, is_robot, started_at, last_seen_at, consent_state, consent_ads,
    consent_source, utm_source, utm_medium, utm_campaign, utm_term, utm_content, utm_id, acquisition_params, is_uncounted)
SELECT tenant, session, lead, property, key, false, at, at, 'granted', 'granted', '', '', '', '', '', '', '', '{}', false FROM visits;

INSERT INTO events (tenant_id, id, lead_id, session_id, consented, occurred_at, event_type, url, referrer, source_ref, metadata, redactions)
SELECT tenant, gen_random_uuid(), lead, session, true, at - age, type, url, 'https://www.google.com/', '', metadata, 0
FROM visits, (VALUES
    ('page_view', interval '0', 'https://vestibular.aurora.example/cursos/direito', NULL),
    ('doc_read', interval '1 hour', 'https://aurora.example/' || repeat('x', 1900), jsonb_build_object('text', repeat('<', 8000))),
    ('click', interval '2 hours', 'https://aurora.example/', jsonb_build_object('list', array_fill(0, ARRAY[4000])))
) AS kinds (type, age, url, metadata);

INSERT INTO submissions (tenant_id, id, lead_id, session_id, property_id, submitted_at, url, source_ref, campaign, consent, processed, person_id)
SELECT tenant, gen_random_uuid(), lead, session, property, at, '', '', '{}', '{"analytics": "granted", "ads": "granted"}', true, gen_random_uuid()
FROM visits;

ANALYZE;
