import { parse } from 'yaml';
import { callDefinition } from '../../src/conversation/call-definition';
import { CALLER_ID } from '../support/phones';

export const define = (fields) =>
  callDefinition.parse({ from: CALLER_ID, ...(typeof fields === 'string' ? parse(fields) : fields) });

export const CLINIC = parse(`
voicemail: Please call the clinic.
flow:
  - {id: who, ask: Enter your year of birth., digits: 4, expect: '{{born}}', otherwise: sorry}
  - id: coming
    ask: You are booked for {{time}}. Are you coming?
    keys: {1: {record: confirmed, say: See you then., goto: end}, 2: {record: cancelled}, 9: {opt_out: true}}
  - {id: why, when: {kind: surgery}, ask: Tell us why., listen: 20s}
  - {id: bye, say: Goodbye., goto: end}
  - {id: sorry, say: We could not confirm who you are.}
`);

export const SURVEY = parse(`
flow:
  - {say: This is a short survey.}
  - {id: rating, ask: Rate us from 1 to 9., keys: {1: {record: poor}, 9: {record: great}}}
  - {id: bus, ask: Do you take the bus?, keys: {1: {record: 'yes'}, 2: {record: 'no'}, 3: {repeat: true}, 9: {opt_out: true}}}
  - {id: trips, when: {bus: 'yes'}, ask: How many trips?, reprompt: A number up to 99., digits: {min: 1, max: 2}, range: {min: 1, max: 99}}
  - {id: again, ask: 'You made {{trips|no}} trips. Will you ride again?', keys: {1: {record: sure}, 2: {record: never}}}
`);
