import type { CampaignReport } from '../../../api/routes/campaigns';
import type { Definition } from '../../../campaigns/definition';
import { SELDOM_MS, useGet } from '../../data/hooks';
import { count, phoneNumber, zonedTime } from '../../ui/format';
import { countryOptions } from '../../ui/forms/reading';
import { languageName } from '../../ui/languages';
import { Card, Facts } from '../../ui/page';
import { Loaded } from '../../ui/states';
import { FlowPicture } from './flow-picture';
import { ScriptLines } from './script-lines';
import {
  hoursWords,
  makesCalls,
  orderWords,
  retryWords,
  type Scripted,
  timeSpan,
  untilWords,
} from './script-words';

/** All that a campaign is set to do and say. */
export function Script({ id }: { id: string }) {
  const campaign = useGet<CampaignReport>(`/campaigns/${id}`, SELDOM_MS).data;
  return (
    <Loaded result={useGet<Definition>(`/campaigns/${id}/script`, SELDOM_MS)}>
      {(script) => (
        <>
          <div class="script">
            <Card title="Settings">{campaign && <Settings campaign={campaign} script={script} />}</Card>
            <WhatHappens script={script} />
          </div>
          <Card title="All the words" about="As they are written, in every language.">
            <ScriptLines script={script} />
          </Card>
        </>
      )}
    </Loaded>
  );
}

export function WhatHappens({ script }: { script: Scripted }) {
  const moves = orderWords(script);
  return (
    <Card title="What happens">
      <div class="body stack">
        <div>
          <ol class="order">
            {moves.map((move) => (
              <li>{move}</li>
            ))}
          </ol>
          {(moves.length > 1 || script.until) && (
            <small>It stops for a person once {untilWords(script)}.</small>
          )}
        </div>
        <FlowPicture script={script} />
      </div>
    </Card>
  );
}

function Settings({ campaign, script }: { campaign: CampaignReport; script: Definition }) {
  const { timezone, send_at, send_before, language = '', country, allow_countries = [] } = script;
  const { tenant, start_at, end_at, max_channels, dials_per_second } = campaign;
  const countries = [...new Set([country ?? [], allow_countries].flat())].map(
    (code) => countryOptions()[code] ?? code,
  );
  const column = /^\{\{([^|}]*)/.exec(language)?.[1];
  const ofCalls = {
    'Who is calling': script.caller_name ?? script.name,
    Retries: retryWords(script),
    'Calls at once': max_channels && count(max_channels),
    'Dials a second': dials_per_second,
  };
  return (
    <Facts
      of={{
        Tenant: tenant,
        From: script.from.map(phoneNumber).join(', '),
        Hours: hoursWords(script),
        Start: start_at ? zonedTime(start_at, timezone) : 'At launch',
        End: end_at && zonedTime(end_at, timezone),
        'Each person’s time': send_at && `${send_before ? `${timeSpan(send_before)} before ` : ''}${send_at}`,
        Language: column ? `Each person’s, from the column ${column}` : languageName(language),
        Countries: countries.join(', '),
        ...(makesCalls(script) && ofCalls),
        Reference: script.reference,
      }}
    />
  );
}
