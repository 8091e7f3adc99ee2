-- A spreadsheet's row may give no date, and its enrolment must then not pass for a new one.

-- +goose Up
ALTER TABLE enrolment_reports ADD is_undated boolean NOT NULL DEFAULT false;
