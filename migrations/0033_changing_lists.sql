ALTER TABLE contacts
  -- When its first step is due, and when the thing that it is reminded of begins.
  ADD COLUMN send_at timestamptz,
  ADD COLUMN passes_at timestamptz,
  -- The `outcome` and `reason` with which a later version of its list has forbidden any further contact.
  ADD COLUMN barred jsonb,
  -- Each time that it began anew because its words had changed, and the cells that it had until then.
  ADD COLUMN retold_at timestamptz[],
  ADD COLUMN earlier_cells jsonb;

-- Only a contact's attempts after this time count towards its caps, its outcome and its answer.
CREATE FUNCTION counted_since(retold_at timestamptz[]) RETURNS timestamptz IMMUTABLE LANGUAGE sql AS $$
  SELECT coalesce(retold_at[cardinality(retold_at)], '-infinity')
$$;

ALTER TABLE campaigns
  -- Of a follow-up to the campaign `source_id`: whom it is for, and whether it is a correction.
  ADD COLUMN follow_up jsonb,
  -- The place among `columns` of the user's own id for each row.
  ADD COLUMN id_index integer,
  DROP COLUMN zone_groups;
CREATE INDEX campaigns_by_source ON campaigns (source_id) WHERE source_id IS NOT NULL;
