import type { Phrases } from './phrases';

const ME = '(me |m |nous )';
const CONTACT = '(r?appel|(re)?contact|téléphon|dérang|harcel|text|sollicit)(e|es|ez|er)';
const WRITE = '(écri(s|vez|re))';
const SEND = '(envo(ie|ies|yez|yer))';
const THESE = '((de|d|des|les|ces|vos|tes|tous|toutes|aucun|votre) ){0,3}';
const MESSAGES =
  '(messages?|msgs?|sms|textos?|appels?|notifications|rappels|pubs?|publicités?|envois|communications)';
const REMOVE = '(supprim|retir|enlev|effac|ray|sort|ôt)(e|ez|er)';
const NUMBER = '(mon|ce|mes) (numéro|num|téléphone|coordonnées|données|contact)';
const LIST = '(la|votre|vos|cette|ta) (listes?(?! d attente)|fichiers?|bases?|contacts)';

export const fr: Phrases = {
  courtesies: ['s il (vous|te) plaît|s v p|merci( beaucoup)?|veuillez|cordialement'],
  misspelt: ['désinscrire', 'désabonner', 'désinscription', 'désabonnement'],

  keywords: ['(me )?désinscri(re|ption|vez|s|t)( moi)?', '(me )?désabon(ner|nement|nez|ne)( moi)?'],
  commands: ['arrêt|arrêt(e|ez|er)( ça| tout)?|cessez|supprimer|retirer'],
  requests: [
    `(arrêt|cess)(e|ez|er) (de|d) (${ME}?(${CONTACT}|${WRITE})|${ME}?${SEND}( ${THESE}${MESSAGES}| ça|$))`,
    `(arrêt|cess|stopp)(e|ez|er) ${THESE}${MESSAGES}|(arrêt|stop) (des|aux|les) ${MESSAGES}`,
    `(ne |n |^)${ME}?(${CONTACT}|${WRITE}) (plus|jamais|pu)(?! tard| tôt)`,
    `ne (plus|pas|jamais) (jamais )?${ME}(${CONTACT}|${WRITE})|ne plus (${CONTACT}|être (contact|appel)ée?)|ne ${ME}(${CONTACT}|${WRITE}) pas`,
    `((ne |n )${ME}?${SEND} (plus|pas)|ne (plus|pas) (${ME}?${SEND}|recevoir)) (${THESE}${MESSAGES}|rien)`,
    `(ne )?(veux|souhaite|désire|voulons) (plus|pas) (recevoir |rien recevoir|être (contact|appel|dérang)ée?|que vous ${ME}|${THESE}${MESSAGES})(${THESE}${MESSAGES}|\\w+iez)?`,
    `^(plus|pas) (jamais )?(de|d) ${MESSAGES}$`,
    `${REMOVE} (${NUMBER}|(moi |nous )?de ${LIST})|^${REMOVE} moi$|être (retir|supprim)ée? de ${LIST}`,
    '(veux|souhaite|voudrais|désire|de|pouvez vous) me (désinscrire|désabonner)($| de (la|votre|vos|ces|cette) (liste|messages|sms))|je me (désabonne|désinscris)$',
    'retire mon consentement',
  ],
  denials: ['ne( me| pas)?|n|si vous|(?<!pouvez |pourriez )vous|pourquoi|(il|elle|on)'],
  limits: [
    'avant|après|pendant|si|sauf|quand|aujourd hui|demain|maintenant|le (matin|soir|week end)|la nuit|au travail|trop|entre',
  ],
  preferences: ['plutôt|préfère|à la place|uniquement|seulement'],

  doubts: [
    '(mauvais|faux|erreur de|trompée?s?z? de) (numéro|num|destinataire|personne)|mauvaise personne|faites erreur',
    '(laiss\\w+) (moi|nous) (tranquilles?|en paix)|(fout|fich)\\w+ moi la paix|^ça suffit|^(assez|annuler|fin|plus jamais)$|(en a|en ai) (marre|assez)$',
    'harcèlement|port\\w+ plainte|pas intéressée?|bloctel|cnil|ta gueule',
    '(comment|où|qui) … (eu|obtenu|donné|trouvé) (mon|ce) numéro|jamais (demandé|inscrite?|abonnée?)|n habite (plus|pas) ici',
    `marre de ${THESE}${MESSAGES}|pourquoi … ${ME}${CONTACT}|arrêtez pas de ${ME}`,
  ],
  everyday: [
    '(répondez|répondre|envoyez) stop( pour (vous |se )?\\w+)?',
    '(au|le|du) stop',
    'désinscri\\w+ (mon|ma|mes|du|de la (?!liste))\\w*',
  ],
  reactions: [
    '(a )?(aimé|adoré|ri de|souligné)|(n a pas aimé)|(j |n )?(aime|adore)( pas)?|a ajouté … à|(a réagi )?(avec |par )?à',
  ],
};
