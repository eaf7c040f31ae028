-- A number is held while one of its texts waits for review, so this is read before every call and text.
CREATE INDEX messages_holding ON messages (from_phone, tenant_id) WHERE intent = 'unclear' AND reviewed_at IS NULL;

ALTER TABLE messages ADD COLUMN decision text CHECK (decision IN ('opt_out', 'dismissed'));

-- Earlier reviews left their decision only on the do-not-call list. Where a later STOP or START hides it, it stays null.
UPDATE messages m SET decision = (
  SELECT CASE WHEN max(d.changed_at) IS NULL THEN 'dismissed' WHEN max(d.changed_at) = m.received_at THEN 'opt_out' END
  FROM do_not_call d
  WHERE d.phone = m.from_phone COLLATE "default" AND d.tenant_id = m.tenant_id AND d.source = 'text' AND d.changed_at >= m.received_at
)
WHERE reviewed_at IS NOT NULL AND intent IS DISTINCT FROM 'stop';
CREATE INDEX messages_decided ON messages (from_phone, tenant_id, reviewed_at) WHERE decision IS NOT NULL;

-- The numbers that the default tenant has called or texted from. A text to one is that tenant's, unless another owns it.
CREATE TABLE default_caller_ids (phone text PRIMARY KEY);
INSERT INTO default_caller_ids
SELECT DISTINCT jsonb_array_elements_text(definition -> 'from') FROM campaigns WHERE tenant_id = 'default' AND state <> 'draft';
