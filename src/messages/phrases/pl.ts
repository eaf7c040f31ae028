import type { Phrases } from './phrases';

const TO_ME = '((do mnie|do nas|mi|nam|mnie|ze mną|się|już|więcej|nigdy|tu) ){0,4}';
const CONTACT =
  '((wy)?dzwo(ń|ńcie|nić|niajcie|niać)|pisz|piszcie|pisać|kontakt(uj|ujcie|ować)|nęk(aj|ajcie|ać)|spamować)';
const SEND = '(wy|przy)sył(aj|ajcie|ać)';
const THESE = '((więcej|już|tych|żadnych|waszych|od was|takich|tymi|te|ze|z) ){0,3}';
const MESSAGES =
  '(wiadomości(ami)?|sms( ów| y| ami)?|telefon(ów|y|ami)|połącze(ń|nia)|powiadomie(ń|nia)|reklam|kontaktu)';
const REMOVE =
  '(usuń|usuńcie|usunąć|usunięcie|wykreśl|wykreślcie|wykreślić|wykreślenie|skasuj|skasujcie|wypisz|wypiszcie|wypisać|wypisanie)';
const NUMBER = '(mój|mojego|ten|tego|moje|moich) (numer|numeru|nr|dane|danych)';
const LIST = 'z (tej |waszej |państwa |swojej )?(listy(?! oczek)|bazy)';

export const pl: Phrases = {
  courtesies: ['(bardzo )?proszę( o)?|dziękuję|dzięki|natychmiast'],
  misspelt: ['rezygnuję', 'rezygnacja'],

  keywords: [],
  commands: ['rezygnuję|rezygnacja|wypisz|wypisać|wypisanie|koniec|usuń|przestań(cie)?|zatrzymaj'],
  requests: [
    `nie ${TO_ME}${CONTACT}`,
    `nie ${TO_ME}${SEND}( ${TO_ME}(${THESE}${MESSAGES}|nic|niczego|tego)| ${TO_ME}więcej$|$)`,
    `przesta(ń|ńcie|ć) ${TO_ME}(${CONTACT}|${SEND})`,
    `nie (chcę|życzę sobie) ${THESE}(otrzymywać |dostawać )?${THESE}${MESSAGES}`,
    `nie (chcę|życzę sobie)\\n? (żeby|aby|by)\\w* ${TO_ME}(dzwoni|pisa|kontaktowa)\\w+`,
    `(rezygnuję|rezygnacja|zrezygnować|koniec|dość) ${THESE}(otrzymywania )?(${MESSAGES}|subskrypcji)`,
    `${REMOVE} (${NUMBER}|(mnie |się )?${LIST}|mnie$)|chcę się wypisać$`,
    '(cofam|wycofuję|odwołuję) (moją |swoją )?zgodę($| na (kontakt|otrzymywanie|przetwarzanie|sms))',
  ],
  denials: ['nie|czy|jeśli|żeby|(mogę|mam|wolę)'],
  limits: [
    'przed|po|do \\d+|jeśli|podczas|kiedy|gdy|dziś|dzisiaj|jutro|teraz|rano|wieczorem|w (nocy|pracy|weekend)|tak \\w+',
  ],
  preferences: ['wolę|zamiast|lepiej|tylko sms'],

  doubts: [
    '^(to )?pomyłka|(zły|błędny|niewłaściwy|pomylony|nie ten) numer|pomyli\\w+ numer\\w*|(daj|dajcie|dać) (mi )?(święty )?spokój|zostaw\\w* mnie',
    '^(dość|dosyć|wystarczy|anuluj|nigdy więcej)$|mam (tego |was )?(dość|dosyć)$|nie (jestem zainteresowan[ya]|interesuje mnie)',
    'skąd … (mój|ten) numer|nękanie|uokik|rodo|odczep\\w*|odwal\\w*|spadaj(cie)?|spierdalaj(cie)?',
    'tu nie mieszka|nie (wyrażam|wyrażał[ea]m) zgody|nie zapisywał[ea]m się',
  ],
  everyday: ['(odpisz|wyślij|odpowiedz) stop', '(moich|obu|ból|do|ze|badanie) stóp'],
  reactions: [
    '(nie )?lubi(ę)?( to)?|uwielbia|polubi(ono|ła?)|wyróżni(ono|ła?)|(dodano|usunięto) … do|(zareagowa\\w+ )?na|do',
  ],
};
