-- The key of the hash under which an erased person's opt-out is kept. A restore keeps it.
ALTER TABLE installation ADD COLUMN erasure_key bytea NOT NULL DEFAULT uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid());

CREATE FUNCTION keyed_hash(key bytea, phone text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'erased:' || left(encode(sha256(key || textsend(phone)), 'hex'), 32);

CREATE INDEX do_not_call_erased ON do_not_call (phone) WHERE phone LIKE 'erased:%';

-- An erased row keeps its outcome, for the totals, and nothing changes it again.
ALTER TABLE contacts ADD COLUMN erased boolean NOT NULL DEFAULT false;

-- The words that went out, kept for reports once the events that show them have been pruned.
ALTER TABLE calls ADD COLUMN said jsonb;

ALTER TABLE tenants
  -- Null keeps personal data for ever.
  ADD COLUMN retention_days integer CHECK (retention_days > 0),
  -- A tenant with a past stays as a name, since the ledger is never changed.
  ADD COLUMN deleted boolean NOT NULL DEFAULT false;

-- Rows up to this line have been erased for their age.
ALTER TABLE campaigns ADD COLUMN erased_to integer NOT NULL DEFAULT 0;

-- What a retention period has yet to reach.
CREATE INDEX campaigns_to_erase ON campaigns (tenant_id, finished_at) WHERE finished_at IS NOT NULL AND erased_to < 2147483647;
CREATE INDEX calls_to_erase ON calls (tenant_id, settled_at) WHERE campaign_id IS NULL AND phone NOT LIKE 'erased%';
CREATE INDEX messages_to_erase ON messages (tenant_id, handled_at) WHERE handled_at IS NOT NULL AND from_phone <> 'erased';
CREATE INDEX outgoing_texts_to_erase ON outgoing_texts (tenant_id, queued_at) WHERE campaign_id IS NULL AND to_phone <> 'erased';
CREATE INDEX actions_to_erase ON actions (coalesce(tenant_id, 'default'), asked_at)
  WHERE details ? 'to' OR (request LIKE 'DELETE /v1/do-not-call/%' AND subject IS NOT NULL);

CREATE INDEX events_by_text ON events ((meaning ->> 'messageId')) WHERE type IN ('message.sent', 'message.finalized');
