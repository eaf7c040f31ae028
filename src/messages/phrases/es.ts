import type { Phrases } from './phrases';

const CONTACT =
  '((ll|y)am(e|es|en)|escrib(a|as|an)|escriv(a|as|an)|contact(e|es|en)|molest(e|es|en)|marqu(e|es|en)|mensaje(e|es|en)|texte(e|es|en)|llaméis|escribáis)';
const CONTACTING = '((ll|y)amar|escribir|escrivir|contactar|molestar|marcar|textear|mensajear)(me|nos)?';
const SEND = '(mand|envi|embi)(e|es|en|éis)';
const THESE = '((más|los|las|sus|tus|estos|estas|esos|de|ningún|tantos) ){0,3}';
const MESSAGES =
  '(mensajes?|mensages?|msjs?|msgs?|sms|textos?|llamadas|avisos|notificaciones|publicidad|recordatorios)';
const REMOVE = '(borr|elimin|quit|sac|saqu|retir|remuev|remov)(a|e|en|an|ar|er|ad)';
const NUMBER = '(mi|este|mis) (número|num|nro|teléfono|tel|celular|móvil|datos|contacto)';
const LIST = '(la|su|sus|tu|esta|esa|vuestra) (listas?(?! de espera)|base|sistema|registros)';

export const es: Phrases = {
  courtesies: ['por favor|porfa|x favor|xfa|xfavor|(muchas )?gracias'],
  misspelt: ['desuscribir'],

  keywords: ['desuscribir(me|se)?', 'darme de baja'],
  commands: ['baja|alto|parar|pare|paren|detener|basta|ya basta|salir|fin|eliminar|borrar|(dar )?de baja'],
  requests: [
    `(no|nunca) (me |nos )${CONTACT}`,
    `(no|nunca) (${CONTACT}|${CONTACTING})( más| nunca| a este| aquí|$)`,
    `no (me |nos )?(${SEND}|enviar|mandar) (${THESE}${MESSAGES}|nada|más$)`,
    `no (me |nos )?(vuelva|vuelvas|vuelvan|volver|volváis) a (${CONTACTING}|(mandar|enviar)(me)?)`,
    `no (me |nos )?(siga|sigas|sigan|estén|esté|estés) (llamando|escribiendo|molestando|mandando|enviando|marcando)`,
    `(dej|par)(a|e|en|ar|ad) de (${CONTACTING}|(mandar|enviar|recibir)(me|nos)?( ${THESE}${MESSAGES}|$))`,
    `no (quiero|kiero|deseo|queremos) (recibir |seguir recibiendo )?(${THESE}${MESSAGES}|nada más$)`,
    `no (quiero|kiero|deseo) (que|q|ke) (me )?(${CONTACT}|${SEND}|sigan|vuelvan)|no (quiero|deseo) ser contactad[oa]`,
    `(no más|basta de|alto a|paren|detengan|cancelar|cancelen) ${THESE}${MESSAGES}`,
    `${REMOVE}(me|nos)? (${NUMBER}|de ${LIST})|^(bórr|elimín|quít|sáqu)(ame|eme|enme)$`,
    '(darme|dame|denme|deme|dadme|me den|me doy) de baja($| de (la |su |este |esta |estos |los )?(lista|servicio|mensajes|sms)| ya)',
    '(solicito|quiero|pido) la baja$|(cancelar|cancelen|cancela|anular) (mi |la )?suscripción|(quiero|deseo) desuscribirme',
    '(retiro|revoco) mi consentimiento',
  ],
  denials: ['no( me)?|si|por qué|(voy|va) a'],
  limits: [
    'antes|después|hasta|si|durante|cuando|hoy|mañana|ahora|ahorita|tan|temprano|tarde|noche|al trabajo|a las|fines de semana',
  ],
  preferences: ['mejor|prefiero|en vez|en su lugar|solo (mensajes?|textos?|sms|llamadas)'],

  doubts: [
    '(número|num|persona|teléfono) (equivocad[oa]|incorrect[oa]|erróne[oa])|equivoc\\w+ de (número|persona)|^(está |están )?equivocados?$',
    '(déj\\w+|dejar\\w*) (en paz|tranquil[oa])|ya basta|basta ya|^(no más|ya no|cancelar|suficiente)$|no me interesa',
    '(quién|cómo|dónde) … (dio|consigui\\w+|obtuv\\w+|sacaron|tienen) (mi|este) número',
    '(no|nunca) (me )?(suscribí|inscribí|autoricé)|acoso|(los|les) (voy a )?(denunci\\w+|demand\\w+)',
    'no vive aquí|no conozco a es[ae]|(por qué|xq|pq) me (siguen|llaman|escriben)|(hart|cansad)[oa] de … (mensajes|llamadas)',
    'me doy de baja|vete a la|váyanse|no jodan',
  ],
  everyday: [
    '(responda|responde|envíe|envía) stop',
    'darme de baja (de|del) (?!la lista|su lista|servicio)\\w+',
  ],
  reactions: [
    '(no )?le (gusta|gustó|encanta|encantó|ha gustado|ha encantado)|(no )?me (gusta|encanta)|le hizo gracia|se (rió|ha reído) de',
    'enfatizó|destacó|exclamó por|dudó sobre|preguntó|((se )?reaccionó |ha reaccionado )?(con )?a',
  ],
};
