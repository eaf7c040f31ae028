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

-- Usage takes refunded texts off, and leaves out callers who were turned away.
CREATE FUNCTION is_text_charge(kind text, subject text) RETURNS boolean IMMUTABLE LANGUAGE sql AS $$
  SELECT kind = 'message' OR (kind = 'correction' AND subject LIKE 'text:%')
$$;

CREATE OR REPLACE FUNCTION count_usage(tenant text, since timestamptz, until timestamptz) RETURNS SETOF usage_tallies
STABLE LANGUAGE sql AS $$
  SELECT tenant, since, * FROM (
    SELECT count(*), coalesce(sum(talk_secs), 0), coalesce(sum(price), 0)::bigint, count(carrier_cost),
      coalesce(sum(carrier_cost), 0)::bigint, coalesce(sum(price - carrier_cost), 0)::bigint
    FROM calls WHERE tenant_id = tenant AND admitted_at >= since AND admitted_at < until AND placed AND settled_at IS NOT NULL
      AND (direction, outcome) IS DISTINCT FROM ('inbound', 'rejected')
  ) of_calls, (
    -- A correction changes the count only if it takes a text's price to or from nothing.
    SELECT coalesce(sum(CASE WHEN kind = 'message' THEN sign ELSE (
        SELECT (-sum(amount) > 0)::integer - (-sum(amount) - sign * posting.amount > 0)::integer FROM ledger_entries
        WHERE subject = posting.subject AND account = 'wallet' AND posting_id <= posting.id
      ) END), 0), coalesce(sum(sign * amount), 0)::bigint
    FROM ledger_postings posting, LATERAL (SELECT (debit = 'wallet')::integer - (credit = 'wallet')::integer AS sign) charged
    WHERE tenant_id = tenant AND posted_at >= since AND posted_at < until AND is_text_charge(kind, subject)
  ) of_messages
$$;

CREATE OR REPLACE FUNCTION mark_message_usage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO stale_usage
  SELECT DISTINCT tenant_id, date_bin('15 minutes', posted_at, 'epoch') FROM posted WHERE is_text_charge(kind, subject);
  RETURN NULL;
END $$;

INSERT INTO stale_usage
SELECT tenant_id, date_bin('15 minutes', admitted_at, 'epoch') FROM calls WHERE direction = 'inbound' AND outcome = 'rejected'
UNION
SELECT tenant_id, date_bin('15 minutes', posted_at, 'epoch') FROM ledger_postings WHERE kind = 'correction' AND subject LIKE 'text:%';

-- How many of a command's sends Telnyx answered with an error, or never got. After any other it may have acted in silence.
ALTER TABLE call_commands ADD COLUMN declined_sends integer NOT NULL DEFAULT 0;

-- Three SIP 403s no longer hold the whole account back.
DELETE FROM dial_gate WHERE cause = 'turned_away';
UPDATE alerts SET cleared_at = now() WHERE kind = 'dialing_held' AND subject = 'turned_away' AND cleared_at IS NULL;
