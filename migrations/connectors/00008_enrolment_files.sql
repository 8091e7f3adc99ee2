-- A file may hold enrolments.

-- +goose Up
ALTER TABLE imports ADD has_enrolments boolean NOT NULL DEFAULT false;
