-- A contact file that a tenant keeps by name. A campaign copies its rows, so replacing it changes no campaign.
CREATE TABLE lists (
  id text COLLATE "C" PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants,
  name text COLLATE "C" NOT NULL,
  columns text[] NOT NULL DEFAULT '{}',
  -- Those under the header.
  row_count integer NOT NULL DEFAULT 0,
  saved_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE (tenant_id, name)
);

-- Every row as it was read, the header too, since each campaign chooses its own columns.
CREATE TABLE list_rows (
  list_id text COLLATE "C" NOT NULL,
  line integer NOT NULL,
  cells jsonb NOT NULL,
  width integer NOT NULL,
  hidden boolean NOT NULL,
  PRIMARY KEY (list_id, line)
);
