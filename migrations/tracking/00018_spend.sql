-- What was spent on ads, by day. It holds nothing about a person.

-- +goose Up

CREATE TABLE spend_loads (
    tenant_id uuid NOT NULL,
    id        uuid NOT NULL,
    way       text NOT NULL CONSTRAINT ck_spend_loads__way CHECK (way IN ('file', 'hand', 'api')),
    name      text NOT NULL,
    source    text NOT NULL,
    first_day date NOT NULL,
    last_day  date NOT NULL,
    scopes    jsonb NOT NULL,
    total     bigint NOT NULL,
    currency  text NOT NULL,
    rate      text NOT NULL,
    campaign_ids text[] NOT NULL DEFAULT '{}',
    CONSTRAINT pk_spend_loads PRIMARY KEY (tenant_id, id)
);
COMMENT ON TABLE spend_loads IS 'A load stays when its rows are replaced, so that an earlier one that arrives late is still kept out.';
CALL grant_by_tenant('spend_loads', 'SELECT, INSERT');

CREATE TABLE spend (
    tenant_id     uuid NOT NULL,
    day           date NOT NULL,
    load_id       uuid NOT NULL,
    position      integer NOT NULL,
    source        text NOT NULL,
    account_id    text NOT NULL,
    account_name  text NOT NULL,
    campaign_id   text NOT NULL,
    campaign_name text NOT NULL,
    ad_id         text NOT NULL,
    ad_name       text NOT NULL,
    amount        bigint NOT NULL CONSTRAINT ck_spend__amount CHECK (amount > 0),
    is_spread     boolean NOT NULL,
    CONSTRAINT pk_spend PRIMARY KEY (tenant_id, day, load_id, position),
    CONSTRAINT fk_spend__load FOREIGN KEY (tenant_id, load_id) REFERENCES spend_loads
);
COMMENT ON COLUMN spend.amount IS 'In centavos.';
CALL grant_by_tenant('spend', 'SELECT, INSERT, DELETE');

-- Two accounts, or two campaigns, are told apart by their ids, and otherwise by their names. With neither to go by they
-- may be the same, and the later replaces the earlier.
CREATE FUNCTION may_be_same(id text, name text, other jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN id <> '' AND other->>'id' <> '' THEN id = other->>'id'
    WHEN name <> '' AND other->>'name' <> '' THEN lower(name) = lower(other->>'name')
    ELSE true
END;
