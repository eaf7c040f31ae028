import type { Phrases } from './phrases';

const NOT = '(nicht|nich|net|nie|niemals)';
const MORE = '(mehr|wieder|weiter|länger|noch mal)';
const MESSAGES =
  '(nachrichten?|sms|anrufe?|werbung|mitteilungen|benachrichtigungen|erinnerungen|kontaktaufnahme|kontakt)';
const NUMBER = '(meine|diese) (nummer|nr|telefonnummer|handynummer|rufnummer|daten)';
const LIST =
  '(aus|von) (der|dem|ihrer|ihrem|eurer|eurem|dieser|diesem|deiner) (liste|verteiler|datenbank|kartei|system)';
const REMOVE = '(lösch|entfern|streich|nehm|nimm)(e|en|t)?';

export const de: Phrases = {
  courtesies: ['bitte|danke( schön)?|vielen dank|sofort|endlich|gefälligst|umgehend'],
  misspelt: [],

  keywords: ['abbestellen'],
  commands: [
    'abmelden|abmeldung|austragen|ende|beenden|halt|aufhören|schluss|widerruf|löschen|hört? auf|hören sie auf( damit)?',
  ],
  requests: [
    `${NOT} (${MORE} )?(anrufen|anzurufen|kontaktieren|zu kontaktieren|anschreiben|belästigen)(?! (kann|können|konnte))`,
    `${NOT} ${MORE} (schreiben|melden)$`,
    `(ruf|rufe|ruft|rufen sie) (mich |uns |hier )?${NOT} (${MORE} ){0,2}an`,
    `(schreib|kontaktier|belästig)(e|t|en sie)? (mir|mich|uns) ${NOT}`,
    `(schick|send)(e|t|et|en sie)? (mir|uns) (keine (weiteren )?${MESSAGES}|nichts mehr)`,
    `^keine (weiteren ${MESSAGES}|${MESSAGES}( (und|oder) ${MESSAGES})?( mehr)?)( senden| schicken| an mich)?$`,
    `(will|möchte|wünsche|wollen|möchten) (von ihnen |von euch )?(keine|keinen) (weiteren )?${MESSAGES}`,
    `(will|möchte) ${NOT} (mehr )?(angerufen|kontaktiert|angeschrieben) werden`,
    `(hör|hört|hören sie) auf( damit)?\\n?( mich| mir| uns| mit den| hier)? … (anzurufen|zu schreiben|zu kontaktieren|zu belästigen|${MESSAGES})`,
    `(unterlassen sie|unterlasst|schluss mit|stoppen sie|stoppt) … ${MESSAGES}`,
    `${REMOVE} (sie )?(${NUMBER}|(mich|uns) ${LIST})|${NUMBER} … (löschen|entfernen|streichen)|${LIST} (nehmen|löschen|entfernen|streichen|austragen)`,
    '(möchte|will) mich (abmelden|austragen)$|^(melden sie|meldet|melde) mich ab$|^(tragen sie|tragt) mich aus',
    `(newsletter|${MESSAGES}) (abbestellen|abmelden|stoppen|einstellen)|widerrufe … (einwilligung|zustimmung)`,
  ],
  denials: [
    'nicht|(kann|konnte|darf|werde|muss|müssen|brauchen)( \\w+){0,3}|wenn( \\w+){1,2}|warum|er|sie|man',
  ],
  limits: [
    'vor|nach|bis|wenn|während|heute|morgen|morgens|abends|nachts|zwischen|am wochenende|so (früh|spät)',
  ],
  preferences: ['lieber|stattdessen|sondern|nur (per|sms)|^(nicht )?(vor|nach) \\d+'],

  doubts: [
    'falsche[rn]? (nummer|nr|person|empfänger)|falsch verbunden|verwählt',
    '(lass|lasst|lassen sie) (mich|uns) … (ruhe|frieden|zufrieden)|^(es reicht|jetzt reicht s|es reicht jetzt|genug|nicht mehr|abbrechen|kündigen)$|kein interesse',
    'woher … (meine|diese) (nummer|daten)|belästigung|bundesnetzagentur|dsgvo|verpiss|nie (angemeldet|zugestimmt)',
    'wohnt (hier nicht|nicht mehr hier)|warum rufen sie … an|schluss (damit|jetzt)',
  ],
  everyday: [
    '(antworten sie|antworte) mit stopp',
    '(einen|kurzen|kurzer) stopp',
    '(essen|mittagessen|termin|zeitung) … abbestellen',
  ],
  reactions: [
    'gefällt( mir)?( nicht)?|(hat )?(mit … )?(geliked|reagiert|hervorgehoben|gelacht)|hat (mit )?auf reagiert|liebt|lacht über|zu|findet (gut|toll|lustig)',
  ],
};
