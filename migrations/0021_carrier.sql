-- How much all workers together have asked of each of Telnyx's endpoints. Losing it only forgets the last minute.
CREATE UNLOGGED TABLE request_budgets (
  endpoint text PRIMARY KEY,
  -- Each request uses up a stretch of time. The budget is whole again once this has passed.
  spent_until timestamptz NOT NULL,
  -- Telnyx has told us to wait until then.
  paused_until timestamptz NOT NULL DEFAULT '-infinity'
);

-- The delivery log can lag, so each stretch of it is read a second time later on.
ALTER TABLE reconciliation ADD COLUMN deliveries_reread_to timestamptz NOT NULL DEFAULT now();
UPDATE reconciliation SET deliveries_reread_to = deliveries_read_to - interval '10 minutes';

-- These say which numbers are ours, and how each caller id's latest calls went.
CREATE INDEX calls_by_caller_id ON calls (caller_id, admitted_at);
CREATE INDEX messages_by_unowned_number ON messages (to_phone) WHERE unowned;
