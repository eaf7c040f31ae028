ALTER TABLE api_keys
  ADD COLUMN read_only boolean NOT NULL DEFAULT false,
  -- Null for the usual limit.
  ADD COLUMN requests_per_minute integer CHECK (requests_per_minute > 0);

CREATE INDEX campaigns_by_reference ON campaigns ((definition ->> 'reference'), tenant_id) WHERE definition ->> 'reference' IS NOT NULL;

-- Requests that are carried out after they have been answered.
CREATE TABLE jobs (
  id text PRIMARY KEY,
  -- The tenant of the API key; null for the operator's.
  tenant_id text,
  summary text NOT NULL,
  -- Null once it has ended.
  request json,
  state text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'failed')),
  -- How far it has come, from 0 to 1.
  progress real NOT NULL DEFAULT 0,
  -- The reply, or the problem.
  result json,
  -- Whoever runs it keeps moving this on. Once it has passed, any worker begins another run.
  leased_until timestamptz NOT NULL,
  runs integer NOT NULL DEFAULT 1,
  created_at timestamptz NOT NULL DEFAULT now(),
  ended_at timestamptz
);
CREATE INDEX jobs_running ON jobs (leased_until) WHERE state = 'running';
CREATE INDEX jobs_by_end ON jobs (ended_at);

-- The file that came with a job, until the job has ended.
CREATE TABLE job_files (
  job_id text NOT NULL REFERENCES jobs ON DELETE CASCADE,
  part integer NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (job_id, part)
);
ALTER TABLE job_files ALTER COLUMN bytes SET STORAGE EXTERNAL;
