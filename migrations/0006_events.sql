-- Every webhook that got a 2xx, and every event recovered from the carrier's delivery log.
CREATE TABLE events (
  -- The event id; for an inbound text, the message id.
  key text COLLATE "C" PRIMARY KEY,
  event_id text NOT NULL,
  type text NOT NULL,
  occurred_at timestamptz NOT NULL,
  received_at timestamptz NOT NULL,
  recovered boolean NOT NULL,
  call_id text COLLATE "C",
  leg text,
  -- The event in our own terms. The body is bytes, because text and jsonb cannot hold every string.
  meaning jsonb NOT NULL,
  body bytea NOT NULL
);
CREATE INDEX events_by_call ON events (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX events_unmatched ON events (received_at) WHERE call_id IS NULL AND type LIKE 'call.%';

-- Events that have not taken effect yet. Whoever stored one forwards it; after due_at anyone may.
CREATE TABLE event_outbox (
  key text COLLATE "C" PRIMARY KEY,
  due_at timestamptz NOT NULL
);
CREATE INDEX event_outbox_due ON event_outbox (due_at);

CREATE TABLE event_repeats (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text COLLATE "C" NOT NULL,
  event_id text NOT NULL,
  type text NOT NULL,
  dropped_by text NOT NULL CHECK (dropped_by IN ('redis', 'postgres')),
  received_at timestamptz NOT NULL
);
CREATE INDEX event_repeats_by_key ON event_repeats (key);

-- For events whose client_state is missing or not ours. Another leg of a call's session is its transfer.
CREATE FUNCTION match_call(meaning jsonb) RETURNS TABLE (call_id text, leg text) LANGUAGE sql STABLE AS $$
  SELECT id, 'main' FROM calls WHERE control_id = meaning ->> 'controlId'
  UNION ALL
  SELECT id, 'main' FROM calls WHERE leg_id = meaning ->> 'legId'
  UNION ALL
  SELECT id, CASE WHEN meaning ?| ARRAY['controlId', 'legId'] THEN 'transfer' ELSE 'main' END
  FROM calls WHERE session_id = meaning ->> 'sessionId'
  LIMIT 1
$$;
