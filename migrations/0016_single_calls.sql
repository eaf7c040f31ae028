-- A single call has no campaign workflow. These say when a worker should next give it a turn at admission.
ALTER TABLE campaigns
  -- It is new, its wait is over, or its end has come. It is passed over for as long as its call is live.
  ADD COLUMN turn_at timestamptz GENERATED ALWAYS AS (CASE
    WHEN NOT single OR finished_at IS NOT NULL OR state = 'draft' THEN NULL
    WHEN state = 'paused' THEN end_at
    WHEN waiting_for IS NULL AND definition @> '{"urgent": true}' THEN 'epoch'
    WHEN waiting_for IS NULL THEN started_at
    ELSE coalesce(waiting_until, end_at) END) STORED,
  -- It waits for something that has no time, such as a channel or funds.
  ADD COLUMN held boolean GENERATED ALWAYS AS (single AND state = 'waiting' AND waiting_until IS NULL) STORED;
CREATE INDEX campaigns_due ON campaigns (tenant_id, turn_at) WHERE turn_at IS NOT NULL;
CREATE INDEX campaigns_held
ON campaigns (tenant_id, (definition @> '{"urgent": true}') DESC, last_admitted_at NULLS FIRST, started_at) WHERE held;

CREATE INDEX campaigns_wanting_channels ON campaigns (wants_channels_until) WHERE wants_channels_until IS NOT NULL;
