CREATE TABLE webhook_endpoints (
  id text COLLATE "C" PRIMARY KEY,
  tenant_id text COLLATE "C" NOT NULL REFERENCES tenants,
  url text NOT NULL,
  -- Null for every type of event.
  events text[],
  secret text NOT NULL,
  -- After a rotation, deliveries are signed with both secrets for a while.
  old_secret text,
  old_secret_until timestamptz,
  -- A disabled endpoint's events are still written, and are not sent.
  enabled boolean NOT NULL DEFAULT true,
  failing_since timestamptz,
  last_error text,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX webhook_endpoints_by_tenant ON webhook_endpoints (tenant_id);

-- One event for one endpoint. There is no foreign key: removing an endpoint must not fail a settlement that writes to it.
CREATE TABLE webhook_deliveries (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  endpoint_id text COLLATE "C" NOT NULL,
  event_id text COLLATE "C" NOT NULL,
  type text NOT NULL,
  data json NOT NULL,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
  -- When it is next sent. While it is being sent, this is the end of the sender's lease.
  due_at timestamptz NOT NULL DEFAULT now(),
  -- Retries are counted from here. A replay moves it.
  queued_at timestamptz NOT NULL DEFAULT now(),
  attempts integer NOT NULL DEFAULT 0,
  last_attempt_at timestamptz,
  last_status integer,
  last_error text,
  UNIQUE (endpoint_id, event_id)
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (endpoint_id, due_at) WHERE state = 'pending';
CREATE INDEX webhook_deliveries_by_state ON webhook_deliveries (endpoint_id, state, id);

-- Money and times as the API writes them.
CREATE FUNCTION format_usd(micros numeric) RETURNS text LANGUAGE sql IMMUTABLE
RETURN regexp_replace((micros * 0.000001)::text, '0{1,4}$', '');

CREATE FUNCTION format_time(at timestamptz) RETURNS text LANGUAGE sql STABLE
RETURN to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

CREATE FUNCTION subscribers(tenant text, type text) RETURNS SETOF text LANGUAGE sql STABLE AS $$
  SELECT id FROM webhook_endpoints WHERE tenant_id = tenant AND (events IS NULL OR type = ANY (events))
$$;

-- The same type and key make the same event id, which an endpoint gets once.
CREATE FUNCTION notify_tenant(tenant text, event_type text, event_key text, event_data json) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO webhook_deliveries (endpoint_id, event_id, type, data)
  SELECT endpoint, 'evt_' || left(encode(sha256(convert_to(concat_ws(' ', tenant, event_type, event_key), 'UTF8')), 'hex'), 32),
    event_type, event_data
  FROM subscribers(tenant, event_type) AS endpoint
  ON CONFLICT DO NOTHING;
END $$;

-- The triggers below write each event in the transaction that causes it, whoever runs that. Each first looks for a
-- subscriber, so a tenant without one pays a single index probe.

CREATE FUNCTION notify_of_call() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  event_type text := CASE WHEN OLD.settled_at IS NULL THEN 'call.ended' ELSE 'call.updated' END;
BEGIN
  IF EXISTS (SELECT FROM subscribers(NEW.tenant_id, event_type)) THEN
    PERFORM notify_tenant(NEW.tenant_id, event_type, NEW.id || ' ' || NEW.revision, json_build_object(
      'id', NEW.id, 'revision', NEW.revision, 'campaign_id', NEW.campaign_id,
      'reference', (SELECT definition ->> 'reference' FROM campaigns WHERE id = NEW.campaign_id COLLATE "default"),
      'line', NEW.line, 'direction', NEW.direction, 'phone', NEW.phone, 'caller_id', NEW.caller_id,
      'placed', NEW.placed, 'outcome', NEW.outcome, 'reason', NEW.reason, 'key', NEW.key, 'answer', NEW.answer,
      'answered_at', format_time(NEW.answered_at), 'ended_at', format_time(NEW.ended_at),
      'talk_secs', NEW.talk_secs, 'cost', format_usd(NEW.price)));
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER notify_of_call AFTER UPDATE OF revision ON calls
FOR EACH ROW WHEN (NEW.revision > OLD.revision) EXECUTE FUNCTION notify_of_call();

CREATE FUNCTION notify_of_contact() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM notify_tenant(c.tenant_id, 'contact.finished', concat_ws(' ', c.id, NEW.line, clock_timestamp()), (
    SELECT json_build_object(
      'campaign_id', c.id, 'reference', c.definition ->> 'reference', 'line', NEW.line, 'phone', NEW.phone,
      'outcome', NEW.outcome, 'reason', NEW.reason, 'attempts', count(*) FILTER (WHERE placed), 'key', max(key),
      'answer', max(answer), 'cost', format_usd(coalesce(sum(price), 0)),
      'fields', (
        SELECT coalesce(json_object_agg(name, coalesce(NEW.cells ->> (n::integer - 1), '')), '{}')
        FROM unnest(c.columns) WITH ORDINALITY AS named (name, n)))
    FROM calls WHERE campaign_id = NEW.campaign_id AND line = NEW.line))
  FROM campaigns c
  WHERE c.id = NEW.campaign_id COLLATE "default" AND c.state <> 'draft'
    AND EXISTS (SELECT FROM subscribers(c.tenant_id, 'contact.finished'));
  RETURN NULL;
END $$;
-- Deferred, because a settlement closes the contact before it writes the call. Inserts do not fire it, so imports pay nothing.
CREATE CONSTRAINT TRIGGER notify_of_contact AFTER UPDATE OF state, outcome ON contacts DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.state = 'done' AND (OLD.state <> 'done' OR OLD.outcome IS DISTINCT FROM NEW.outcome))
EXECUTE FUNCTION notify_of_contact();

-- Only what the contact did: an operator's entries and imports are not news to the tenant.
CREATE FUNCTION notify_of_opt_out() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  tenant text := coalesce(NEW.tenant_id, 'default');
  pressed_on record;
BEGIN
  IF (TG_OP = 'INSERT' OR OLD.lifted) AND EXISTS (SELECT FROM subscribers(tenant, 'contact.opted_out')) THEN
    SELECT calls.id, campaign_id, definition ->> 'reference' AS reference INTO pressed_on
    FROM calls LEFT JOIN campaigns ON campaigns.id = campaign_id COLLATE "default"
    WHERE NEW.source = 'key' AND phone = NEW.phone COLLATE "C" AND calls.tenant_id = tenant
    ORDER BY admitted_at <= NEW.changed_at DESC, admitted_at DESC LIMIT 1;
    PERFORM notify_tenant(tenant, 'contact.opted_out', concat_ws(' ', NEW.phone, clock_timestamp()), json_build_object(
      'phone', NEW.phone, 'source', NEW.source, 'opted_out_at', format_time(NEW.changed_at),
      'call_id', pressed_on.id, 'campaign_id', pressed_on.campaign_id, 'reference', pressed_on.reference));
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER notify_of_opt_out AFTER INSERT OR UPDATE OF lifted ON do_not_call
FOR EACH ROW WHEN (NOT NEW.lifted AND NEW.source IN ('key', 'text')) EXECUTE FUNCTION notify_of_opt_out();

CREATE FUNCTION notify_of_wait() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM notify_tenant(NEW.tenant_id, 'campaign.waiting', concat_ws(' ', NEW.id, clock_timestamp()), json_build_object(
    'id', NEW.id, 'reference', NEW.definition ->> 'reference', 'name', NEW.name,
    'waiting_for', NEW.waiting_for, 'waiting_until', format_time(NEW.waiting_until)));
  RETURN NULL;
END $$;
-- The waits left out come and go within seconds in a healthy campaign.
CREATE TRIGGER notify_of_wait AFTER UPDATE OF state, waiting_for ON campaigns
FOR EACH ROW WHEN (
  NEW.state = 'waiting' AND NEW.waiting_for IS DISTINCT FROM OLD.waiting_for
  AND NEW.waiting_for NOT IN ('channels', 'pace', 'calls', 'late_events')
) EXECUTE FUNCTION notify_of_wait();

CREATE FUNCTION notify_of_finish() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT FROM subscribers(NEW.tenant_id, 'campaign.finished')) THEN
    PERFORM notify_tenant(NEW.tenant_id, 'campaign.finished', NEW.id, json_build_object(
      'id', NEW.id, 'reference', NEW.definition ->> 'reference', 'name', NEW.name, 'state', NEW.state,
      'finished_at', format_time(NEW.finished_at), 'contacts', contacts, 'outcomes', outcomes, 'dials', dials,
      'cost', format_usd(cost)))
    FROM (
      SELECT coalesce(sum(n), 0) AS contacts,
        coalesce(json_object_agg(outcome, n) FILTER (WHERE outcome IS NOT NULL), '{}') AS outcomes
      FROM (SELECT outcome, count(*) AS n FROM contacts WHERE campaign_id = NEW.id COLLATE "C" GROUP BY 1) counted
    ) of_contacts, (
      SELECT count(*) FILTER (WHERE placed) AS dials, coalesce(sum(price), 0) AS cost
      FROM calls WHERE campaign_id = NEW.id COLLATE "C"
    ) of_calls;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER notify_of_finish AFTER UPDATE OF finished_at ON campaigns
FOR EACH ROW WHEN (OLD.finished_at IS NULL AND NEW.finished_at IS NOT NULL) EXECUTE FUNCTION notify_of_finish();
