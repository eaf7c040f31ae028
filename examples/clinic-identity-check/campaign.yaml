# A reminder in English and Spanish that gives the details only to someone who knows the patient's year of birth.
name: Visit reminder
caller_name: Elm Clinic
from: '+13125550100'
contacts: contacts.csv
country: US
language: '{{language|en}}'
calling_hours: { days: [mon, tue, wed, thu, fri], from: '10:00', to: '18:00' }
# Anyone may hear a voicemail, so it says nothing of the visit.
voicemail:
  en: This is Elm Clinic. Please call us back.
  es: Le llamamos de la Clínica Elm. Por favor, devuélvanos la llamada.
flow:
  - id: who
    ask:
      en: This is Elm Clinic, calling for {{name}}. Please enter the four digits of your year of birth.
      es: Le llamamos de la Clínica Elm, para {{name}}. Marque los cuatro dígitos de su año de nacimiento.
    digits: 4
    expect: '{{birth_year}}'
    otherwise: sorry
  - id: coming
    ask:
      en: You are booked for tomorrow at {{time}}. Press 1 to confirm, 2 to cancel, or 9 to stop these calls.
      es: Tiene una cita mañana a las {{time}}. Marque 1 para confirmar, 2 para cancelar o 9 para no recibir más llamadas.
    keys:
      1: { record: confirmed, goto: end }
      2: { record: cancelled }
      9: { opt_out: true }
  - id: why
    when: { kind: surgery }
    ask:
      en: After the beep, please tell us why. Press any key when you have finished.
      es: Después del tono, díganos el motivo. Marque cualquier tecla al terminar.
    listen: 30s
  - id: cancelled
    say:
      en: Your visit is cancelled. Goodbye.
      es: Su cita queda cancelada. Adiós.
    goto: end
  - id: sorry
    say:
      en: We could not confirm who you are. Please call the clinic. Goodbye.
      es: No pudimos confirmar su identidad. Por favor, llame a la clínica. Adiós.
retry: { max_attempts: 2, after: { busy: 10m, no_answer: 1h, failed: 15m, partial: 2h } }
