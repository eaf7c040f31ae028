-- All money is in integer micro-dollars.
CREATE TABLE rates (
  tenant_id text NOT NULL REFERENCES tenants,
  prefix text NOT NULL CHECK (prefix ~ '^[0-9]*$'),
  per_minute bigint NOT NULL CHECK (per_minute >= 0),
  first_secs integer NOT NULL CHECK (first_secs > 0),
  next_secs integer NOT NULL CHECK (next_secs > 0),
  per_call bigint NOT NULL DEFAULT 0 CHECK (per_call >= 0),
  per_transfer bigint NOT NULL DEFAULT 0 CHECK (per_transfer >= 0),
  per_sms bigint NOT NULL DEFAULT 0 CHECK (per_sms >= 0),
  PRIMARY KEY (tenant_id, prefix)
);
-- The operator's own costs are recorded at about Telnyx's US list prices until other rates are imported.
INSERT INTO rates VALUES ('default', '', 7000, 60, 60, 0, 100000, 4000);

CREATE TYPE ledger_account AS ENUM ('wallet', 'funding', 'revenue', 'written_off');

-- A row is both entries of a posting, so an unbalanced one cannot be written. Every tenant has its own four
-- accounts, so no account is locked across tenants.
CREATE TABLE ledger_postings (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text NOT NULL UNIQUE,
  tenant_id text NOT NULL REFERENCES tenants,
  kind text NOT NULL,
  debit ledger_account NOT NULL,
  credit ledger_account NOT NULL CHECK (credit <> debit),
  amount bigint NOT NULL CHECK (amount > 0),
  -- The call or message that was charged, or the reference of a top-up or an adjustment.
  subject text NOT NULL,
  reason text,
  posted_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ledger_postings_by_tenant ON ledger_postings (tenant_id, posted_at);
CREATE INDEX ledger_postings_by_subject ON ledger_postings (subject);

CREATE VIEW ledger_entries AS
SELECT p.id AS posting_id, p.tenant_id, p.kind, p.subject, p.reason, p.posted_at, side.account, side.amount
FROM ledger_postings p, LATERAL (VALUES (p.debit, -p.amount), (p.credit, p.amount)) AS side (account, amount);

CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'the ledger is append-only: post a correction instead';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_postings
FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();

-- The sum of a tenant's wallet entries. Only the trigger below writes it, once per statement.
CREATE TABLE wallets (
  tenant_id text PRIMARY KEY REFERENCES tenants,
  balance bigint NOT NULL DEFAULT 0
);
INSERT INTO wallets (tenant_id) VALUES ('default');

CREATE FUNCTION apply_postings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE wallets SET balance = balance + moved.amount
  FROM (
    SELECT tenant_id, sum(CASE WHEN credit = 'wallet' THEN amount ELSE -amount END) AS amount
    FROM posted WHERE 'wallet' IN (debit, credit) GROUP BY tenant_id
  ) moved
  WHERE wallets.tenant_id = moved.tenant_id;
  RETURN NULL;
END $$;
CREATE TRIGGER apply_to_wallet AFTER INSERT ON ledger_postings REFERENCING NEW TABLE AS posted
FOR EACH STATEMENT EXECUTE FUNCTION apply_postings();

-- The open holds: a set, like the channels. A hold is removed in the transaction that charges its call.
CREATE TABLE ledger_holds (
  call_id text PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  amount bigint NOT NULL CHECK (amount >= 0)
);
