-- The daily work of an admissions desk.

-- +goose Up
INSERT INTO permissions (code, area) VALUES
    ('leads.list.add', 'leads'),
    ('leads.attributes.correct', 'leads');
