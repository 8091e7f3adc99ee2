package discovery

// upsertSightings merges sightings ($1) into the table. It keeps each kind within its cap ($2, by kind), and each
// sighting within a number of pages ($3).
//
// A name that is already stored, or is catalogued, is exempt from the cap. New names take the free slots in
// alphabetical order, and those that do not fit are added to the row of [Unnamed].
const upsertSightings = `
	WITH given AS (
		SELECT g.*,
			g.name = ''
				OR EXISTS (SELECT FROM sightings s WHERE (s.kind, s.owner_id, s.name) = (g.kind, g.owner_id, g.name))
				OR EXISTS (
					SELECT FROM catalog_entries c WHERE (c.catalog, c.key) = (g.kind, g.name) AND c.deleted_at IS NULL
				) AS is_exempt
		FROM jsonb_to_recordset($1) AS g (
			kind text, owner_id uuid, name text, first_seen_at timestamptz, last_seen_at timestamptz, times bigint,
			pages text[], contributors jsonb, label text, is_personal boolean, field_key text)
	), capacity AS (
		SELECT kind,
			coalesce(($2::jsonb->>kind)::int, 0)
				- (SELECT count(*) FROM sightings s WHERE s.kind = g.kind AND s.name <> '') AS free_slots
		FROM given g
		WHERE NOT is_exempt
		GROUP BY kind
	), ranked AS (
		SELECT g.*, is_exempt OR row_number() OVER (PARTITION BY kind, is_exempt ORDER BY name) <= free_slots AS fits
		FROM given g
		LEFT JOIN capacity USING (kind)
	), merged AS (
		SELECT kind, owner_id, name, first_seen_at, last_seen_at, times,
			coalesce(pages[:$3], '{}'), merge_contributors('{}', contributors, pages[:$3]),
			label, is_personal, field_key
		FROM ranked
		WHERE fits AND name <> ''
		UNION ALL
		SELECT kind, owner_id, '', min(first_seen_at), max(last_seen_at), sum(times), '{}', '{}', '', false, ''
		FROM ranked
		WHERE NOT fits OR name = ''
		GROUP BY kind, owner_id
	)
	INSERT INTO sightings AS s (
		tenant_id, kind, owner_id, name, first_seen_at, last_seen_at, times,
		pages, contributors, label, is_personal, field_key)
	SELECT current_tenant(), * FROM merged
	ON CONFLICT (tenant_id, kind, owner_id, name) DO UPDATE SET
		first_seen_at = least(s.first_seen_at, excluded.first_seen_at),
		last_seen_at  = greatest(s.last_seen_at, excluded.last_seen_at),
		times         = s.times + excluded.times,
		label         = excluded.label,
		is_personal   = s.is_personal OR excluded.is_personal,
		field_key     = excluded.field_key,
		(pages, contributors) = (
			SELECT pages, merge_contributors(s.contributors, excluded.contributors, pages)
			FROM (
				SELECT ARRAY(SELECT DISTINCT unnest(s.pages || excluded.pages) AS page ORDER BY page LIMIT $3)
			) AS kept (pages)
		)`
