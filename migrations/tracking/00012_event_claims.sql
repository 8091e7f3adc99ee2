-- The edge's busiest statements do less for each row.

-- +goose Up

-- Stores the client ids of a tenant's events, and returns those that were already taken. Nearly always none is, and a
-- plain INSERT costs half as much as one with ON CONFLICT. Both wait for a transaction that holds one of the ids, so
-- every caller must sort them.
-- +goose StatementBegin
CREATE FUNCTION claim_event_ids(tenant uuid, ids uuid[]) RETURNS SETOF uuid LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO event_dedup (tenant_id, client_event_id) SELECT tenant, unnest(ids);
EXCEPTION WHEN unique_violation THEN
    RETURN QUERY
    WITH won AS (
        INSERT INTO event_dedup (tenant_id, client_event_id) SELECT tenant, unnest(ids)
        ON CONFLICT DO NOTHING
        RETURNING client_event_id
    )
    SELECT unnest(ids) EXCEPT SELECT client_event_id FROM won;
END $$;
-- +goose StatementEnd

-- As for events: the same check, but the tenant is read once for a statement, not once for each row.
ALTER POLICY own_tenant ON leads WITH CHECK (tenant_id = (SELECT current_tenant()));
ALTER POLICY own_tenant ON lead_keys WITH CHECK (tenant_id = (SELECT current_tenant()));
ALTER POLICY own_tenant ON sessions WITH CHECK (tenant_id = (SELECT current_tenant()));
