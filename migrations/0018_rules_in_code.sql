-- These triggers held rules of the product. Typed code now writes the same events in the same transactions.
DROP FUNCTION notify_of_call, notify_of_contact, notify_of_wait, notify_of_finish CASCADE;
