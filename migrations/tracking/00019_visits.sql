-- A change of consent starts a session, but not a visit. Sessions from before this stay as they were counted.

-- +goose Up
ALTER TABLE sessions ADD COLUMN visit_id uuid;
COMMENT ON COLUMN sessions.visit_id IS
    'The session that this one continues under another consent, and which is counted for both. Null for that session.';
