# A Chicago clinic reminds its Polish-speaking patients, who confirm or cancel with a key.
name: Przypomnienie o wizycie
caller_name: Przychodnia Pod Lipami
from: '+17735550100'
contacts: contacts.csv
country: US
language: pl
calling_hours: { days: [mon, tue, wed, thu, fri], from: '10:00', to: '18:00' }
message: >-
  Dzień dobry, tu Przychodnia Pod Lipami. {{pacjent}} ma jutro wizytę, godzina {{godzina}}.
  Aby ją potwierdzić, naciśnij 1. Aby ją odwołać, naciśnij 2. Aby posłuchać jeszcze raz, naciśnij 3.
  Aby zrezygnować z przypomnień, naciśnij 9.
# Others may hear a voicemail or read a text, so neither names the patient.
voicemail: Dzień dobry, tu Przychodnia Pod Lipami. Przypominamy o jutrzejszej wizycie.
text_unreached: 'Przychodnia Pod Lipami: przypominamy o jutrzejszej wizycie, godzina {{godzina}}.'
keys:
  1: { record: potwierdzona, say: 'Dziękujemy. Do zobaczenia jutro.' }
  2: { record: odwołana, say: 'Wizyta została odwołana. Do usłyszenia.' }
  3: { repeat: true }
  9: { opt_out: true }
phrases:
  reprompt: Aby potwierdzić wizytę, naciśnij 1. Aby ją odwołać, naciśnij 2.
retry: { max_attempts: 2, after: { busy: 10m, no_answer: 1h, failed: 15m } }
