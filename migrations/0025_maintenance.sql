-- An alert is logged even while it cannot be posted.
ALTER TABLE alerts ADD COLUMN logged_at timestamptz;
UPDATE alerts SET logged_at = posted_at;

-- After a restore, the original may still be playing the file, so it is never removed from Telnyx.
ALTER TABLE media ADD COLUMN shared boolean NOT NULL DEFAULT false;
UPDATE media SET shared = true, needed_at = now() WHERE needed_at = 'infinity';

-- The run of the Postgres server that a worker last saw. After another, the data is checked against the carrier.
ALTER TABLE installation
  ADD COLUMN postgres_started_at timestamptz,
  ADD COLUMN timeline text,
  ADD COLUMN new_timeline boolean NOT NULL DEFAULT false,
  -- While the check lasts: from when the data may be incomplete, and when the check began.
  ADD COLUMN doubted_since timestamptz,
  ADD COLUMN doubted_at timestamptz;
