-- A dump holds this view's query and not its row, so a database that was loaded from one gets another id here.
CREATE MATERIALIZED VIEW database_birth AS SELECT gen_random_uuid() AS id;
ALTER TABLE installation ADD COLUMN birth uuid;
UPDATE installation SET birth = (SELECT id FROM database_birth);

-- One row each time that this data was restored. Until it has caught up, nobody is rung or texted.
CREATE TABLE restores (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  former_installation text NOT NULL,
  restored_at timestamptz NOT NULL DEFAULT now(),
  -- The backup may lack whatever the carrier began to deliver after this.
  unknown_since timestamptz NOT NULL,
  -- Tenants' webhook endpoints that were enabled in the backup.
  disabled_endpoints text[] NOT NULL,
  -- What the operator asks of the workers, and their answer: an error, or a report.
  asked text CHECK (asked IN ('read', 'force')),
  error text,
  report jsonb,
  caught_up_at timestamptz
);

CREATE FUNCTION awaits_catch_up() RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT EXISTS (SELECT FROM restores WHERE caught_up_at IS NULL)
$$;

-- Triggers, so that they hold for every way in, including a signal sent from Temporal's own UI.
CREATE FUNCTION refuse_before_catch_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'no campaign may run yet, because a restored backup does not know who was rung or opted out since. Run "ringtrue catch-up" first'
  USING ERRCODE = 'object_not_in_prerequisite_state';
END $$;
CREATE TRIGGER refuse_before_catch_up BEFORE UPDATE OF state ON campaigns
FOR EACH ROW WHEN (OLD.state IN ('draft', 'paused') AND NEW.state = 'running' AND awaits_catch_up())
EXECUTE FUNCTION refuse_before_catch_up();

CREATE FUNCTION withhold_before_catch_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.state := 'withheld';
  NEW.reason := 'a backup was restored, and the installation that it came from may have sent this';
  RETURN NEW;
END $$;
CREATE TRIGGER withhold_before_catch_up BEFORE INSERT OR UPDATE OF state ON outgoing_texts
FOR EACH ROW WHEN (NEW.state = 'queued' AND awaits_catch_up()) EXECUTE FUNCTION withhold_before_catch_up();

-- Whoever turns out not to have been reached since the backup has had the original's text.
CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RETURN NULL;
END $$;
CREATE TRIGGER skip_before_catch_up BEFORE INSERT ON unreached_contacts
FOR EACH ROW WHEN (awaits_catch_up()) EXECUTE FUNCTION skip_row();
