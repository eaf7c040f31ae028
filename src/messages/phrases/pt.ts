import type { Phrases } from './phrases';

const NOT = '(não|n|naum|nunca( mais)?)';
const CONTACT = '(ligu|telefon|contac?t|incomod|perturb|chatei|procur)(e|em|es)';
const CONTACTING = '(ligar|telefonar|contac?tar|incomodar|perturbar|chatear|escrever|encher)';
const SEND = '(mand|envi)(e|em|es|a|ar)';
const THESE = '((mais|as|os|essas|estas|esses|suas|vossas|de|com|nenhuma) ){0,3}';
const MESSAGES =
  '(mensage(m|ns|n)|msgs?|sms|ligaç(ão|ões)|chamadas|notificações|propagandas?|publicidade|torpedos|avisos)';
const REMOVE = '(remov|tir|retir|exclu|apag|apagu|elimin)(a|e|am|em|ar|er|ir|i)';
const NUMBER = '(o )?(meu|este|esse|meus|os meus) (número|num|telefone|contac?to|celular|dados|cadastro)';
const LIST = '(da|dessa|desta|de|do) (sua |vossa |seu )?(lista(?! de espera)|base|cadastro|sistema)';

export const pt: Phrases = {
  courtesies: ['(por|se faz) favor|pfv|pfvr|pf|sff|(muito )?obrigad[oa]|obg'],
  misspelt: ['descadastrar'],

  keywords: ['descadastr(ar|o|e|a|em)( me)?', 'desinscrever'],
  commands: ['sair|parar|pare|parem|chega|remover|excluir|(pare|parem|para) com isso'],
  requests: [
    `${NOT} (me |nos )(${CONTACT}|escrevam?|liga mais)`,
    `${NOT} (${CONTACT}|ligar)( mais| para (este|esse|mim)| pra (mim|esse)|$)`,
    `${NOT} (me |nos )?${SEND}( me)? (${THESE}${MESSAGES}|mais nada|nada|mais$)`,
    `${NOT} (me )?volt(e|em|es) a (me )?(${CONTACTING}|enviar|mandar)|${NOT} entr(e|em) (mais )?em contac?to`,
    `(par(a|e|em|ar)|deix(a|e|em)) de (me |nos )?(${CONTACTING}|${SEND}( me)?( ${THESE}${MESSAGES}|$))`,
    `${NOT} (quero|qro|desejo|pretendo) (mais )?((receber )?${THESE}${MESSAGES}|receber( mais)?( nada| isso)?$|ser (mais )?contac?tad[oa]|que me (liguem|mandem|contactem))`,
    `(chega de|basta de|parem? com|sem mais) ${THESE}${MESSAGES}`,
    `${REMOVE}( me)? (${NUMBER}|${LIST})|(sair|ser removid[oa]) ${LIST}|^me (remova|exclua|removam|tire)$`,
    'cancel(ar|e|em) (a |minha |a minha )?(subscrição|inscrição$|assinatura|recebimento|envio)|me descadastr(e|em|ar|a)|(retiro|revogo) (o )?meu consentimento',
  ],
  denials: ['não( me)?|se|por que|vou'],
  limits: ['antes|depois|até|se|durante|quando|hoje|amanhã|agora|cedo|tarde|de manhã|à noite|no trabalho'],
  preferences: ['prefiro|em vez|melhor|só (mensagem|sms)'],

  doubts: [
    '(número|pessoa|contac?to) (errad|enganad)[oa]|(foi|é) engano|^engano$|deix\\w+ (me )?em paz',
    '^(já chega|não quero mais|nunca mais|cancela|fim)$|(não tenho|sem) interesse|não estou interessad[oa]',
    '(quem|como|onde) … (passou|deu|consegui\\w+|arranjaram|pegaram) (o )?meu número|assédio|procon|vou (denunciar|processar)',
    'não conheço (essa|esta) pessoa|não mora (mais )?aqui|(não|nunca) (autorizei|me cadastrei|me inscrevi)',
  ],
  everyday: ['(responda|envie) stop'],
  reactions: [
    '(não )?(curtiu|gostou de|gosta de)|amou|adorou|riu (se )?de|enfatizou|destacou|questionou|(reagiu )?(com )?(a|para)',
  ],
};
