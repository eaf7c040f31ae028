import type { Phrases } from './phrases';

const NOT = '(non|nn)';
const CONTACT = '((ri)?chiam|(ri)?contatt|telefon|disturb|scriv|messaggi)(ate|ete|are|ere|ar|er|i)(mi|ci)?';
const SEND = '(mand|invi)(ate|are|ar|i)(mi|ci)?';
const THESE = '((più|altri|altre|questi|queste|i|le|gli|vostri|vostre|con|di) ){0,3}';
const MESSAGES = '(messaggi|msg|sms|chiamate|telefonate|notifiche|comunicazioni|pubblicità)';
const REMOVE = '(cancell|rimuov|togli|elimin)(ate|ete|are|ere|ar|er|a|i)?';
const NUMBER = '(il mio|questo|i miei) (numero|num|contatto|dati)';
const LIST =
  '(dalla|dalle|dal|dai|da) (vostr[aeio] |quest[ao] |tua )?(list[ae](?! d)|elenc(o|hi)|database|contatti|archivi)';

export const it: Phrases = {
  courtesies: ['per (favore|piacere|cortesia)|x favore|grazie( mille)?|vi prego( di)?|cortesemente'],
  misspelt: ['disiscrivimi', 'disiscrizione', 'disiscrivetemi'],

  keywords: ['disiscri(vimi|vetemi|vermi|zione|vi|viti|vere)'],
  commands: [
    'basta|ferma|fermatevi|smettetela|smettila|cancellami|cancellatemi|rimuovimi|rimuovetemi|rimuovi|cancellazione',
  ],
  requests: [
    `${NOT} (mi |ci )?${CONTACT}( mai| più| ancora| questo numero)`,
    `${NOT} ((mi |ci )(chiam|contatt|scriv|disturb)(ate|ete|are|ere)$|(chiam|contatt|scriv|disturb|telefon)(ate|ete|ar|er)(mi|ci))`,
    `${NOT} (mi |ci )?${SEND} (${THESE}${MESSAGES}|più( niente| nulla|$))`,
    `(smett|finit|finisc)\\w+ di (${CONTACT}|${SEND}( ${THESE}${MESSAGES}|$))`,
    `${NOT} (voglio|desidero) (più )?((ricevere )?${THESE}${MESSAGES}|essere (più )?(contattat|chiamat|disturbat)[oa])`,
    `(basta|niente più|stop (ai|alle)) ${THESE}(${MESSAGES}|chiamarmi|scrivermi)$`,
    `${REMOVE}(mi|ci)? (${NUMBER}|${LIST})|essere (rimoss|cancellat|tolt)[oa] ${LIST}`,
    '(annull|cancell)(a|are|ate) (l |la mia )?iscrizione$|(voglio|vorrei|desidero) (disiscrivermi|cancellarmi)$|revoco il (mio )?consenso',
  ],
  denials: ['non( mi)?|se|perché'],
  limits: ['prima|dopo|fino|se|durante|quando|oggi|domani|adesso|ora|mattina|sera|tardi|presto|al lavoro'],
  preferences: ['piuttosto|preferisco|invece|meglio|solo (sms|messaggi)'],

  doubts: [
    '(numero|persona) (sbagliat|errat)[oa]|sbagliato (numero|persona)|lasci\\w+ (in pace|stare)',
    '^(adesso|ora) basta|basta così|^(annulla|cancella|fine|mai più)$|non (mi interessa|sono interessat[oa])',
    '(chi|come|dove) … (dato|avuto|preso|avete) il mio numero|(vi|ti) denuncio|molestie|vaffanculo|registro delle opposizioni',
    'non abita (più )?qui|mai (iscritt[oa]|dato il consenso)|perché (mi chiamate|continuate)',
  ],
  everyday: ['(rispondi|risponda|invia) stop', '(allo|lo|uno) stop'],
  reactions: [
    'ha (messo|aggiunto) … a|(non )?(mi |gli |le )?piace|adora|ha (riso|enfatizzato)( di| per| a)?|ha reagito (con )?a',
  ],
};
