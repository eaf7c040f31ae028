# The people, the numbers and the urgency are those of the notice.
text: 'Millbrook Water, correction: boil tap water at {{street}} until further notice, not only until Tuesday.'
message: >-
  This is Millbrook Water with a correction. Boil tap water at {{street}} until further notice, not only until Tuesday.
voicemail: true
sequence: [text, { wait: 10m }, call]
