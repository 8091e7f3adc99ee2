-- The table of vendors says which kinds of connector there are, so a new one needs no migration.

-- +goose Up
ALTER TABLE connectors
    DROP CONSTRAINT ck_connectors__kind,
    ADD CONSTRAINT ck_connectors__kind CHECK (kind ~ '^[a-z][a-z0-9_]*$');
