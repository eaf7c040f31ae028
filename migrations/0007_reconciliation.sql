-- What reconciliation and the watcher found and mended, with what showed it.
CREATE TABLE repairs (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kind text NOT NULL,
  -- What was repaired. The same finding about it is recorded once.
  subject text NOT NULL,
  call_id text COLLATE "C",
  evidence jsonb NOT NULL,
  repaired_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (kind, subject)
);
CREATE INDEX repairs_by_call ON repairs (call_id) WHERE call_id IS NOT NULL;

CREATE TABLE reconciliation (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  -- Failed webhook deliveries that began before this have been read.
  deliveries_read_to timestamptz NOT NULL DEFAULT now(),
  last_run_at timestamptz,
  last_success_at timestamptz,
  -- Of the last run: each check's count of repairs, or its error.
  last_report jsonb
);
INSERT INTO reconciliation DEFAULT VALUES;

CREATE INDEX repairs_by_age ON repairs (kind, repaired_at);
CREATE INDEX alerts_unposted ON alerts (id) WHERE posted_at IS NULL;
