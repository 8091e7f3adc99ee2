-- What operators have left in identity, in the released schema.

-- One person in fifty waits in the review queue with the next one.
INSERT INTO merge_candidates (id, tenant_id, person_a, person_b, signal, signal_on, confidence, weights_version, status)
SELECT id, tenant_id, id, next, 'shared_contact', 'phone', 0.85, 1, 'pending'
FROM (SELECT id, tenant_id, lead(id) OVER by_id AS next, row_number() OVER by_id AS n FROM people WINDOW by_id AS (ORDER BY id)) AS pairs
WHERE n % 50 = 1 AND next IS NOT NULL;

-- Each person has been revealed once in the last year, by one of ten operators. One reveal in a thousand was for billing.
INSERT INTO pii_access_log (id, tenant_id, actor_id, actor_name, operation, purpose, fields, person_count, created_at)
SELECT id, tenant_id, md5((n % 10)::text)::uuid, 'Operator ' || n % 10, 'reveal', CASE n % 1000 WHEN 1 THEN 'billing' ELSE 'contact' END,
    '{name,email,phone}', 1, now() - interval '3 hours' - interval '365 days' * (1 - 2 * n / current_setting('bench.leads')::float8)
FROM (SELECT id, tenant_id, row_number() OVER (ORDER BY id) AS n FROM people) AS numbered;

INSERT INTO pii_access_subjects (tenant_id, person_id, access_id) SELECT tenant_id, id, id FROM people;
