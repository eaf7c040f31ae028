-- The SIP code that ended a call, and whether it says that the far end or a carrier on the way turned the call down.
ALTER TABLE calls ADD COLUMN sip_code text, ADD COLUMN blocked boolean NOT NULL DEFAULT false;

-- How many of a command's first sends Telnyx definitely refused, not counting the latest send.
ALTER TABLE call_commands ADD COLUMN refused_sends integer NOT NULL DEFAULT 0;
