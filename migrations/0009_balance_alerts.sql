-- The levels in the settings, copied here by each worker as it starts, because the alerts are raised by a trigger.
CREATE TABLE alert_levels (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  low_balance bigint NOT NULL,
  monthly_alert bigint NOT NULL
);
INSERT INTO alert_levels (low_balance, monthly_alert) VALUES (5000000, 1000000000);

ALTER TABLE tenants
  -- A tenant's own levels. Null leaves it with the installation's.
  ADD low_balance bigint CHECK (low_balance >= 0),
  ADD monthly_alert bigint CHECK (monthly_alert >= 0),
  -- Whether the end of a suspension makes it active.
  ADD was_active boolean NOT NULL DEFAULT false;

ALTER TABLE wallets
  -- What was charged in the latest month (UTC) that has a posting.
  ADD month date,
  ADD month_spend bigint NOT NULL DEFAULT 0,
  ADD spend_alerted boolean NOT NULL DEFAULT false,
  ADD low_alerted boolean NOT NULL DEFAULT false;

CREATE FUNCTION this_month() RETURNS date LANGUAGE sql
RETURN date_trunc('month', clock_timestamp() AT TIME ZONE 'UTC')::date;

CREATE OR REPLACE FUNCTION apply_postings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  current_month date := this_month();
BEGIN
  UPDATE wallets SET balance = balance + moved.amount, month = greatest(month, current_month),
    month_spend = CASE WHEN month >= current_month THEN month_spend ELSE 0 END + moved.spent
  FROM (
    SELECT tenant_id, sum(CASE WHEN credit = 'wallet' THEN amount ELSE -amount END) AS amount,
      sum(CASE WHEN credit = 'revenue' THEN amount WHEN debit = 'revenue' THEN -amount ELSE 0 END) AS spent
    FROM posted WHERE 'wallet' IN (debit, credit) GROUP BY tenant_id
  ) moved
  WHERE wallets.tenant_id = moved.tenant_id;
  RETURN NULL;
END $$;

-- Each alert goes out once: the low balance until funds are added, and the spend until the month ends.
CREATE FUNCTION watch_wallet() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  levels record;
BEGIN
  SELECT prepaid, coalesce(t.low_balance, a.low_balance) AS low, coalesce(t.monthly_alert, a.monthly_alert) AS monthly
  INTO levels FROM tenants t, alert_levels a WHERE id = NEW.tenant_id AND only_row;

  IF OLD.spend_alerted AND NEW.month <> OLD.month THEN
    NEW.spend_alerted := false;
    UPDATE alerts SET cleared_at = now() WHERE kind = 'monthly_spend' AND subject = NEW.tenant_id AND cleared_at IS NULL;
  END IF;
  IF NEW.balance >= OLD.balance THEN
    RETURN NEW;
  END IF;

  IF NOT NEW.spend_alerted AND levels.monthly > 0 AND NEW.month_spend >= levels.monthly * 0.9 THEN
    NEW.spend_alerted := true;
    INSERT INTO alerts (kind, subject, message)
    VALUES ('monthly_spend', NEW.tenant_id, format('Tenant "%s" has spent USD %s in %s. Its monthly alert level is USD %s.',
      NEW.tenant_id, format_usd(NEW.month_spend), to_char(NEW.month, 'YYYY-MM'), format_usd(levels.monthly)))
    ON CONFLICT DO NOTHING;
  END IF;
  IF NOT NEW.low_alerted AND levels.prepaid AND NEW.balance < levels.low THEN
    NEW.low_alerted := true;
    INSERT INTO alerts (kind, subject, message)
    VALUES ('low_balance', NEW.tenant_id, format('The balance of tenant "%s" has fallen to USD %s, below USD %s. Top it up.',
      NEW.tenant_id, format_usd(NEW.balance), format_usd(levels.low)))
    ON CONFLICT DO NOTHING;
    PERFORM notify_tenant(NEW.tenant_id, 'balance.low', clock_timestamp()::text,
      json_build_object('balance', format_usd(NEW.balance), 'threshold', format_usd(levels.low)));
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER watch_wallet BEFORE UPDATE OF balance ON wallets FOR EACH ROW EXECUTE FUNCTION watch_wallet();

-- The whole order of a statement, so that no page of one needs a sort.
DROP INDEX ledger_postings_by_tenant;
CREATE INDEX ledger_postings_by_tenant ON ledger_postings (tenant_id, posted_at, id);
