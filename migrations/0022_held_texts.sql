-- The funds that texts on their way may cost. A hold is removed in the transaction that settles its text.
CREATE TABLE ledger_text_holds (
  text_id bigint PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  amount bigint NOT NULL CHECK (amount > 0)
);
CREATE INDEX ledger_text_holds_by_tenant ON ledger_text_holds (tenant_id);

CREATE FUNCTION held_funds(tenant text) RETURNS bigint STABLE LANGUAGE sql AS $$
  SELECT (SELECT coalesce(sum(amount), 0)::bigint FROM ledger_holds WHERE tenant_id = tenant)
    + (SELECT coalesce(sum(amount), 0)::bigint FROM ledger_text_holds WHERE tenant_id = tenant)
$$;

-- Sending numbers whose texts wait until the account is mended.
CREATE TABLE held_senders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  phone text COLLATE "C" NOT NULL,
  -- Empty unless only the texts to one country wait.
  country text NOT NULL,
  cause text NOT NULL,
  reason text NOT NULL,
  since timestamptz NOT NULL,
  probes integer NOT NULL DEFAULT 0,
  tried_at timestamptz NOT NULL,
  UNIQUE (tenant_id, phone, country)
);

ALTER TABLE outgoing_texts
  -- What `reason` says, for programs.
  ADD COLUMN cause text,
  -- Names one send, and comes back with its reports.
  ADD COLUMN reference text,
  -- The carrier's ids for the latest sends that it took and then gave back.
  ADD COLUMN returned_as text[] NOT NULL DEFAULT '{}',
  -- What the ledger holds for it, until it is settled.
  ADD COLUMN hold bigint NOT NULL DEFAULT 0,
  ADD COLUMN waits_for bigint REFERENCES held_senders ON DELETE SET NULL;

UPDATE outgoing_texts SET cause = CASE WHEN state = 'blocked' THEN 'carrier_opt_out' ELSE 'cannot_take_texts' END
WHERE state = 'blocked' OR reason LIKE '40001 %';

-- Texts that wait for a held number are out of the others' way.
DROP INDEX outgoing_texts_queued;
CREATE INDEX outgoing_texts_queued ON outgoing_texts (tenant_id, waits_for, (kind = 'campaign'), due_at) WHERE state = 'queued';
CREATE INDEX outgoing_texts_waiting ON outgoing_texts (waits_for) WHERE waits_for IS NOT NULL;
CREATE INDEX outgoing_texts_unsettled ON outgoing_texts (sent_at) WHERE hold > 0;
