-- An alert is logged even while it cannot be posted.
ALTER TABLE alerts ADD COLUMN logged_at timestamptz;
UPDATE alerts SET logged_at = posted_at;

-- After a restore, the original may still be playing the file, so it is never removed from Telnyx.
ALTER TABLE media ADD COLUMN shared boolean NOT NULL DEFAULT false;
UPDATE media SET shared = true, needed_at = now() WHERE needed_at = 'infinity';
