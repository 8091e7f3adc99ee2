-- Enrolments can be loaded from a spreadsheet.

-- +goose Up
INSERT INTO permissions (code, area) VALUES ('connectors.enrolments.import', 'connectors');
