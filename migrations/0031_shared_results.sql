-- Rows that repeat an earlier row's number and words, and so are given its result. The key is one expression, so that
-- the planner cannot take the primary key instead and read a whole campaign that its statistics do not know yet.
CREATE INDEX contacts_repeating ON contacts ((campaign_id || phone)) WHERE reason LIKE 'the same number and message as line %';
