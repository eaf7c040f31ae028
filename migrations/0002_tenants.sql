CREATE TABLE tenants (
  id text PRIMARY KEY,
  prepaid boolean NOT NULL DEFAULT true,
  state text NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'active', 'suspended')),
  max_channels integer CHECK (max_channels > 0),
  -- Where someone who calls back is put through to.
  callback_number text,
  created_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO tenants (id, prepaid, state) VALUES ('default', false, 'active');

CREATE TABLE tenant_numbers (
  phone text PRIMARY KEY,
  tenant_id text NOT NULL REFERENCES tenants
);

-- A key with no tenant is the operator's.
CREATE TABLE api_keys (
  id text PRIMARY KEY,
  tenant_id text REFERENCES tenants,
  name text NOT NULL,
  secret_sha256 bytea NOT NULL UNIQUE,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  revoked_at timestamptz
);

-- A row with no tenant holds for the whole installation. Each source has its own row, so lifting one leaves the rest.
CREATE TABLE do_not_call (
  phone text NOT NULL,
  tenant_id text REFERENCES tenants,
  source text NOT NULL CHECK (source IN ('key', 'text', 'operator', 'import')),
  lifted boolean NOT NULL DEFAULT false,
  -- When the person asked, and when we first learned of it.
  changed_at timestamptz NOT NULL DEFAULT now(),
  recorded_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX do_not_call_entry ON do_not_call (phone, coalesce(tenant_id, ''), source);
