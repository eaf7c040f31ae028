import type { Outcome } from '../conversation/outcomes';
import type { Context } from '../context';
import { readFunds } from '../ledger/postings';
import { type Db, oneRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import { formatUsd, type Micros } from '../platform/money';
import type { Speech } from '../telnyx/commands';
import { getTenant } from '../tenants/tenants';
import { OPTED_OUT } from './import-checks';
import { type Forecast, forecastOf, obstacleTo } from './forecast';
import { type ContactResult, listResults } from './results';
import { scheduleOf } from './schedule';
import { scriptFor } from '../conversation/scripting';
import { type Campaign, findStarted } from './store';
import { WITH_TALLIES } from './tallies';

export interface Sample {
  line: number;
  phone: string;
  message: string;
  voicemail: string | null;
}

/** What would happen if a draft were started now. */
export interface Plan extends Forecast {
  toCall: number;
  notCalled: { outcome: Outcome; reason: string; rows: number }[];
  /** The first of the rows that are not called, opt-outs aside, and the first of those. */
  refused: ContactResult[];
  optedOut: ContactResult[];
  samples: Sample[];
  endAt: Date | null;
  /** If every attempt ran to its time limit, and everyone got the text for the unreached too. */
  mostCost: Micros;
  obstacle: string | undefined;
  warnings: string[];
  earlier: Campaign | undefined;
}

const LISTED_ROWS = 100;
const SAMPLES = 3;

export async function planOf({ db, settings }: Context, draft: Campaign): Promise<Plan> {
  if (draft.state !== 'draft')
    throw new Refusal('Only a draft has a plan; this one has been started.', 'conflict');
  if (!draft.identity)
    throw new Refusal('This campaign has no complete contact list. Upload one first.', 'conflict');
  const { id, definition, columns } = draft;
  const campaign = { ...draft, ...scheduleOf(definition, Date.now()) };
  const forecast = await forecastOf(db, settings, campaign);
  const { toCall, price } = await oneRow<{ toCall: number; price: Micros }>(
    db,
    `${WITH_TALLIES} SELECT coalesce(sum(contacts), 0) AS "toCall", coalesce(sum(worst_price), 0) AS price
     FROM of_contacts WHERE outcome IS NULL`,
    [id],
  );
  const notCalled = await rows<Plan['notCalled'][number]>(
    db,
    `${WITH_TALLIES} SELECT outcome, reason, sum(contacts) AS rows
     FROM of_contacts WHERE outcome IS NOT NULL GROUP BY 1, 2 ORDER BY 3 DESC, 2 LIMIT ${LISTED_ROWS}`,
    [id],
  );
  const first = await rows<{ line: number; phone: string; cells: string[] }>(
    db,
    `SELECT line, phone, cells FROM contacts WHERE campaign_id = $1 AND state = 'new' ORDER BY line LIMIT ${SAMPLES}`,
    [id],
  );
  const said = (speech: Speech): string => ('text' in speech ? speech.text : '(audio)');
  const samples = first.map(({ line, phone, cells }) => {
    const { message, voicemail } = scriptFor(definition, columns ?? [], cells, settings.timing);
    return { line, phone, message: said(message), voicemail: voicemail && said(voicemail) };
  });
  const outcomes: Outcome[] = ['invalid_number', 'suppressed', 'duplicate'];
  return {
    ...forecast,
    toCall,
    notCalled,
    refused: await listResults(db, id, { outcomes, exceptReason: OPTED_OUT }, LISTED_ROWS),
    optedOut: await listResults(db, id, { outcomes: ['suppressed'], reason: OPTED_OUT }, LISTED_ROWS),
    samples,
    endAt: campaign.endAt,
    mostCost: price,
    obstacle: obstacleTo(campaign, forecast),
    warnings: await fundsWarnings(db, draft.tenantId, price / definition.retry.max_attempts),
    earlier: await findStarted(db, draft.identity),
  };
}

async function fundsWarnings(db: Db, tenantId: string, price: Micros): Promise<string[]> {
  const { state } = await getTenant(db, tenantId);
  if (state !== 'active') {
    const mend = state === 'new' ? 'has been topped up enough to become active' : 'is no longer suspended';
    return [`Nobody is called until tenant "${tenantId}" ${mend}.`];
  }
  const { available } = await readFunds(db, tenantId);
  return available < price
    ? [
        `The tenant's USD ${formatUsd(available)} may not cover one call to everyone. If it runs out, the campaign waits for a top-up.`,
      ]
    : [];
}
