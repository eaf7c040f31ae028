-- One row per inbound message id, written with its event. It outlives the event, so an old repeat still finds it.
CREATE TABLE messages (
  id text COLLATE "C" PRIMARY KEY,
  seq bigint GENERATED ALWAYS AS IDENTITY,
  -- No foreign key: checking it for each row would slow a flood. A text to a number that nobody owns is the operator's.
  tenant_id text NOT NULL,
  unowned boolean NOT NULL,
  from_phone text COLLATE "C" NOT NULL,
  to_phone text COLLATE "C" NOT NULL,
  text text NOT NULL,
  media jsonb NOT NULL,
  parts integer NOT NULL,
  carrier_cost bigint,
  carrier_replied boolean NOT NULL,
  -- By the carrier's clock, and by ours.
  received_at timestamptz NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- 'unclear' may be an opt-out, and waits for someone to review it.
  intent text CHECK (intent IN ('stop', 'start', 'unclear')),
  reviewed_at timestamptz,
  -- The rest is written by the tenant's inbox, with the charge.
  handled_at timestamptz,
  fingerprint bytea,
  twin_of text COLLATE "C",
  keyword text,
  price bigint NOT NULL DEFAULT 0
);
CREATE INDEX messages_in_order ON messages (seq);
CREATE INDEX messages_by_tenant ON messages (tenant_id, seq);
CREATE INDEX messages_by_sender ON messages (from_phone, seq);
CREATE INDEX messages_unhandled ON messages (tenant_id, seq) WHERE handled_at IS NULL;
CREATE INDEX messages_originals ON messages (fingerprint, received_at) WHERE fingerprint IS NOT NULL AND twin_of IS NULL;
CREATE INDEX messages_twins ON messages (seq) WHERE twin_of IS NOT NULL;
CREATE INDEX messages_twins_by_tenant ON messages (tenant_id, seq) WHERE twin_of IS NOT NULL;
CREATE INDEX messages_unowned ON messages (seq) WHERE unowned;
CREATE INDEX messages_to_review ON messages (seq) WHERE intent = 'unclear' AND reviewed_at IS NULL;

-- A dropped repeat of a text is shown to the tenant that got the text.
ALTER TABLE event_repeats ADD COLUMN message_tenant_id text;
CREATE INDEX event_repeats_of_messages ON event_repeats (message_tenant_id, id) WHERE message_tenant_id IS NOT NULL;
CREATE FUNCTION attribute_repeat() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.message_tenant_id := (SELECT tenant_id FROM messages WHERE id = substr(NEW.key, length('message:') + 1));
  RETURN NEW;
END $$;
CREATE TRIGGER attribute_to_tenant BEFORE INSERT ON event_repeats
FOR EACH ROW WHEN (NEW.key LIKE 'message:%') EXECUTE FUNCTION attribute_repeat();

CREATE TABLE keywords (
  tenant_id text NOT NULL REFERENCES tenants,
  keyword text COLLATE "C" NOT NULL,
  reply text NOT NULL,
  PRIMARY KEY (tenant_id, keyword)
);

-- Texts of our own. A row becomes 'sending' before its request goes out, and is queued again only after a definite refusal.
CREATE TABLE outgoing_texts (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text COLLATE "C" NOT NULL UNIQUE,
  tenant_id text NOT NULL REFERENCES tenants,
  kind text NOT NULL CHECK (kind IN ('confirmation', 'reply', 'campaign')),
  from_phone text COLLATE "C" NOT NULL,
  to_phone text COLLATE "C" NOT NULL,
  text text NOT NULL,
  state text NOT NULL DEFAULT 'queued' CHECK (state IN
    ('queued', 'sending', 'unknown', 'sent', 'delivered', 'unconfirmed', 'undelivered', 'failed', 'blocked', 'withheld')),
  reason text,
  queued_at timestamptz NOT NULL DEFAULT now(),
  due_at timestamptz NOT NULL DEFAULT now(),
  sent_at timestamptz,
  message_id text COLLATE "C" UNIQUE,
  parts integer NOT NULL DEFAULT 0,
  -- The price of one part, fixed when it is sent.
  per_part bigint NOT NULL DEFAULT 0,
  -- What is in the ledger for it, and how often that has changed.
  charged bigint NOT NULL DEFAULT 0,
  written_off bigint NOT NULL DEFAULT 0,
  revision integer NOT NULL DEFAULT 0,
  carrier_cost bigint
);
CREATE INDEX outgoing_texts_queued ON outgoing_texts (tenant_id, (kind = 'campaign'), due_at) WHERE state = 'queued';
CREATE INDEX outgoing_texts_sending ON outgoing_texts (tenant_id) WHERE state = 'sending';
CREATE INDEX outgoing_texts_by_recipient ON outgoing_texts (to_phone, queued_at);
CREATE INDEX outgoing_texts_by_tenant ON outgoing_texts (tenant_id, id);
CREATE INDEX outgoing_texts_by_tenant_and_state ON outgoing_texts (tenant_id, state, id);
CREATE INDEX outgoing_texts_by_state ON outgoing_texts (state, id);

ALTER TABLE do_not_call ADD COLUMN id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
CREATE INDEX do_not_call_by_tenant ON do_not_call (coalesce(tenant_id, ''), id);
