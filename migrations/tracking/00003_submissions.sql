-- Forms, their way to identity, and identity's answers.

-- +goose Up

-- A submission has the id of its form_submit event. It keeps its own copy of the
-- campaign and the consent, since it stays its person's when the browsing does not.
CREATE TABLE submissions (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL,
    lead_id          uuid NOT NULL,
    session_id       uuid NOT NULL,
    property_id      uuid NOT NULL,
    submitted_at     timestamptz NOT NULL,
    url              text NOT NULL,
    source_ref       text NOT NULL,
    campaign         jsonb NOT NULL,
    consent          jsonb NOT NULL,
    business_fields  jsonb,
    processed        boolean NOT NULL,
    person_id        uuid,
    identity_version bigint NOT NULL DEFAULT 0,
    created_at       timestamptz NOT NULL DEFAULT now(),
    updated_at       timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_submissions PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_submissions__lead FOREIGN KEY (tenant_id, lead_id) REFERENCES leads
);
COMMENT ON COLUMN submissions.person_id IS 'A person in identity. It comes from identity''s answer, never from the lead.';
CREATE INDEX ix_submissions__time ON submissions (tenant_id, submitted_at, id);
CREATE INDEX ix_submissions__property ON submissions (tenant_id, property_id, submitted_at, id);
CREATE INDEX ix_submissions__lead ON submissions (tenant_id, lead_id, submitted_at, id);
CREATE INDEX ix_submissions__person ON submissions (tenant_id, person_id, submitted_at, id) WHERE person_id IS NOT NULL;
CREATE INDEX ix_submissions__unanswered ON submissions (tenant_id, lead_id) WHERE NOT processed;
CALL grant_by_tenant('submissions', 'SELECT, INSERT, UPDATE, DELETE');

-- An index of the submissions by each part of their campaign and each business field. It is a
-- table because, under row-level security, no real index may serve a condition on jsonb.
CREATE TABLE submission_marks (
    tenant_id     uuid NOT NULL,
    mark          uuid NOT NULL,
    submitted_at  timestamptz NOT NULL,
    submission_id uuid NOT NULL,
    CONSTRAINT pk_submission_marks PRIMARY KEY (tenant_id, mark, submitted_at, submission_id),
    CONSTRAINT fk_submission_marks__submission FOREIGN KEY (tenant_id, submission_id) REFERENCES submissions ON DELETE CASCADE
);
CREATE INDEX ix_submission_marks__submission ON submission_marks (tenant_id, submission_id);
CALL grant_by_tenant('submission_marks', 'SELECT, INSERT, DELETE');

-- The mark of a key and its value in one of a submission's jsonb columns.
CREATE FUNCTION mark(col text, key text, value text) RETURNS uuid LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN md5(col || quote_literal(key) || value)::uuid;

CREATE FUNCTION marks_of(s submissions) RETURNS SETOF uuid LANGUAGE sql IMMUTABLE
RETURN unnest(ARRAY(
    SELECT mark('campaign', key, value) FROM jsonb_each_text(s.campaign)
    UNION ALL SELECT mark('business_fields', key, value) FROM jsonb_each_text(s.business_fields)));

-- +goose StatementBegin
CREATE FUNCTION mark_submission() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        DELETE FROM submission_marks WHERE tenant_id = OLD.tenant_id AND submission_id = OLD.id;
    END IF;
    INSERT INTO submission_marks SELECT NEW.tenant_id, marks_of(NEW), NEW.submitted_at, NEW.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER marks AFTER INSERT OR UPDATE OF campaign, business_fields, submitted_at ON submissions FOR EACH ROW EXECUTE FUNCTION mark_submission();

-- A form's personal data, sealed to identity, until identity answers. The row stays as proof.
-- A form that was reported twice, the second time more fully, has two.
CREATE TABLE capture_inbox (
    id                uuid NOT NULL,
    tenant_id         uuid NOT NULL,
    submission_id     uuid NOT NULL,
    lead_id           uuid NOT NULL,
    submitted_at      timestamptz NOT NULL,
    consent           jsonb NOT NULL,
    is_imported       boolean NOT NULL,
    payload_encrypted bytea,
    traceparent       text NOT NULL DEFAULT '',
    status            text NOT NULL DEFAULT 'pending'
        CONSTRAINT ck_capture_inbox__status CHECK (status IN ('pending', 'delivered', 'dlq_retained')),
    attempts          integer NOT NULL DEFAULT 0,
    first_attempt_at  timestamptz,
    next_attempt_at   timestamptz NOT NULL DEFAULT now(),
    delivered_at      timestamptz,
    created_at        timestamptz NOT NULL DEFAULT now(),
    updated_at        timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_capture_inbox PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_capture_inbox__submission FOREIGN KEY (tenant_id, submission_id) REFERENCES submissions,
    CONSTRAINT ck_capture_inbox__payload CHECK ((status = 'delivered') = (payload_encrypted IS NULL))
);
CREATE INDEX ix_capture_inbox__due ON capture_inbox (is_imported, next_attempt_at, id) WHERE status = 'pending';
CREATE INDEX ix_capture_inbox__retained ON capture_inbox (tenant_id) WHERE status = 'dlq_retained';
CREATE INDEX ix_capture_inbox__submission ON capture_inbox (tenant_id, submission_id);
CALL grant_by_tenant('capture_inbox', 'SELECT, INSERT, UPDATE, DELETE');
CALL grant_across_tenants('capture_inbox', 'SELECT, UPDATE');

-- Who has used a browser. It is for audit: no read goes through it to inherit browsing.
CREATE TABLE lead_identities (
    tenant_id        uuid NOT NULL,
    lead_id          uuid NOT NULL,
    person_id        uuid NOT NULL,
    bound_at         timestamptz NOT NULL,
    bound_session_id uuid,
    created_at       timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_lead_identities PRIMARY KEY (tenant_id, lead_id, person_id),
    CONSTRAINT fk_lead_identities__same_tenant FOREIGN KEY (tenant_id, lead_id) REFERENCES leads
);
COMMENT ON COLUMN lead_identities.person_id IS 'A person in identity.';
CALL grant_by_tenant('lead_identities', 'SELECT, INSERT, UPDATE, DELETE');

-- Each of identity's facts that was applied to a lead.
CREATE TABLE lead_identity_journal (
    tenant_id       uuid NOT NULL,
    lead_id         uuid NOT NULL,
    source_event_id uuid NOT NULL,
    fact_type       text NOT NULL,
    version         bigint NOT NULL,
    people          integer NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT pk_lead_identity_journal PRIMARY KEY (tenant_id, lead_id, source_event_id),
    CONSTRAINT fk_lead_identity_journal__lead FOREIGN KEY (tenant_id, lead_id) REFERENCES leads
);
CALL grant_by_tenant('lead_identity_journal', 'SELECT, INSERT, DELETE');
