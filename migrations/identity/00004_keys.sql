-- Re-encryption finds rows across tenants by their ids alone, and rewrites them one tenant at a time.

-- +goose Up

CALL grant_across_tenants('commands', 'SELECT (id, tenant_id)');
CALL grant_across_tenants('matching_weights', 'SELECT (id, tenant_id)');
