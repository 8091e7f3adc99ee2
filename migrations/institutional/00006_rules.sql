-- Business rules. Amounts are in centavos, and percentages in hundredths of a percent.

-- +goose Up

CREATE EXTENSION IF NOT EXISTS btree_gist;

CREATE TABLE products (
    LIKE versioned,
    name         text NOT NULL,
    external_ids jsonb NOT NULL,
    CONSTRAINT pk_products PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_products__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CREATE UNIQUE INDEX ux_products__name ON products (tenant_id, lower(name)) WHERE deleted_at IS NULL;
CALL grant_by_tenant('products', 'SELECT, INSERT, UPDATE');

CREATE TABLE lots (
    LIKE versioned,
    product_id uuid NOT NULL,
    name       text NOT NULL,
    price      bigint NOT NULL CONSTRAINT ck_lots__price CHECK (price >= 0),
    first_day  date NOT NULL,
    last_day   date,
    CONSTRAINT pk_lots PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_lots__product FOREIGN KEY (tenant_id, product_id) REFERENCES products,
    CONSTRAINT ux_lots__one_in_force EXCLUDE USING gist (product_id WITH =, daterange(first_day, last_day, '[]') WITH &&) WHERE (deleted_at IS NULL)
);
CREATE INDEX ix_lots__product ON lots (tenant_id, product_id);
CALL grant_by_tenant('lots', 'SELECT, INSERT, UPDATE');

CREATE TABLE discounts (
    LIKE versioned,
    name         text NOT NULL,
    product_id   uuid,
    percent      bigint CONSTRAINT ck_discounts__percent CHECK (percent BETWEEN 1 AND 10000),
    amount       bigint CONSTRAINT ck_discounts__amount CHECK (amount > 0),
    first_day    date,
    last_day     date,
    stacks       boolean NOT NULL,
    approved_for bigint,
    CONSTRAINT pk_discounts PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_discounts__tenant FOREIGN KEY (tenant_id) REFERENCES tenants,
    CONSTRAINT fk_discounts__product FOREIGN KEY (tenant_id, product_id) REFERENCES products,
    CONSTRAINT ck_discounts__one_way CHECK (num_nonnulls(percent, amount) = 1)
);
CREATE UNIQUE INDEX ux_discounts__name ON discounts (tenant_id, lower(name)) WHERE deleted_at IS NULL AND approved_for IS NULL;
CALL grant_by_tenant('discounts', 'SELECT, INSERT, UPDATE');

CREATE TABLE approval_limits (
    LIKE versioned,
    user_id      uuid NOT NULL CONSTRAINT fk_approval_limits__user REFERENCES users,
    max_percent  bigint NOT NULL CONSTRAINT ck_approval_limits__max_percent CHECK (max_percent BETWEEN 0 AND 10000),
    max_amount   bigint,
    next_user_id uuid CONSTRAINT fk_approval_limits__next REFERENCES users,
    CONSTRAINT pk_approval_limits PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_approval_limits__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CREATE UNIQUE INDEX ux_approval_limits__user ON approval_limits (tenant_id, user_id) WHERE deleted_at IS NULL;
CALL grant_by_tenant('approval_limits', 'SELECT, INSERT, UPDATE');

CREATE TABLE approvals (
    LIKE versioned,
    product_id  uuid NOT NULL,
    price       bigint NOT NULL,
    percent     bigint,
    amount      bigint,
    last_day    date NOT NULL,
    status      text NOT NULL CONSTRAINT ck_approvals__status CHECK (status IN ('pending', 'approved', 'rejected', 'withdrawn')),
    waiting_for uuid,
    discount_id uuid,
    steps       jsonb NOT NULL,
    behind      uuid[],
    CONSTRAINT pk_approvals PRIMARY KEY (tenant_id, id),
    CONSTRAINT fk_approvals__product FOREIGN KEY (tenant_id, product_id) REFERENCES products,
    CONSTRAINT fk_approvals__discount FOREIGN KEY (tenant_id, discount_id) REFERENCES discounts,
    CONSTRAINT ck_approvals__not_their_own CHECK (status <> 'approved' OR updated_by <> created_by)
);
COMMENT ON COLUMN approvals.behind IS 'Who knew the secret of the service account that asked.';
CREATE INDEX ix_approvals__time ON approvals (tenant_id, created_at, id);
CALL grant_by_tenant('approvals', 'SELECT, INSERT, UPDATE');

CREATE TABLE upload_contexts (
    LIKE versioned,
    key             text NOT NULL,
    editor_role_ids jsonb NOT NULL,
    CONSTRAINT pk_upload_contexts PRIMARY KEY (tenant_id, id),
    CONSTRAINT ux_upload_contexts__name UNIQUE (tenant_id, key),
    CONSTRAINT fk_upload_contexts__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CALL grant_by_tenant('upload_contexts', 'SELECT, INSERT, UPDATE');

CREATE TABLE upload_policies (
    LIKE versioned,
    context              text NOT NULL,
    content_type         text NOT NULL,
    max_bytes            bigint NOT NULL,
    upload_ttl_seconds   integer NOT NULL,
    download_ttl_seconds integer NOT NULL,
    pending_ttl_seconds  integer NOT NULL,
    enabled              boolean NOT NULL,
    CONSTRAINT pk_upload_policies PRIMARY KEY (tenant_id, id),
    CONSTRAINT ux_upload_policies__key UNIQUE (tenant_id, context, content_type),
    CONSTRAINT fk_upload_policies__context FOREIGN KEY (tenant_id, context) REFERENCES upload_contexts (tenant_id, key)
);
CALL grant_by_tenant('upload_policies', 'SELECT, INSERT, UPDATE');

CREATE DOMAIN prompt_kind AS text CONSTRAINT ck_prompt_kind CHECK (VALUE IN ('structural', 'institutional', 'safety', 'content'));

-- Only what was approved.
CREATE TABLE prompts (
    LIKE versioned,
    ai   text NOT NULL,
    kind prompt_kind NOT NULL,
    text text NOT NULL,
    CONSTRAINT pk_prompts PRIMARY KEY (tenant_id, id),
    CONSTRAINT ux_prompts__key UNIQUE (tenant_id, ai, kind),
    CONSTRAINT fk_prompts__tenant FOREIGN KEY (tenant_id) REFERENCES tenants
);
CALL grant_by_tenant('prompts', 'SELECT, INSERT, UPDATE');

CREATE TABLE prompt_drafts (
    id              uuid NOT NULL,
    tenant_id       uuid NOT NULL CONSTRAINT fk_prompt_drafts__tenant REFERENCES tenants,
    ai              text NOT NULL,
    kind            prompt_kind NOT NULL,
    text            text NOT NULL,
    base_text       text NOT NULL,
    status          text NOT NULL CONSTRAINT ck_prompt_drafts__status CHECK (status IN ('waiting', 'approved', 'rejected', 'superseded')),
    reason          text NOT NULL,
    checks          jsonb,
    model           text NOT NULL,
    attempts        integer NOT NULL,
    next_attempt_at timestamptz NOT NULL DEFAULT now(),
    author_name     text NOT NULL,
    created_by      uuid NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    CONSTRAINT pk_prompt_drafts PRIMARY KEY (tenant_id, id)
);
COMMENT ON COLUMN prompt_drafts.base_text IS 'What was published when it was written.';
COMMENT ON COLUMN prompt_drafts.reason IS 'Why it is still waiting.';
CREATE INDEX ix_prompt_drafts__prompt ON prompt_drafts (tenant_id, ai, kind, created_at);
CREATE UNIQUE INDEX ux_prompt_drafts__waiting ON prompt_drafts (tenant_id, ai, kind) WHERE status = 'waiting';
CALL grant_by_tenant('prompt_drafts', 'SELECT, INSERT, UPDATE');
CALL grant_across_tenants('prompt_drafts', 'SELECT, UPDATE (attempts, next_attempt_at)');
