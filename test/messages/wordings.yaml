# What the phrases were tuned on. Add to it whatever they get wrong.
stop:
  en: [' stop ', 'Stop!', 'STOP, thanks', opt out, revoke, STOPALL, Stop all, unsubscribe, CANCEL, end., Quit, opt-out, OPTOUT,
    ＳＴＯＰ, please stop, stop stop, STOP 🛑, Stop ✋️, Stop calling me, 'quit texting me!', Stop. I never signed up,
    "STOP\nSent from my phone", '"STOP"', STOP CALLING ME NOW, Do not call me again, DO NOT CALL, Stop calling this number,
    Stop sending me messages, Remove me from your list, Take my number off your list, Opt me out, Unsubscribe me from this list,
    Don’t text me again, Do not send me any more messages, Remove, unsub, Stop2Quit, Stopppp, STOP Acme, STOP Elm Clinic, remove me,
    S.T.O.P., Stooop, unsuscribe, Unsubsribe me, un-subscribe, stp txting, 'Who is this? Stop.', stop caling me, dnt txt me, No more calls,
    'I said stop', 'Can you stop calling?', 'Please do not contact us any further', 'I want to unsubscribe', 'take this number off the list',
    'I do not want to be contacted', 'stop the texts', 'Stop with the calls', 'remove this number', 'no further messages',
    'I asked that you do not call me', 'wrong number stop texting', 'Stop calling me or I will call my lawyer', 'I want these texts to stop',
    'dont msg me', 'Get me off this list', 'No texts', 'Cancel all messages', 'I dont want any more texts from you', 'stop now please',
    'Do not call or text this number', 'stop sending these', 'Not interested. Remove me.', 'Please take me off', 'STOP 2 END',
    'not interested stop', 'stop pls im busy', 'I do not wish to receive any further calls', 'Stop sending me this junk', 'Exclude me from future messages',
    'Please remove us from the call list', 'please stop all communication', 'I want to be removed from your list', 'Stop robo calling me',
    I want to stop receiving these messages, Leave me off your list, Dont u ever text me, No more of these please, Cancel my subscription, Quit it]
  es: [BAJA, Alto, No me llamen más, no me llames, Deja de escribirme, no mas mensajes, Denme de baja, quitenme de la lista,
    'Por favor, no me envíen más textos', no quiero que me llamen, Elimina este número, no me molesten, paren de llamar, No llamar,
    no me sigan mandando cosas, Ya no quiero sus mensajes]
  fr: [ARRET, ARRÊT, Arrêtez, Ne m'appelez plus, Ne m’écrivez plus jamais, Désinscrivez-moi, arretez les sms, Enlevez mon numéro,
    Je ne souhaite plus être contacté, Ne m'envoyez plus rien, desinscription svp, Cessez de me contacter, STOP merci]
  de: [STOPP, Keine Anrufe mehr, Ruf mich nicht mehr an, Bitte meine Nummer löschen, Kontaktieren Sie mich nicht mehr, Ich will keine SMS mehr,
    'Hören Sie auf, mich anzurufen', Bitte austragen, Schicken Sie mir keine Nachrichten mehr, Nehmt mich von der Liste, loeschen sie meine daten]
  it: [BASTA, Non mi chiamare più, non contattatemi, Smettete di chiamarmi, Rimuovete il mio numero, Non mandatemi più messaggi,
    Basta messaggi, cancellatemi, Non voglio essere contattata, Non voglio più le vostre chiamate]
  nl: [Afmelden, Bel mij nooit meer, Stop met bellen, Geen berichten meer aub, Schrijf me uit, Ik wil me afmelden, Stuur mij geen berichten meer,
    Mijn nummer verwijderen graag, Gelieve mij niet meer te contacteren]
  pl: [Rezygnuję, rezygnuje, Nie dzwońcie do mnie, Proszę więcej nie pisać, Proszę usunąć mój numer, Nie chcę więcej SMS-ów, Przestań dzwonić,
    Wypiszcie mnie z listy, 'Nie chcę, żebyście do mnie dzwonili', Proszę się ze mną nie kontaktować]
  pt: [Pare, Não me ligue mais, Pare de mandar mensagem, Tirem meu número da lista, nao me mandem mais nada, Quero sair da lista,
    Não quero ser contactado, Não liguem mais, Deixem de me enviar SMS, exclua meus dados]

unclear:
  en: [Wrong person, No more, Lose my number, We must stop this closure, wrong number, I want all this to stop, "Don't call before 9",
    "Don't call, text me instead", 'How do I unsubscribe?', I replied STOP last week, You won't stop calling me, 'When will these calls stop?',
    Not interested, Too many texts, 'who gave you my number', Make it stop, Piss off, 'Stop calling me at work']
  es: [Cancelar, Se equivocó de número, No me llamen antes de las 9, dejame tranquila, No me interesa]
  fr: [Annuler, Erreur de numéro, Ne m'appelez pas avant midi, Fichez-moi la paix]
  de: [Falsch verbunden, Kein Interesse, Lasst mich in Frieden, Bitte nicht anrufen während der Arbeit]
  it: [Numero sbagliato, Non mi interessa, Non chiamatemi prima delle nove]
  nl: [Verkeerde persoon, Geen interesse, Bel me niet voor negen uur]
  pl: [Zły numer, Zostawcie mnie, Proszę nie dzwonić przed 10]
  pt: [Pessoa errada, Não tenho interesse, Não me liguem antes das 9]

start:
  en: [START, ' unstop ', 'Start, please']

ordinary:
  en: ['YES', '', thanks, nonstop weekend, 'When does it start?', quite good, Stop by at five, Cancel my appointment, 'Cancel, I am ill',
    "Don't stop", 'what time does it end?', Leave it on the stoop, I will stop in after lunch, 'Do I stop eating at midnight?', "Don't take me off the list",
    "Please don't stop texting me", Take me off the waiting list, 'When will the noise stop?', You don't call me back, I did not get the message, Call me, Text me the address,
    I want to quit the team, No more questions, Remove the old couch too, 'Is the stop still on Main St?', I am so sorry, 'Where does the bus stop?',
    Liked “We tried to call you. Reply STOP to opt out.”, Loved “Your visit is at 9:30.”, Reacted 👍 to “Reply YES to confirm”,
    Removed a heart from “Don’t want calls? Text STOP”, "\u200a\u200b👍\u200b to “\u200aTo stop these calls, press 9\u200a”", 'Disliked "Text STOP"',
    'Yes. > Reply STOP to opt out', 'I need to end my lease', 'Cancel it please', 'Can I cancel?', 'It has to stop raining first', 'I want to opt out of the field trip',
    'Please cancel my subscription box for March', 'no problem', 'I will not be there', 'I have to stop at the bank', 'Stop the car at the gate', 'My phone was off',
    'No calls..messages..missed calls', I had to stop somewhere first, My phone is on do not disturb, "Why don't you call me"]
  es: [Cancelar mi cita, 'Hola, para el lunes', Es un edificio alto, No me llamo Ana, Quiero dar de baja mi cita, Llámenme mañana, No me mandaron la receta, No puedo]
  fr: [Rappelle moi stp, Annulez mon rdv, Je suis en arrêt maladie, Je ne peux plus venir, 'Appelez plus tôt', Je veux désinscrire ma fille de la cantine, Je ne veux plus ce rendez-vous]
  de: [Termin bitte stornieren, Ich kann heute nicht anrufen, Ich komme nicht mehr, Bis Ende Mai, 'Wird das Wasser abgestellt?', Keine Ahnung]
  it: [Annullate la visita, Non posso venire, 'Basta una firma?', Non mi chiama nessuno, Fine settimana va bene]
  nl: [Afspraak afzeggen graag, Ik kan niet meer komen, Bel me maar, 'Wanneer stopt het?']
  pl: [Odwołuję wizytę, Nie mogę przyjść, Proszę dzwonić, Na koniec tygodnia, Nie wiem, Telefon nie dzwoni]
  pt: [Cancelar consulta, Para amanhã, Não posso ir, Me liguem por favor, Vou sair agora, Ele não me liga]
