import type { Speech } from '../telnyx/commands';
import type { Facts } from './facts';
import { wasBegun } from './hearing';
import type { Script } from './script';
import { VOICEMAILS } from './step-names';
import { courseOf, wordsAt } from './trail';

/** The prompts of a call that were begun, in order. */
export function wordsSaid(facts: Facts, script: Script): Speech[] {
  const course = courseOf(facts, script);
  return facts.steps
    .filter((step) => wasBegun(facts, script, step))
    .flatMap((step) => {
      if (VOICEMAILS.includes(step)) return script.voicemail ?? [];
      if (step === 'introduction') return script.introduction ?? [];
      const stay = course.trail.find(({ visits }) => visits.includes(step));
      return (stay && wordsAt(course, stay, step)) ?? [];
    });
}
