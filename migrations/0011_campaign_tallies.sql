ALTER TABLE campaigns
  -- The operator's own name for its identity.
  ADD COLUMN key text,
  -- The campaign whose outcomes it was made from.
  ADD COLUMN source_id text,
  -- It stands for one call made through the API, and is left out of the list of campaigns.
  ADD COLUMN single boolean NOT NULL DEFAULT false,
  ADD COLUMN phone_index integer;
CREATE INDEX campaigns_by_time ON campaigns (single, created_at, id) WHERE state <> 'draft';
CREATE INDEX campaigns_by_tenant ON campaigns (tenant_id, single, created_at, id) WHERE state <> 'draft';
CREATE INDEX campaigns_drafts ON campaigns (created_at) WHERE state = 'draft';

-- The most that all its attempts and its text can cost, at the rates of the import.
ALTER TABLE contacts ADD COLUMN worst_price bigint NOT NULL DEFAULT 0;
CREATE INDEX contacts_done ON contacts (campaign_id, outcome, line) WHERE state = 'done';

-- A campaign's totals are counted from its rows, never incremented. To keep that quick, the count of each block of
-- 1,000 lines is kept until a row of the block changes. A change only appends a mark, so it never waits for a lock.
CREATE TABLE stale_tallies (
  campaign_id text COLLATE "C" NOT NULL,
  block integer NOT NULL
);
CREATE INDEX stale_tallies_by_block ON stale_tallies (campaign_id, block);

-- Contacts that are done have an outcome here, those that were refused also a reason, and the others their zones.
CREATE TABLE contact_tallies (
  campaign_id text COLLATE "C" NOT NULL,
  block integer NOT NULL,
  outcome text,
  reason text,
  zones text COLLATE "C",
  contacts integer NOT NULL,
  worst_price bigint NOT NULL
);
CREATE INDEX contact_tallies_by_block ON contact_tallies (campaign_id, block);

-- Of settled calls, by the quarter of an hour in which they were admitted.
CREATE TABLE call_tallies (
  campaign_id text COLLATE "C" NOT NULL,
  block integer NOT NULL,
  slot timestamptz NOT NULL,
  outcome text,
  dials integer NOT NULL,
  answered integer NOT NULL,
  short integer NOT NULL,
  cost bigint NOT NULL
);
CREATE INDEX call_tallies_by_block ON call_tallies (campaign_id, block);

CREATE FUNCTION count_contacts(campaign text, block integer) RETURNS SETOF contact_tallies STABLE LANGUAGE sql AS $$
  SELECT campaign, block, CASE WHEN state = 'done' THEN outcome END,
    CASE WHEN outcome = 'duplicate' THEN regexp_replace(reason, 'as line \d+$', 'as an earlier row')
      WHEN outcome IN ('invalid_number', 'suppressed') THEN reason END,
    CASE WHEN state <> 'done' THEN zones END, count(*)::integer, sum(worst_price)::bigint
  FROM contacts WHERE campaign_id = campaign AND line BETWEEN block * 1000 AND block * 1000 + 999
  GROUP BY 3, 4, 5
$$;

CREATE FUNCTION count_calls(campaign text, block integer) RETURNS SETOF call_tallies STABLE LANGUAGE sql AS $$
  SELECT campaign, block, date_bin('15 minutes', admitted_at, 'epoch'), outcome, count(*) FILTER (WHERE placed)::integer,
    count(answered_at)::integer, count(answered_at) FILTER (WHERE talk_secs <= 6)::integer, sum(price)::bigint
  FROM calls
  WHERE campaign_id = campaign AND line BETWEEN block * 1000 AND block * 1000 + 999 AND settled_at IS NOT NULL
  GROUP BY 3, 4
$$;

CREATE FUNCTION mark_row_stale() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO stale_tallies VALUES (NEW.campaign_id, NEW.line / 1000);
  RETURN NULL;
END $$;

CREATE FUNCTION mark_rows_stale() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO stale_tallies
  SELECT DISTINCT campaign_id, line / 1000 FROM changed WHERE campaign_id IS NOT NULL AND line IS NOT NULL;
  RETURN NULL;
END $$;

CREATE TRIGGER added AFTER INSERT ON contacts REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION mark_rows_stale();
CREATE TRIGGER changed AFTER UPDATE ON contacts
FOR EACH ROW WHEN ('done' IN (OLD.state, NEW.state)) EXECUTE FUNCTION mark_row_stale();

CREATE TRIGGER added AFTER INSERT ON calls REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION mark_rows_stale();
CREATE TRIGGER changed AFTER UPDATE ON calls
FOR EACH ROW WHEN (coalesce(OLD.settled_at, NEW.settled_at) IS NOT NULL AND NEW.campaign_id IS NOT NULL AND NEW.line IS NOT NULL)
EXECUTE FUNCTION mark_row_stale();
