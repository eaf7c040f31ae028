export const STARTER_ENV = `# Ringtrue reads this file from the folder in which it runs. The environment wins over it.
# It holds secrets: keep it out of version control. A commented value is the default.
# A rehearsal (--simulate) needs none of this. "ringtrue doctor" checks all of it.

# --- Telnyx

# A Telnyx API key, and the account's public key, with which webhooks are checked. Both are in the Telnyx portal.
TELNYX_API_KEY=""
TELNYX_PUBLIC_KEY=""
# The id of a Call Control application, with webhook version 2 and an outbound voice profile.
TELNYX_CONNECTION_ID=""
# Where Telnyx reaches the relay's port, such as https://calls.example.com or a tunnel's address.
RINGTRUE_PUBLIC_URL=""

# --- Pace

# Calls at once. No more than the Telnyx account allows: a new one allows 2.
# RINGTRUE_MAX_CHANNELS=5
# RINGTRUE_DIALS_PER_SECOND=20
# The most calls to one number in 24 hours.
# RINGTRUE_DAILY_CALLS_PER_NUMBER=3

# --- Ports

# The relay takes Telnyx's webhooks. It is the only port that should be public.
# RINGTRUE_RELAY_PORT=4100
# The API and the console.
# RINGTRUE_API_HOST=127.0.0.1
# RINGTRUE_API_PORT=4101

# --- Services

# "ringtrue up" starts a local one for each that is left empty, with its data in RINGTRUE_HOME (~/.ringtrue).
# Like postgres://user:password@host:5432/ringtrue
DATABASE_URL=""
# Like redis://host:6379
REDIS_URL=""
# Like host:7233
TEMPORAL_ADDRESS=""

# --- Maintenance

# Alerts are also posted here.
RINGTRUE_ALERT_URL=""
# RINGTRUE_RETENTION_DAYS=30
# RINGTRUE_LOG_LEVEL=info
`;

const CAMPAIGN = `name: My first campaign
from: ["+12025550100"] # for real calls, a number on your Telnyx account
contacts: contacts.csv # relative to this file
country: US # for numbers written without +

# Contacts are called only in these hours, by their own clock. A rehearsal ignores them.
calling_hours: {days: [mon, tue, wed, thu, fri], from: "10:00", to: "17:00"}

# {{name|there}} is the contact's "name" column, or "there" if that is empty.
message: "Hello {{name|there}}. This is a test call. Press 1 to confirm, or 9 to get no more calls."
voicemail: "Hello {{name|there}}. This was a test call." # or false, to leave nothing
keys: # what each keypad key does
  1: {record: confirmed, say: "Thank you."}
  9: {opt_out: true}

retry: {max_attempts: 1} # or {max_attempts: 3, after: {busy: 10m, no_answer: 1h}}
`;

const CONTACTS = `phone,name
(202) 555-0143,Ada
202-555-0144,Ben
+12025550145,
`;

export const FIRST_CAMPAIGN = [
  { name: 'campaign.yaml', content: CAMPAIGN },
  { name: 'contacts.csv', content: CONTACTS },
];
