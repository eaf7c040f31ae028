-- The Idempotency-Key of each request that had one, with what it was answered.
CREATE TABLE idempotency_keys (
  -- The tenant of the API key, or '' for the operator's, so that a repeat is still known after a key is replaced.
  owner text NOT NULL,
  key text NOT NULL,
  request_sha256 bytea NOT NULL,
  file_sha256 bytea,
  state text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'failed')),
  -- Null if the reply held a secret.
  reply text,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (owner, key)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

-- Who asked for what. A row is written before its request is carried out, so no change goes unrecorded.
CREATE TABLE actions (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  asked_at timestamptz NOT NULL DEFAULT now(),
  key_id text NOT NULL,
  key_name text NOT NULL,
  request text NOT NULL,
  summary text NOT NULL,
  tenant_id text,
  subject text,
  details jsonb NOT NULL,
  result text NOT NULL DEFAULT 'unknown' CHECK (result IN ('unknown', 'done', 'refused', 'failed'))
);
CREATE INDEX actions_by_tenant ON actions (tenant_id, id);
CREATE INDEX actions_by_subject ON actions (subject, id);
CREATE INDEX actions_by_key ON actions (key_id, id);

-- Each filter of a list has an index in the list's order.
CREATE INDEX calls_by_tenant ON calls (tenant_id, admitted_at);
-- The condition holds for every call of a campaign. It keeps look-ups of one contact's calls off this index.
CREATE INDEX calls_by_campaign ON calls (campaign_id, admitted_at) WHERE direction = 'outbound';
CREATE INDEX calls_by_outcome ON calls (outcome, admitted_at) WHERE outcome IS NOT NULL;
CREATE INDEX calls_by_tenant_outcome ON calls (tenant_id, outcome, admitted_at) WHERE outcome IS NOT NULL;
CREATE INDEX calls_by_campaign_outcome ON calls (campaign_id, outcome, admitted_at) WHERE outcome IS NOT NULL;
CREATE INDEX events_by_arrival ON events (received_at);
CREATE INDEX alerts_open_by_id ON alerts (id) WHERE cleared_at IS NULL;
CREATE INDEX repairs_by_kind ON repairs (kind, id);
CREATE INDEX api_keys_by_time ON api_keys (created_at);
