-- The texts that are stored apart from their senders' own rows: the labels of the daily totals, and the sightings.
-- Each remembers its contributors, so that an erasure can remove a text that was one person's alone.

-- +goose Up

CREATE TABLE report_labels (
    tenant_id    uuid NOT NULL,
    id           uuid NOT NULL,
    kind         text NOT NULL CONSTRAINT ck_report_labels__kind
        CHECK (kind IN ('campaign', 'value', 'form', 'campaign_value', 'form_field')),
    parts        text[] NOT NULL,
    members      uuid[] NOT NULL,
    contributors uuid[] NOT NULL,
    charged_on   date,
    CONSTRAINT pk_report_labels PRIMARY KEY (tenant_id, id)
);
COMMENT ON TABLE report_labels IS 'The texts, and combinations of texts, that have rows of their own in daily_totals.';
COMMENT ON COLUMN report_labels.members IS 'The single labels that a combination is made of.';
COMMENT ON COLUMN report_labels.contributors IS
    'The leads and submissions that sent it, or only the nil UUID if it belongs to no one person.';
COMMENT ON COLUMN report_labels.charged_on IS 'The day whose allowance it took. Null if it took none.';
CREATE INDEX ix_report_labels__charged ON report_labels (tenant_id, charged_on, kind) WHERE charged_on IS NOT NULL;

COMMENT ON COLUMN daily_totals.labels IS 'A JSON null stands for "other", which no text can be mistaken for.';
GRANT DELETE ON daily_totals TO cortex_tracking;

ALTER TABLE sightings ADD contributors jsonb NOT NULL DEFAULT '{}';
COMMENT ON COLUMN sightings.contributors IS 'The browsers that sent each of its pages and, under "", its name.';

CREATE FUNCTION label_id(kind text, parts text[]) RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
RETURN encode(substr(sha256(convert_to(array_to_string(kind || parts, E'\x1f'), 'UTF8')), 1, 16), 'hex')::uuid;

-- The parts of each single label in a row of daily_totals, or null if the row's cut has none.
CREATE FUNCTION campaign_in(cut text, labels jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cut LIKE '_%:%' THEN ARRAY[labels->>0, labels->>1, labels->>2] END;

CREATE FUNCTION value_in(cut text, labels jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cut LIKE '%:_%' THEN ARRAY[substr(cut, strpos(cut, ':') + 1), labels->>-1] END;

CREATE FUNCTION form_in(cut text, labels jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cut = 'forms' THEN ARRAY[labels->>0] END;

-- Deletes a tenant's labels that have no contributor left, with their combinations, and moves their counts to "other".
-- +goose StatementBegin
CREATE PROCEDURE forget_unclaimed_labels(tenant uuid) LANGUAGE sql AS $$
    WITH forgotten AS (
        DELETE FROM report_labels WHERE tenant_id = tenant AND contributors = '{}' RETURNING id, kind, parts
    ), combinations AS (
        DELETE FROM report_labels WHERE tenant_id = tenant
            AND (members[1] IN (SELECT id FROM forgotten) OR members[2] IN (SELECT id FROM forgotten))
    ), removed AS (
        DELETE FROM daily_totals WHERE tenant_id = tenant AND (
            campaign_in(cut, labels) IN (SELECT parts FROM forgotten WHERE kind = 'campaign')
            OR value_in(cut, labels) IN (SELECT parts FROM forgotten WHERE kind = 'value')
            OR form_in(cut, labels) IN (SELECT parts FROM forgotten WHERE kind = 'form'))
        RETURNING *
    ), relabelled AS (
        SELECT cut, day, property_id, metric, count, CASE
            WHEN cut = 'forms' AND labels->>1 = '' THEN '[null, ""]'::jsonb
            WHEN cut = 'forms' THEN '[null, null]'
            ELSE CASE
                WHEN campaign_in(cut, labels) IS NULL THEN '[]'::jsonb
                WHEN campaign_in(cut, labels) IN (SELECT parts FROM forgotten WHERE kind = 'campaign')
                    THEN '[null, null, null]'
                ELSE to_jsonb(campaign_in(cut, labels))
            END || CASE
                WHEN value_in(cut, labels) IS NULL THEN '[]'::jsonb
                WHEN value_in(cut, labels) IN (SELECT parts FROM forgotten WHERE kind = 'value') THEN '[null]'
                ELSE jsonb_build_array(labels->-1)
            END
        END AS labels
        FROM removed
    )
    INSERT INTO daily_totals AS total (tenant_id, cut, day, property_id, labels, metric, count)
    SELECT tenant, cut, day, property_id, labels, metric, sum(count) FROM relabelled
    GROUP BY cut, day, property_id, labels, metric
    ON CONFLICT ON CONSTRAINT pk_daily_totals DO UPDATE SET count = total.count + excluded.count
$$;
-- +goose StatementEnd

-- Turns a list of ids into a set of contributors, as the package contributors does in Go.
CREATE FUNCTION contributor_set(ids uuid[]) RETURNS uuid[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cardinality(ids) > 50 OR '00000000-0000-0000-0000-000000000000' = ANY (ids)
    THEN '{00000000-0000-0000-0000-000000000000}' ELSE ids END;

-- Joins two values of sightings.contributors, and keeps those of the name and of the pages that are listed.
CREATE FUNCTION merge_contributors(stored jsonb, added jsonb, pages text[]) RETURNS jsonb LANGUAGE sql STABLE
RETURN (
    SELECT coalesce(jsonb_object_agg(key, contributor_set(ids)), '{}') FROM (
        SELECT key, array_agg(DISTINCT id::uuid) AS ids
        FROM (SELECT * FROM jsonb_each(stored) UNION ALL SELECT * FROM jsonb_each(added)) AS sets,
            jsonb_array_elements_text(value) AS id
        WHERE key = '' OR key = ANY (pages)
        GROUP BY key
    ) AS merged);

-- The rest gives contributors to what is already stored. It reads every tenant's rows as the tables' owner.
ALTER TABLE daily_totals NO FORCE ROW LEVEL SECURITY;
ALTER TABLE counted_submissions NO FORCE ROW LEVEL SECURITY;
ALTER TABLE sessions NO FORCE ROW LEVEL SECURITY;
ALTER TABLE events NO FORCE ROW LEVEL SECURITY;
ALTER TABLE sightings NO FORCE ROW LEVEL SECURITY;
ALTER TABLE tombstones NO FORCE ROW LEVEL SECURITY;

-- A row that is missing has either expired or been erased. For each tenant that has erased somebody, this is the
-- day from which nothing can have expired yet. An event may be dated 30 days before the database was made.
CREATE TEMPORARY TABLE erasing_tenants ON COMMIT DROP AS
SELECT tenant_id, CASE
    WHEN (SELECT min(tstamp) FROM tracking_migrations) - interval '32 days' > cutoff THEN '-infinity'
    ELSE cutoff::date + 2 END AS unexpired_from
FROM (SELECT DISTINCT tenant_id FROM tombstones) AS tenants,
    LATERAL (SELECT date_trunc('month', now()) - interval '6 months') AS retention (cutoff);

-- Each time that a stored session or submission is counted under a label. Those that are weighed can be compared
-- with the totals below: they are the visits, the forms seen, and the submissions by their last touch.
CREATE TEMPORARY TABLE label_uses ON COMMIT DROP AS
SELECT tenant_id, label_id(kind, parts) AS id, contributor, (counted->>'day')::date AS day, is_weighed
FROM (
    SELECT tenant_id, lead_id, counted, 'campaign', ARRAY[
        coalesce(counted#>>'{campaign,s}', ''), coalesce(counted#>>'{campaign,m}', ''),
        coalesce(counted#>>'{campaign,n}', '')], true
    FROM sessions WHERE counted->'campaign' IS NOT NULL
    UNION ALL
    SELECT tenant_id, lead_id, counted, 'form', ARRAY[mark->>0], true
    FROM sessions, jsonb_array_elements(counted->'marks') AS mark WHERE mark->>2 = 'seen'
    UNION ALL
    SELECT tenant_id, submission_id, counted, 'campaign',
        ARRAY[coalesce(campaign->>'s', ''), coalesce(campaign->>'m', ''), coalesce(campaign->>'n', '')],
        touch = 'last' AND counted->'steps' @> '"submissions"'
    FROM counted_submissions, unnest(ARRAY['first', 'last']) AS touch,
        LATERAL (SELECT counted->touch->'campaign') AS credited (campaign)
    WHERE campaign IS NOT NULL AND counted->'steps' <> 'null'
    UNION ALL
    SELECT tenant_id, submission_id, counted, 'value', ARRAY[key, value], counted->'steps' @> '"submissions"'
    FROM counted_submissions, jsonb_each_text(counted->'fields') WHERE counted->'steps' <> 'null'
) AS uses (tenant_id, contributor, counted, kind, parts, is_weighed);

-- Every label of the totals is known. It is common if an expired browser may have sent it: that is, if the totals
-- of the days that may have expired are more than the stored rows account for.
INSERT INTO report_labels (tenant_id, id, kind, parts, members, contributors)
SELECT tenant_id, id, kind, parts, '{}', CASE
    WHEN stored.old_count > coalesce(used.old_count, 0) THEN '{00000000-0000-0000-0000-000000000000}'
    ELSE contributor_set(coalesce(used.contributors, '{}')) END
FROM (
    SELECT tenant_id, label_id(kind, parts) AS id, kind, parts,
        sum(count) FILTER (WHERE is_weighed AND day < coalesce(unexpired_from, 'infinity')) AS old_count
    FROM daily_totals LEFT JOIN erasing_tenants USING (tenant_id), LATERAL (VALUES
        ('campaign', nullif(campaign_in(cut, labels), '{"","",""}'), cut = 'last:' AND metric IN ('visits', 'submissions')),
        ('value', value_in(cut, labels), cut LIKE ':%' AND metric = 'submissions'),
        ('form', form_in(cut, labels), metric = 'seen')
    ) AS label (kind, parts, is_weighed)
    WHERE parts IS NOT NULL
    GROUP BY tenant_id, kind, parts
) AS stored LEFT JOIN (
    SELECT tenant_id, id, array_agg(DISTINCT contributor) AS contributors,
        count(*) FILTER (WHERE is_weighed AND day < coalesce(unexpired_from, 'infinity')) AS old_count
    FROM label_uses LEFT JOIN erasing_tenants USING (tenant_id)
    GROUP BY tenant_id, id
) AS used USING (tenant_id, id);

-- A form with no name has no text to erase.
UPDATE report_labels SET contributors = '{00000000-0000-0000-0000-000000000000}' WHERE kind = 'form' AND parts = '{""}';

INSERT INTO report_labels (tenant_id, id, kind, parts, members, contributors)
SELECT tenant_id, label_id('campaign_value', campaign || value), 'campaign_value', campaign || value,
    ARRAY[label_id('campaign', campaign), label_id('value', value)], '{00000000-0000-0000-0000-000000000000}'::uuid[]
FROM (
    SELECT DISTINCT tenant_id, campaign_in(cut, labels) AS campaign, value_in(cut, labels) AS value FROM daily_totals
) AS pairs
WHERE campaign <> '{"","",""}' AND value IS NOT NULL
UNION ALL
SELECT tenant_id, label_id('form_field', ARRAY[form, field]), 'form_field', ARRAY[form, field],
    ARRAY[label_id('form', ARRAY[form])], '{00000000-0000-0000-0000-000000000000}'
FROM (SELECT DISTINCT tenant_id, labels->>0 AS form, labels->>1 AS field FROM daily_totals WHERE cut = 'forms') AS pairs
WHERE field <> '';

-- A label that nobody is left to claim was that of people who have been erased.
-- +goose StatementBegin
DO $$
DECLARE
    tenant uuid;
BEGIN
    FOR tenant IN SELECT DISTINCT tenant_id FROM report_labels WHERE contributors = '{}' LOOP
        CALL forget_unclaimed_labels(tenant);
    END LOOP;
END $$;
-- +goose StatementEnd

-- The same for the sightings. A page is listed for 90 days, and events are kept for longer than that.
CREATE TEMPORARY TABLE page_senders ON COMMIT DROP AS
SELECT tenant_id, left(url, 500) AS page, contributor_set(array_agg(DISTINCT lead_id)) AS ids
FROM events
WHERE (tenant_id, left(url, 500)) IN (
    SELECT tenant_id, unnest(pages) FROM sightings UNION SELECT tenant_id, name FROM sightings WHERE kind = 'key_page')
GROUP BY tenant_id, page;
CREATE INDEX ON page_senders (tenant_id, page);

UPDATE sightings AS sighting SET contributors = jsonb_build_object('', ids)
FROM page_senders AS sender
WHERE kind = 'key_page' AND name <> '' AND (sender.tenant_id, sender.page) = (sighting.tenant_id, sighting.name);

UPDATE sightings AS sighting SET contributors = jsonb_build_object('', ids)
FROM (
    SELECT tenant_id, param, contributor_set(array_agg(DISTINCT lead_id)) AS ids
    FROM sessions, jsonb_object_keys(acquisition_params) AS param
    WHERE jsonb_typeof(acquisition_params) = 'object'
    GROUP BY tenant_id, param
) AS sender
WHERE kind = 'acquisition_param' AND (sender.tenant_id, sender.param) = (sighting.tenant_id, sighting.name);

-- A parameter is common if it was first seen in a session that may have expired. Nothing says who sent a refused name.
UPDATE sightings AS sighting SET contributors = '{"": ["00000000-0000-0000-0000-000000000000"]}'
WHERE name <> '' AND (kind IN ('refusal', 'refused_field') OR kind = 'acquisition_param'
    AND first_seen_at < date_trunc('month', now()) - interval '6 months');

UPDATE sightings AS sighting SET contributors = contributors || coalesce((
    SELECT jsonb_object_agg(page, ids) FROM page_senders WHERE tenant_id = sighting.tenant_id AND page = ANY (pages)), '{}')
WHERE pages <> '{}';

UPDATE sightings SET pages = ARRAY(SELECT page FROM unnest(pages) AS page WHERE jsonb_exists(contributors, page))
WHERE pages <> '{}' AND tenant_id IN (SELECT tenant_id FROM erasing_tenants);

ALTER TABLE catalog_entries NO FORCE ROW LEVEL SECURITY;
DELETE FROM sightings AS sighting
WHERE kind IN ('key_page', 'acquisition_param') AND name <> '' AND contributors = '{}'
    AND tenant_id IN (SELECT tenant_id FROM erasing_tenants)
    AND NOT EXISTS (
        SELECT FROM catalog_entries AS entry
        WHERE (entry.catalog, entry.key) = (sighting.kind, sighting.name) AND entry.deleted_at IS NULL
            AND coalesce(entry.tenant_id, sighting.tenant_id) = sighting.tenant_id);

ALTER TABLE catalog_entries FORCE ROW LEVEL SECURITY;
ALTER TABLE daily_totals FORCE ROW LEVEL SECURITY;
ALTER TABLE counted_submissions FORCE ROW LEVEL SECURITY;
ALTER TABLE sessions FORCE ROW LEVEL SECURITY;
ALTER TABLE events FORCE ROW LEVEL SECURITY;
ALTER TABLE sightings FORCE ROW LEVEL SECURITY;
ALTER TABLE tombstones FORCE ROW LEVEL SECURITY;
CALL grant_by_tenant('report_labels', 'SELECT, INSERT, UPDATE, DELETE');
