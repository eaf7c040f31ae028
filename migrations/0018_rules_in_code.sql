-- These triggers held rules of the product. Typed code now writes the same events in the same transactions.
DROP FUNCTION notify_of_call, notify_of_contact, notify_of_wait, notify_of_finish CASCADE;
DROP FUNCTION notify_of_opt_out, watch_wallet, attribute_repeat CASCADE;
DROP FUNCTION format_usd, format_time;

-- The month for which a tenant's spend has raised its alert.
ALTER TABLE wallets ADD COLUMN spend_alerted_in date;
UPDATE wallets SET spend_alerted_in = month WHERE spend_alerted;
ALTER TABLE wallets DROP COLUMN spend_alerted;
