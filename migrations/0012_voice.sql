-- The audio files that Telnyx keeps for us, until we remove them.
CREATE TABLE media (
  name text PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  -- When it was last uploaded, or found to be in use.
  needed_at timestamptz NOT NULL DEFAULT now()
);

-- An incoming leg is one call, however often it is announced.
CREATE UNIQUE INDEX calls_inbound ON calls (control_id) WHERE direction = 'inbound';

-- Contacts that were closed without being reached, in campaigns that have a text for them.
CREATE TABLE unreached_contacts (
  campaign_id text COLLATE "C" NOT NULL,
  line integer NOT NULL,
  due_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (campaign_id, line)
);
CREATE INDEX unreached_contacts_due ON unreached_contacts (due_at);

CREATE FUNCTION is_unreached(outcome text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
  SELECT outcome IN ('no_answer', 'busy', 'rejected', 'machine', 'failed')
$$;

-- A trigger, because a contact is closed by its last call, by a late event or by its campaign's end.
CREATE FUNCTION note_unreached() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO unreached_contacts (campaign_id, line)
  SELECT id, NEW.line FROM campaigns WHERE id = NEW.campaign_id AND definition ? 'text_unreached'
  ON CONFLICT DO NOTHING;
  RETURN NULL;
END $$;
CREATE TRIGGER note_unreached AFTER UPDATE ON contacts
FOR EACH ROW WHEN (NEW.state = 'done' AND is_unreached(NEW.outcome)) EXECUTE FUNCTION note_unreached();
