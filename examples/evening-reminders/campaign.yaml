# A clinic texts tomorrow's patients, and calls those who have not answered an hour later.
name: Appointment reminders
caller_name: Elm Clinic
from: '+12025550100'
contacts: tomorrow.csv
country: US
id_column: visit
send_at: '{{date}} {{time}}'
send_before: 24h
calling_hours: { days: [mon, tue, wed, thu, fri, sat, sun], from: '08:00', to: '20:30' }

text: 'Elm Clinic: you are booked for {{date}} at {{time}}. Reply YES to confirm, or 2 to rebook.'
replies:
  confirmed: ['yes', 'y', '1']
  rebook: { match: ['2'], say: 'Elm Clinic: we will call you to find a new time.' }
message: 'This is Elm Clinic. You are booked for {{date}} at {{time}}. Press 1 to confirm, or 2 to rebook.'
keys:
  1: { record: confirmed }
  2: { record: rebook, say: 'We will call you to find a new time.' }
sequence: [text, { wait: 1h }, call]
until: answer
retry: { max_attempts: 1 }
