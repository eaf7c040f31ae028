import { launchChromium } from '../../test/support/chromium';
import { type Figure, median } from '../figures';
import type { Ringtrue } from '../rig/ringtrue';
import { filled, type Subjects } from './subjects';
import { PROMPT_MS } from './timing';

const PAGES = [
  '/',
  '/campaigns',
  '/campaigns/new',
  '/campaigns/{id}',
  '/campaigns/{id}/rows/{line}',
  '/calls',
  '/calls/{id}',
  '/inbox',
  '/inbox/reviews',
  '/inbox/texts',
  '/do-not-call',
  '/balance',
  '/activity',
  '/tenants',
  '/numbers',
  '/rates',
  '/keys',
  '/webhooks/{id}',
];
const TRIES = 5;
/** For the browser to finish with the first page, as it would while someone reads it. */
const SETTLE_MS = 300;

/** Runs in the page: follows a link, and gives the time until nothing is loading and the result has been laid out. */
const following = (path: string): string => `new Promise((resolve) => {
  const link = document.body.appendChild(Object.assign(document.createElement('a'), { href: ${JSON.stringify(path)} }));
  const left = document.querySelector('main .empty');
  const startedAt = performance.now();
  new MutationObserver((_changes, observer) => {
    if (document.querySelector('.loading') || left.isConnected) return;
    observer.disconnect();
    resolve(document.body.offsetHeight && performance.now() - startedAt);
  }).observe(document.querySelector('main'), { childList: true, subtree: true });
  link.click();
})`;

/** Each page of the console in Chromium, opened from a page that shares no data with it. */
export async function timeConsole({ endpoint }: Ringtrue, subjects: Subjects): Promise<Figure[]> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${endpoint.url}/#key=${endpoint.key}`, { waitUntil: 'networkidle' });
    const figures: Figure[] = [];
    for (const path of PAGES) {
      const times: number[] = [];
      while (times.length < TRIES) {
        await page.goto(`${endpoint.url}/calls/no/such/page`);
        await page.locator('main .empty').waitFor();
        await page.waitForTimeout(SETTLE_MS);
        times.push(await page.evaluate<number>(following(filled(path, subjects))));
      }
      figures.push({ measure: `Console: ${path}`, unit: 'ms', value: median(times), atMost: PROMPT_MS });
    }
    return figures;
  } finally {
    await browser.close();
  }
}
