-- Operators enrol people and cancel enrolments. An approved discount serves one enrolment.

-- +goose Up

INSERT INTO permissions (code, area) VALUES ('leads.enrolments.record', 'leads'), ('leads.enrolments.cancel', 'leads');

-- The last command that named an approved discount. The discount is used up unless identity refused that command.
CREATE TABLE discount_uses (
    tenant_id   uuid NOT NULL,
    discount_id uuid NOT NULL,
    command_id  uuid NOT NULL,
    CONSTRAINT pk_discount_uses PRIMARY KEY (tenant_id, discount_id),
    CONSTRAINT fk_discount_uses__discount FOREIGN KEY (tenant_id, discount_id) REFERENCES discounts,
    CONSTRAINT fk_discount_uses__command FOREIGN KEY (tenant_id, command_id) REFERENCES commands
);
CALL grant_by_tenant('discount_uses', 'SELECT, INSERT, UPDATE');
