-- One row. Its id marks this installation's calls at the carrier, its Redis keys and its task queue.
CREATE TABLE installation (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  id text NOT NULL DEFAULT substr(md5(gen_random_uuid()::text), 1, 10),
  -- Set on first use, so that rehearsals and real calls never share a database.
  carrier text CHECK (carrier IN ('telnyx', 'stand-in'))
);
INSERT INTO installation DEFAULT VALUES;

CREATE TABLE alerts (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kind text NOT NULL,
  subject text NOT NULL,
  message text NOT NULL,
  raised_at timestamptz NOT NULL DEFAULT now(),
  cleared_at timestamptz,
  posted_at timestamptz
);
CREATE UNIQUE INDEX alerts_open ON alerts (kind, subject) WHERE cleared_at IS NULL;
