CREATE TABLE campaigns (
  id text PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  name text NOT NULL,
  state text NOT NULL DEFAULT 'draft'
    CHECK (state IN ('draft', 'scheduled', 'running', 'waiting', 'paused', 'finished', 'cancelled')),
  -- Why it is not dialing, and until when if that is known.
  waiting_for text,
  waiting_until timestamptz,
  -- What the operator wrote, with the defaults filled in.
  definition jsonb NOT NULL,
  max_channels integer CHECK (max_channels > 0),
  dials_per_second double precision CHECK (dials_per_second > 0),
  start_at timestamptz,
  end_at timestamptz,
  -- These three are null until a whole contact file has been imported.
  columns text[],
  zone_groups text[],
  identity text,
  -- A campaign takes part in the sharing of channels until this lease runs out.
  wants_channels_until timestamptz,
  last_admitted_at timestamptz,
  created_at timestamptz NOT NULL DEFAULT now(),
  started_at timestamptz,
  finished_at timestamptz
);
CREATE INDEX campaigns_by_identity ON campaigns (identity);
CREATE INDEX campaigns_open ON campaigns (id) WHERE state IN ('scheduled', 'running', 'waiting', 'paused');

-- One row per row of the file, called or not. There is no foreign key: checking it would double an import's time.
CREATE TABLE contacts (
  campaign_id text COLLATE "C" NOT NULL,
  line integer NOT NULL,
  phone text COLLATE "C",
  cells jsonb NOT NULL,
  -- The time zones that the contact may be in, separated by spaces.
  zones text COLLATE "C" NOT NULL DEFAULT '',
  state text NOT NULL CHECK (state IN ('new', 'later', 'calling', 'done')),
  due_at timestamptz,
  outcome text,
  reason text,
  PRIMARY KEY (campaign_id, line)
);
CREATE INDEX contacts_new ON contacts (campaign_id, zones, line) WHERE state = 'new';
CREATE INDEX contacts_later ON contacts (campaign_id, zones, due_at) WHERE state = 'later';
