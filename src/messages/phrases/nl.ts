import type { Phrases } from './phrases';

const ME = '(me|mij|ons)';
const MESSAGES =
  '(berichten|berichtjes|bericht|sms( jes| en| s)?|telefoontjes|oproepen|reclame|meldingen|herinneringen)';
const CONTACTING = '(bellen|sms en|appen|benaderen|lastig vallen|contacteren)';
const NUMBER = '(mijn|m n|dit) (nummer|nr|telefoonnummer|gegevens)';
const LIST = '(van|uit) (de|het|jullie|uw|je|deze|dit) (lijst|bellijst|bestand|database|systeem)';

export const nl: Phrases = {
  courtesies: ['alstublieft|alsjeblieft|a u b|graag|bedankt|dank (u|je)( wel)?|gelieve'],
  misspelt: ['uitschrijven'],

  keywords: [],
  commands: [
    'afmelden|afmelding|uitschrijven|stoppen|ophouden|houd? op|verwijder(en)?|opzeggen|stop (ermee|hiermee|daarmee)',
  ],
  requests: [
    `(bel|sms|app|benader|contacteer|bericht) ${ME} (niet|nooit)|val ${ME} niet (meer )?lastig`,
    `(niet|nooit) meer (te )?${CONTACTING}|^niet ${CONTACTING}`,
    `(stop|stoppen|houd? op|ophouden|kap) met (${ME} |het |deze |die |al die )?(te )?(${CONTACTING}|${MESSAGES}|sturen)`,
    `(stuur|zend) ${ME} (geen ${MESSAGES}|(niets|niks|nooit) meer)`,
    `(wil|wens|willen|hoef) (geen|deze) ${MESSAGES}|^geen ${MESSAGES} meer( sturen|$)`,
    '(wil|wens) niet (meer |langer )?(gebeld|benaderd|gecontacteerd)|geen contact meer … op(nemen)?',
    `(verwijder|wis|schrap) (${NUMBER}|${ME}$)|${NUMBER} … (verwijderen|wissen|schrappen)`,
    `(haal|verwijder|schrap) (${ME}|${NUMBER}) ${LIST}|${LIST} (halen|verwijderen|schrappen)`,
    `(meld ${ME} af|schrijf ${ME} uit|wil ${ME} (afmelden|uitschrijven))$|(afmelden|uitschrijven) (voor|van) (deze |de |jullie )?(${MESSAGES}|lijst|nieuwsbrief)`,
    'trek mijn toestemming in',
  ],
  denials: ['niet|(kan|kon|hoeft|hoef|zal)( \\w+){0,3}|als( \\w+){1,2}|waarom'],
  limits: [
    'voor|na|tot|als|tijdens|vandaag|morgen|nu|s (ochtends|avonds|nachts)|tussen|op (het|mijn) werk|zo (vroeg|laat)|terug',
  ],
  preferences: ['liever|in plaats|alleen (sms|per)'],

  doubts: [
    '(verkeerde?|foute?) (nummer|persoon)|verkeerd verbonden|laat \\w+ met rust',
    '^(genoeg|niet meer|annuleren|einde|nu is het genoeg)$|geen (interesse|belangstelling)|niet geïnteresseerd',
    'hoe (kom|komt|komen) \\w+ aan (mijn|dit) nummer|(rot|donder|flikker) op|nooit (aangemeld|toestemming)',
    'woont hier niet|waarom (bellen|belt|blijven) (jullie|u)|bel me niet register',
  ],
  everyday: ['(antwoord|sms|stuur) stop', '(ik|hij|we) stop|stop (ik|om)'],
  reactions: [
    '(vond|vindt) (niet )?(leuk|geweldig|grappig)|lachte om|benadrukte|(reageerde |heeft gereageerd )?(met )?op',
  ],
};
