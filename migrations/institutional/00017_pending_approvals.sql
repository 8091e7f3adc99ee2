-- The panel's menu counts an approver's inbox all day, which must not read the requests that have been settled.

-- +goose Up
CREATE INDEX ix_approvals__pending ON approvals (tenant_id, created_at, id) WHERE status = 'pending';
