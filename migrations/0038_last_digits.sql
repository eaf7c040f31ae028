-- People search by a number's last digits, which are the first of the number read backwards.
CREATE INDEX calls_by_last_digits ON calls (reverse(phone COLLATE "C"));
CREATE INDEX messages_by_last_digits ON messages (reverse(from_phone COLLATE "C"));
CREATE INDEX outgoing_texts_by_last_digits ON outgoing_texts (reverse(to_phone COLLATE "C"));
CREATE INDEX do_not_call_by_last_digits ON do_not_call (reverse(phone COLLATE "C"));

-- Rows that wait for another attempt are counted and listed by their last outcome.
CREATE INDEX contacts_retrying ON contacts (campaign_id, outcome, line) WHERE state = 'later' AND outcome IS NOT NULL;
