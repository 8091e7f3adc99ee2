-- A card is known within a namespace, which stays the same when its CRM is renamed. A submission may have many orders.

-- +goose Up
-- The cards that are here were known by their CRM's short name, which becomes their namespace.
-- A generated column fills in every tenant's rows, where an UPDATE would be subject to the policy.
ALTER TABLE crm_cards ADD namespace text NOT NULL GENERATED ALWAYS AS (system) STORED;
ALTER TABLE crm_cards ALTER namespace DROP EXPRESSION;
ALTER TABLE crm_cards DROP CONSTRAINT pk_crm_cards, ADD CONSTRAINT pk_crm_cards PRIMARY KEY (tenant_id, namespace, card);
COMMENT ON COLUMN crm_cards.namespace IS 'Whose card numbers these are. Each CRM connector has its own.';
COMMENT ON COLUMN crm_cards.system IS 'The CRM''s short name when it reported the card. It is only shown.';

ALTER TABLE crm_moves ADD namespace text NOT NULL GENERATED ALWAYS AS (system) STORED;
ALTER TABLE crm_moves ALTER namespace DROP EXPRESSION;
DROP INDEX ix_crm_moves__card;
CREATE INDEX ix_crm_moves__card ON crm_moves (tenant_id, namespace, card, moved_at, id);

ALTER TABLE orders ADD order_id text NOT NULL GENERATED ALWAYS AS (coalesce(sale ->> 'order_id', '')) STORED;
ALTER TABLE orders DROP CONSTRAINT pk_orders,
    ADD CONSTRAINT pk_orders PRIMARY KEY (tenant_id, submission_id, event_type, system, order_id);
