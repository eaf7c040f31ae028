name: Boil-water notice lifted
text: 'Millbrook Water: tap water at {{street}} is safe to drink again.'
message: 'This is Millbrook Water. Tap water at {{street}} is safe to drink again.'
voicemail: true
sequence: [text, { wait: 10m }, call]
