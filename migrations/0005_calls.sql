-- One row per attempt. A row with no settled_at is live: it is a channel in use.
CREATE TABLE calls (
  id text COLLATE "C" PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  campaign_id text COLLATE "C" REFERENCES campaigns,
  line integer,
  direction text NOT NULL DEFAULT 'outbound' CHECK (direction IN ('outbound', 'inbound')),
  -- The other party's number, and ours.
  phone text COLLATE "C" NOT NULL,
  caller_id text NOT NULL,
  -- What to say and what it costs, fixed at admission.
  script jsonb NOT NULL,
  tariff jsonb NOT NULL,
  hold bigint NOT NULL,
  probe boolean NOT NULL DEFAULT false,
  -- The account's channel limit at the time, for the audit.
  channel_limit integer,
  admitted_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- When calling hours close or the campaign ends: a dial not sent by then is withdrawn.
  dial_by timestamptz,
  dialed_at timestamptz,
  control_id text COLLATE "C",
  leg_id text COLLATE "C",
  session_id text COLLATE "C",
  settled_at timestamptz,
  -- The rest is derived from the call's log at settlement, and again after each late event.
  revision integer NOT NULL DEFAULT 0,
  placed boolean NOT NULL DEFAULT true,
  outcome text,
  reason text,
  key text,
  answer text,
  answered_at timestamptz,
  ended_at timestamptz,
  talk_secs integer NOT NULL DEFAULT 0,
  price bigint NOT NULL DEFAULT 0,
  carrier_cost bigint,
  -- While events are missing: how long they are waited for.
  doubt_until timestamptz,
  -- Its events were pruned, so it is never settled again.
  sealed boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX calls_live ON calls (tenant_id, phone) WHERE settled_at IS NULL AND direction = 'outbound';
CREATE INDEX calls_unsettled ON calls (campaign_id) WHERE settled_at IS NULL;
CREATE INDEX calls_in_doubt ON calls (doubt_until) WHERE doubt_until IS NOT NULL;
CREATE INDEX calls_by_contact ON calls (campaign_id, line);
CREATE INDEX calls_by_phone ON calls (phone, admitted_at);
CREATE INDEX calls_by_time ON calls (admitted_at);
CREATE INDEX calls_by_control_id ON calls (control_id) WHERE control_id IS NOT NULL;
CREATE INDEX calls_by_leg_id ON calls (leg_id) WHERE leg_id IS NOT NULL;
CREATE INDEX calls_by_session_id ON calls (session_id) WHERE session_id IS NOT NULL;

-- Our commands, each written before it is sent. The result is that of the latest send, and null while it is out.
CREATE TABLE call_commands (
  call_id text COLLATE "C" NOT NULL REFERENCES calls,
  step text NOT NULL,
  sends integer NOT NULL,
  first_sent_at timestamptz NOT NULL,
  last_sent_at timestamptz NOT NULL,
  result text,
  error text,
  PRIMARY KEY (call_id, step)
);

-- What we read from the carrier's records, or decided ourselves.
CREATE TABLE call_findings (
  call_id text COLLATE "C" NOT NULL REFERENCES calls,
  kind text NOT NULL,
  leg text NOT NULL,
  found_at timestamptz NOT NULL,
  carrier_time timestamptz,
  detail text,
  PRIMARY KEY (call_id, kind, leg)
);

-- At most one row: while it is there, only an occasional probe is dialed.
CREATE TABLE dial_gate (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  cause text NOT NULL,
  closed_at timestamptz NOT NULL,
  next_probe_at timestamptz NOT NULL
);
