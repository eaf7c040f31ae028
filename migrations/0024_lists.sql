-- Which sheet and columns of its contact file a campaign uses.
ALTER TABLE campaigns ADD COLUMN file_use jsonb;

-- A Mexican number is one person with or without its old 1. Where a list has both forms, the later choice stands.
DELETE FROM do_not_call WHERE id IN (
  SELECT CASE WHEN (old.changed_at, NOT old.lifted) > (new.changed_at, NOT new.lifted) THEN new.id ELSE old.id END
  FROM do_not_call old JOIN do_not_call new
    ON new.phone = '+52' || substr(old.phone, 5) AND new.source = old.source
    AND coalesce(new.tenant_id, '') = coalesce(old.tenant_id, '')
  WHERE old.phone ~ '^\+521\d{10}$'
);
UPDATE do_not_call SET phone = '+52' || substr(phone, 5) WHERE phone ~ '^\+521\d{10}$';
UPDATE messages SET from_phone = '+52' || substr(from_phone, 5) WHERE from_phone ~ '^\+521\d{10}$';
