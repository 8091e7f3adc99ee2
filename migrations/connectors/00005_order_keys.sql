-- A purchase is known by its order, so that it converts once however it is reported, and only its own refund stops it.

-- +goose Up
ALTER TABLE occasions ADD COLUMN order_key uuid;
ALTER TABLE deliveries ADD COLUMN order_key uuid;
COMMENT ON COLUMN deliveries.order_key IS
    'A keyed hash of a purchase''s system and order id. It is null in older rows, whose submission stands for it.';
COMMENT ON COLUMN arrivals.source_id IS 'A connector or an import, or the nil UUID for a refund that was published.';

-- An operator can discard a retained row of the inbox, whichever tenant's it is.
GRANT DELETE ON capture_inbox TO cortex_connectors_all;
