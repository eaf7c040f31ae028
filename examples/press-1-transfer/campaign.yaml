# Whoever presses 1 is put through to the office, where two people answer the phones.
name: Furnace service
caller_name: Northside Heating
from: ['+12025550100', '+14105550100'] # each contact sees the one with their area code
contacts: contacts.csv
country: US
message: >-
  Hello {{name|there}}, this is Northside Heating. Your furnace is due for its yearly service.
  Press 1 to book it with our office now, or 9 to stop these calls.
voicemail: This is Northside Heating. Your furnace is due for its yearly service. Please call us to book it.
keys:
  1: { record: wants to book, say: 'Connecting you now.', transfer: '+12025550199' }
  9: { opt_out: true }
max_transfers: 2 # of the 5 channels, these are kept for the office
max_channels: 5
phrases:
  transfer_failed: Sorry, everyone is on another call. We will call you back today. Goodbye.
