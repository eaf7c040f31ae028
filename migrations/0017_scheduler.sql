-- One scheduler serves every campaign. It reviews a campaign when a row here is due, and admits from those that are ready.
ALTER TABLE campaigns
  DROP COLUMN turn_at,
  DROP COLUMN held,
  DROP COLUMN recheck_at,
  DROP COLUMN wants_channels_until,
  -- The last review found someone who may be called, or texted, now.
  ADD COLUMN ready_to_call boolean NOT NULL DEFAULT false,
  ADD COLUMN ready_to_text boolean NOT NULL DEFAULT false,
  -- Kept free for its transfers while it has a call up.
  ADD COLUMN reserved_channels integer NOT NULL DEFAULT 0;
UPDATE campaigns SET reserved_channels = (definition ->> 'max_transfers')::integer
WHERE finished_at IS NULL AND definition @? '$.keys.*.transfer';

CREATE INDEX campaigns_to_call ON campaigns (tenant_id, urgent DESC, last_admitted_at NULLS FIRST, started_at)
  WHERE ready_to_call AND state IN ('running', 'waiting');
CREATE INDEX campaigns_new_in_line ON campaigns (started_at) WHERE ready_to_call AND state = 'running' AND last_admitted_at IS NULL;
CREATE INDEX campaigns_to_text ON campaigns (tenant_id, urgent DESC, last_admitted_at NULLS FIRST, started_at)
  WHERE ready_to_text AND state IN ('running', 'waiting');

-- Asking for a review only appends a row, so it never waits for a lock and commits with the change that it is about.
CREATE TABLE campaign_reviews (
  campaign_id text COLLATE "C" NOT NULL,
  tenant_id text NOT NULL,
  due_at timestamptz NOT NULL
);
CREATE INDEX campaign_reviews_due ON campaign_reviews (tenant_id, due_at);
CREATE INDEX campaign_reviews_by_campaign ON campaign_reviews (campaign_id);
INSERT INTO campaign_reviews SELECT id, tenant_id, now() FROM campaigns WHERE state <> 'draft' AND finished_at IS NULL;

ALTER TABLE contacts
  -- The step of the campaign that a row which is `later` waits for, and whether that is a call or a text.
  ADD COLUMN step integer NOT NULL DEFAULT 0,
  ADD COLUMN channel text COLLATE "C" NOT NULL DEFAULT 'call',
  -- Rows that a circuit breaker holds back queue apart, so that they cost admission nothing meanwhile.
  ADD COLUMN held_by text COLLATE "C" NOT NULL DEFAULT '',
  DROP CONSTRAINT contacts_state_check,
  ADD CONSTRAINT contacts_state_check CHECK (state IN ('new', 'later', 'calling', 'texting', 'done')) NOT VALID;
DROP INDEX contacts_later;
CREATE INDEX contacts_later ON contacts (campaign_id, channel, held_by, zones, due_at) WHERE state = 'later';

-- One mark for each block, however many of its rows a statement changes.
DROP TRIGGER changed ON contacts;
CREATE TRIGGER changed AFTER UPDATE ON contacts REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION mark_rows_stale();

ALTER TABLE calls ADD COLUMN campaign_step integer NOT NULL DEFAULT 0;

ALTER TABLE outgoing_texts
  ADD COLUMN campaign_id text COLLATE "C",
  ADD COLUMN line integer,
  ADD COLUMN step integer;
UPDATE outgoing_texts SET campaign_id = split_part(key, ':', 2), line = split_part(key, ':', 3)::integer, step = 1
WHERE key LIKE 'unreached:%';
CREATE INDEX outgoing_texts_by_contact ON outgoing_texts (campaign_id, line) WHERE campaign_id IS NOT NULL;
CREATE INDEX outgoing_texts_under_way ON outgoing_texts (campaign_id) WHERE state IN ('queued', 'sending');

-- Every try at a campaign's contact, by call or by text.
CREATE VIEW attempts AS
  SELECT campaign_id, line, campaign_step AS step, 'call' AS channel, id, tenant_id, phone, caller_id COLLATE "C" AS our_number,
    admitted_at, settled_at, settled_at IS NULL AS live, placed, outcome, reason, doubt_until AS provisional_until,
    key, answer, price, leg_id AS carrier_id, dialed_at, answered_at, ended_at, talk_secs
  FROM calls
  UNION ALL
  SELECT campaign_id, line, step, 'text', id::text COLLATE "C", tenant_id, to_phone, from_phone,
    queued_at, coalesce(sent_at, queued_at), state IN ('queued', 'sending'), state <> 'withheld', state, reason, NULL,
    NULL, NULL, charged, message_id, sent_at, NULL, NULL, NULL
  FROM outgoing_texts;

-- A circuit breaker holds back the account, a country, a caller id or one number.
ALTER TABLE dial_gate
  DROP COLUMN only_row,
  ADD COLUMN scope text NOT NULL DEFAULT 'account' CHECK (scope IN ('account', 'country', 'caller_id', 'number')),
  ADD COLUMN subject text NOT NULL DEFAULT '',
  -- What Telnyx answered.
  ADD COLUMN error text,
  ADD PRIMARY KEY (scope, subject);
