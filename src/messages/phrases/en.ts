import type { Phrases } from './phrases';

const STOP = '(stop|stp|stpo|sotp|st0p|stahp)';
const DONT = '(do not|don t|dnt|do nt|never|not to)( you| u)?( ever)?';
const YOU = '(you|u|ya|y all|you guys|you people)';
const THESE =
  '((all|of|any|the|these|this|those|your|ur|yr|such|more|further|future|automated|robo|spam|phone|text) ){0,4}';
const ME = '(me|us|(this|dis|my|our|the) (number|numbr|num|no|phone|cell|line|house|home)|here)';
const CONTACT = '(call|text|txt|tex|message|msg|sms|contact|phone|ring|bother|spam|harass|disturb)';
const CONTACTING =
  '(calling?|callign|calln|texting?|txting?|txtng|textn|txtn|texing|messaging|msging?|contacting?|phoning|ringing|robo calling|spamming|harassing)';
const MESSAGES =
  '(calls?|texts?|txts?|messages?|msgs?|sms|reminders|alerts|notifications|communications?|robocalls?|spam|voicemails|updates)';
const MANY =
  '(calls|texts|txts|messages|msgs|sms|reminders|alerts|notifications|communications?|robocalls|spam)';
const MINE =
  '(me|us|him|her|(my|our|this|his|her) (phone |cell )?(number|numbr|num|no|phone|name|info|information|details|data|contact))';
const LIST =
  '((all|of|the|this|these|that|your|ur|yr|any|every|call|calling|phone|text|texting|contact|mailing|marketing|distribution|sms) ){0,4}(lists?|database|system|records)';
/** "You never call me" is no request, but "I ask that you never call me" is. */
const NO_SUBJECT = '(?<!\\b(i|we|they|he|she|(?<!that |sure )(you|u)|why|on|in|with) )';
const AGAIN = '(again|agian|any more|no more|ever)';

export const en: Phrases = {
  courtesies: [
    'please|pls|plz|plse|pleas|kindly|thanks|thank you|thank u|thx|thanx',
    'fucking?|fking|fkn|f ing|effing|freaking|frigging|damn|bloody|the (fuck|hell)',
  ],
  misspelt: ['unsubscribe', 'messaging', 'contacting'],

  keywords: ['(stop|stpo|sotp|st0p)( all)?', 'un subscribe', 'un sub', 'opt out', 'revoke'],
  commands: [
    'stp|stahp|cancel|end|quit|remove|delete|dnc|desist|opting out|opted out|un subscribed|un enroll',
    `${STOP} (2|to) (quit|end|stop|cancel|opt out|un subscribe)`,
    `no (${MANY}|${CONTACTING})( or ${MANY})?`,
    'quit it|st op',
  ],
  requests: [
    `(${STOP}|quit|cease|discontinue) (with )?(all )?${CONTACTING}`,
    `(${STOP}|quit) (bothering|bugging|pestering|annoying|writing( to)?|reaching out( to)?|blowing up)( ${ME}|$)`,
    `(${STOP}|quit|cease) (sending?|leaving) (${ME} )?(${THESE}${MESSAGES}|these|this|stuff|things|crap|shit|anything)`,
    `(${STOP}|quit) sending?( ${ME})?$`,
    `(${STOP}|cease|discontinue|halt|cancel|end|turn off) (with )?${THESE}${MANY}`,
    `(${STOP}|cease) ${THESE}(contact|texts?|txt|call|message|msg)( ${ME}|$)`,
    `^(just |ok |i said |no )?${STOP} (it|this|that|now|already|everything|with (this|these))( now| already)?$`,
    `^(just|ok|no|hi|hey|hello|sir|yo|i said|i told ${YOU} to|${YOU} (need|have) to|(can|could|will|would) ${YOU}( just)?) ${STOP}$`,
    `(want|need|like) ${THESE}${MANY} (to stop|stopped)`,
    `^${STOP} (i|i m|you|u|who|this is) |(not interested|wrong number|go away|leave me alone) ${STOP}$`,
    `(refrain|desist) from ${CONTACTING}|rather ${YOU} (didn t|did not|not|don t) ${CONTACT}`,
    'cease (and |n )?desist',
    `${NO_SUBJECT}${DONT} ${CONTACT}( or ${CONTACT})?( ${ME}| ${AGAIN}|$)`,
    `^${DONT} (call|text|txt)(?= (before|after|until|during))`,
    `(can|could|would|will) ${YOU} not ${CONTACT} ${ME}`,
    `${NO_SUBJECT}${DONT} send (${ME} )?(${THESE}${MANY}|(anything|these|this|them) ${AGAIN}|any more$|(these|this|anything( else)?)$|another (text|message))`,
    `no (more|further) ${THESE}(${MESSAGES}|${CONTACTING}|contact)`,
    '^no more of (these|this|those)$',
    `(${STOP}|quit) (receiving|recieving|getting) (${THESE}${MANY}|these$)`,
    `(do not|don t|dnt|no longer) (want|wish|wanna|consent)( to)? ((receive |recieve |receiving |get )?${THESE}${MANY}|(receive|recieve|get) (these|this|them)( any more)?$)`,
    `(do not|don t|dnt|no longer|never) (want|wish|wanna)( to)? (be (called|texted|contacted|messaged)|hear from ${YOU}|${YOU} (to ${CONTACT}|${CONTACTING})|be on ${LIST})`,
    `(remove|remov|delete|erase|drop|take|get|strike|exclude|leave|block) ${MINE} (off|from|frm|out)( of| from)? (${LIST}|${THESE}${MANY}|(this|here)$)`,
    `(remove|remov|delete|erase) (me|us|(my|our|this) (phone |cell )?(number|numbr|num|info|details|data))( now| immediately| asap)?($| and)`,
    `^(remove|delete) (my|this)$`,
    `take (me|us|(my|this) number) off$`,
    `(^remove|(can i )?be (removed|taken)|want) (from|off|out)( of)? ${LIST}`,
    `(put|add|place) ${MINE} (on|to) … (do not (call|contact|text)|no call|dnc)`,
    `(un subscribe|un sub|un enroll) (${MINE}|from)`,
    `opt (me|us) out|i (am |m )?opt(ing)? out( now)?$|opt(ing)? out (of|from) (${THESE}${MANY}|${LIST})`,
    '(want|like|wish|need|wanna)( to)? (un subscribe|opt out$|be (un subscribed|opted out|removed$))|^i un subscribe',
    `(revoke|revoking|withdraw|withdrawing) (my |all |any )?(consent|permission)($| to (be )?(contact|call|text|receive))`,
    '(cancel|end) (my |this |the )?(text |sms )?subscription$',
  ],
  denials: [
    'do not|don t|dnt|never|not|won t|can t|cannot|didn t|doesn t|wouldn t|(not|didn t) (mean|want) to',
    `(why|if|when) did ${YOU}`,
    '(he|she|they|i|we) (will|ll|should)|(if|do|should|can|will) (i|we|they)|how to|was|were|got|had|been|received',
  ],
  limits: [
    'needed|necessary|as (an? |my |the )?(emergency|contact)|before|after|until|till|unless|if|during|between|while|when|back|yet|today|tonight|tomorrow|right now|for now',
    'at (work|night|school|home|\\d+)|so (early|late)|this (early|late|week)|(in the )?mornings?|weekends?|(mon|tues|wednes|thurs|fri|satur|sun)days?|twice',
  ],
  preferences: [
    'instead|prefer|rather(?! (you|u))|(text|texts|email|calls) (only|is (fine|better|ok)|are (fine|better|ok))',
    `^(just |only |but )?(text|txt|call|email)( me|$)|(just|only) (text|txt|call|email)|^(i ll|i will) call`,
  ],

  doubts: [
    '(?<!(pressed|hit|typed|entered|sent|gave you) the )wrong (number|numbr|num|no|person|guy|lady|phone|contact|recipient)|(^|(have|got) the )wrong$',
    '^(no more|enough( already| is enough)?|that s enough|go away|get lost|shut up|spam|scam|blocked|reported|not me|i m out|i want out|out|exit|leave|block)$',
    `^not interested|(i m|i am|we are|we re) not interested`,
    'leave (me|us) (alone|be)|(lose|loose|forget|block|blocking) (my|this|your|ur) (number|num)',
    `(fuck|f|fk|piss|bugger|sod|buzz) off|(fuck|screw) ${YOU}|^f ${YOU}$|^(fu|stfu|gtfo)$|go to hell|knock it off|cut it out`,
    `(how|where) (did|do|d) ${YOU} (get|have) (my|this) (number|num|info)|who gave ${YOU} (my|this)`,
    `(never|didn t|did not) (signed up|sign up|subscribed?|consent(ed)?|opt(ed)? in|ask(ed)? for (this|these))`,
    `(why|tired of|sick of) … (?<!not )${CONTACTING} ${ME}|(?<!can |could |will |would )${YOU} (keep|are still|re still) ${CONTACTING}`,
    `(too many|enough( with| of)?|tired of|sick of|fed up with) ${THESE}${MANY}`,
    `${MANY} … (stop|to end|go away)|make (it|this|these|them) (stop|go away)|(won t|${YOU} don t|${YOU} never|will not) stop ${CONTACTING} ${ME}`,
    `(not|don t|never) … ${CONTACT} … ${AGAIN}`,
    `harassment|harassing|(this is|reported as|is a) (spam|scam)|(report|reporting|sue|suing) ${YOU}|fcc|ftc|tcpa|do not call (list|registry)|dnc`,
    `(no one|nobody) (here )?(by|with) that name|there (is|s) no \\w+ (here|at this)|(no longer|not|doesn t) (have |has |use |uses |at |his |her |their ){1,2}(this )?(number|phone)`,
    `(he|she) (passed away|died|is deceased|doesn t live here|no longer lives here)|^deceased$`,
    `(do not|don t) need (these|your|ur|any more) ${MANY}`,
    `(get|getting) (me )?off (of )?${LIST}|(do not|don t) want (this|these)( any more)?$|(remove|delete) (my|this) (phone )?number`,
  ],
  everyday: [
    `(reply|text|txt|send) stop (to|2|at any time to) (opt out|un subscribe|end|quit|cancel|stop)`,
    `stop (by|in|over|at|off|on|for|near|there|here|round|around|and|n|to|signs?|lights?|valve|cock|tap|where|somewhere|when|payment|work|(?!${CONTACTING})\\w{2,}ing?)`,
    'stop (the |my |his |her |all )?(medications?|medicines?|meds|pills?|tablets?|antibiotics?|aspirin|insulin|treatment|therapy|bleeding|pain|leak|delivery|water|car|bus)',
    '(bus|train|tram|truck|rest|pit|last|next|first|which|what|non|one|a|the|my|our|his|her|full|quick|hard) stop',
    '(won t|will not|doesn t|does not|didn t|did not|can t|cannot|couldn t|wouldn t|don t|do not|never|able to|i ll|i will|will i) stop',
    '(should|do|can|shall|must|may) (i|we|he|she) (need to |have to )?stop|(when|what time|where|does) … \\w+ stop',
    '(do not|don t|(not|didn t|don t) (mean|want) to) (un subscribe|opt out)',
    'opt out of (the|a|my) (?!calls|texts|messages|list)\\w+',
  ],
  reactions: [
    'liked|loved|disliked|laughed at|emphasi[sz]ed|questioned|(reacted )?(with a sticker )?to',
    'removed (an? )?(like|heart|dislike|laugh|exclamation( mark)?|question mark|sticker)? from',
  ],
};
