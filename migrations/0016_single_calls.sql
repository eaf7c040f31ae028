-- A single call has no campaign workflow. These say when a worker should next give it a turn at admission.
ALTER TABLE campaigns
  -- Each turn writes these two. One that is held waits in its tenant's line for something that they all need.
  ADD COLUMN recheck_at timestamptz,
  ADD COLUMN held boolean NOT NULL DEFAULT false,
  ADD COLUMN urgent boolean GENERATED ALWAYS AS (definition @> '{"urgent": true}') STORED,
  -- It is passed over for as long as its call is live.
  ADD COLUMN turn_at timestamptz GENERATED ALWAYS AS (CASE
    WHEN NOT single OR finished_at IS NOT NULL OR state = 'draft' THEN NULL
    WHEN state = 'paused' THEN end_at
    WHEN waiting_for IS NULL THEN started_at
    WHEN waiting_for = 'late_events' THEN recheck_at
    ELSE least(recheck_at, end_at) END) STORED;
CREATE INDEX campaigns_due ON campaigns (tenant_id, urgent, turn_at) WHERE turn_at IS NOT NULL;
CREATE INDEX campaigns_held ON campaigns (tenant_id, urgent DESC, last_admitted_at NULLS FIRST, started_at)
WHERE held AND state = 'waiting';

CREATE INDEX campaigns_wanting_channels ON campaigns (wants_channels_until) WHERE wants_channels_until IS NOT NULL;
