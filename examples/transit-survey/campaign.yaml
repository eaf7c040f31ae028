# A survey that branches: riders are asked about the bus, and everyone else why they do not ride.
# Play it in the terminal with: ringtrue campaign try campaign.yaml
name: Transit survey
caller_name: Riverton Transit
from: '+13125550100'
contacts: contacts.csv
country: US
calling_hours: { days: [mon, tue, wed, thu, fri], from: '10:00', to: '19:00' }
flow:
  - id: hello
    say: Hello, this is Riverton Transit, with a survey that takes one minute.
  - id: rides
    ask: Did you take the bus last week? Press 1 for yes, 2 for no, or 9 to stop these calls.
    keys:
      1: { record: 'yes' }
      2: { record: 'no', goto: why_not }
      9: { opt_out: true }
  - id: trips
    ask: How many trips did you make? Enter the number, and then the pound key.
    reprompt: Please enter a number from 1 to 50, and then the pound key.
    digits: { min: 1, max: 2 }
    range: { min: 1, max: 50 }
  - id: service
    ask: Thinking of those {{trips}} trips, press 1 if the service was good, 2 if it was fair, or 3 if it was poor.
    keys:
      1: { record: good }
      2: { record: fair }
      3: { record: poor }
  - id: comment
    when: { service: [fair, poor] }
    ask: After the beep, tell us what we should do better. Press any key when you have finished.
    listen: 30s
  - id: thanks
    say: Thank you for riding with us. Goodbye.
    goto: end
  - id: why_not
    ask: Press 1 if the bus is too slow, 2 if no stop is near you, or 3 for any other reason.
    keys:
      1: { record: too slow }
      2: { record: no stop nearby }
      3: { record: other }
# Someone who hangs up halfway is called once more, and goes on where they left off.
retry: { max_attempts: 2, after: { busy: 10m, no_answer: 1h, failed: 15m, partial: 1d } }
