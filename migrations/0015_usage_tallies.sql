-- A tenant's usage is counted from its calls and postings, never incremented. To keep that quick, the count of each
-- quarter of an hour is kept until something in it changes. A change only appends a mark, so it never waits for a lock.
CREATE TABLE stale_usage (
  tenant_id text NOT NULL,
  slot timestamptz NOT NULL
);
CREATE INDEX stale_usage_by_slot ON stale_usage (tenant_id, slot);

CREATE TABLE usage_tallies (
  tenant_id text NOT NULL,
  slot timestamptz NOT NULL,
  calls bigint NOT NULL,
  talk_secs bigint NOT NULL,
  call_charges bigint NOT NULL,
  costed_calls bigint NOT NULL,
  carrier_cost bigint NOT NULL,
  margin bigint NOT NULL,
  messages bigint NOT NULL,
  message_charges bigint NOT NULL
);
CREATE INDEX usage_tallies_by_slot ON usage_tallies (tenant_id, slot);

CREATE FUNCTION count_usage(tenant text, since timestamptz, until timestamptz) RETURNS SETOF usage_tallies
STABLE LANGUAGE sql AS $$
  SELECT tenant, since, * FROM (
    SELECT count(*), coalesce(sum(talk_secs), 0), coalesce(sum(price), 0)::bigint, count(carrier_cost),
      coalesce(sum(carrier_cost), 0)::bigint, coalesce(sum(price - carrier_cost), 0)::bigint
    FROM calls WHERE tenant_id = tenant AND admitted_at >= since AND admitted_at < until AND placed AND settled_at IS NOT NULL
  ) of_calls, (
    SELECT coalesce(sum(sign), 0), coalesce(sum(sign * amount), 0)::bigint
    FROM ledger_postings, LATERAL (SELECT (debit = 'wallet')::integer - (credit = 'wallet')::integer AS sign) charged
    WHERE tenant_id = tenant AND posted_at >= since AND posted_at < until AND kind = 'message'
  ) of_messages
$$;

CREATE FUNCTION mark_call_usage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO stale_usage VALUES (NEW.tenant_id, date_bin('15 minutes', NEW.admitted_at, 'epoch'));
  RETURN NULL;
END $$;
CREATE TRIGGER used AFTER INSERT OR UPDATE OF settled_at, placed, talk_secs, price, carrier_cost ON calls
FOR EACH ROW WHEN (NEW.settled_at IS NOT NULL) EXECUTE FUNCTION mark_call_usage();

CREATE FUNCTION mark_message_usage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO stale_usage
  SELECT DISTINCT tenant_id, date_bin('15 minutes', posted_at, 'epoch') FROM posted WHERE kind = 'message';
  RETURN NULL;
END $$;
CREATE TRIGGER used AFTER INSERT ON ledger_postings REFERENCING NEW TABLE AS posted
FOR EACH STATEMENT EXECUTE FUNCTION mark_message_usage();
