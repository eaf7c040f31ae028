-- Rows that repeat an earlier row's number and words, and so are given its result.
CREATE INDEX contacts_repeating ON contacts (campaign_id, phone) WHERE reason LIKE 'the same number and message as line %';
