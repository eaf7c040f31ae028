import type { Browser, BrowserContext, Locator } from 'playwright-core';
import { launchChromium } from '../support/chromium';
import { until } from '../support/wait';

let browser: Browser;
const contexts: BrowserContext[] = [];
const complaints: string[] = [];

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());
afterEach(async () => {
  await Promise.all(contexts.splice(0).map((context) => context.close()));
  expect(complaints.splice(0)).toEqual([]);
});

/** A tab in a fresh profile that can reach nothing but this machine. */
export async function newTab(options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    locale: 'en-US',
    ...options,
  });
  contexts.push(context);
  context.setDefaultTimeout(30_000);
  await context.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  return context.newPage();
}

/** Opens the console by a sign-in link. The test fails on an uncaught error, a breach of policy or an outside request. */
export async function openConsole({ url, key }, path = '/', options = {}) {
  const page = await newTab(options);
  page.on('pageerror', (error) => complaints.push(String(error)));
  page.on('console', (message) => /Policy|Trusted/.test(message.text()) && complaints.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin === url || complaints.push(request.url()));
  await page.goto(`${url}${path}${key ? `#key=${key}` : ''}`);
  return page;
}

/** Waits until a part of the page shows this text. */
export function shows(part: Locator, text: string | RegExp) {
  return until(
    async () => {
      expect((await part.innerText()).replace(/\s+/g, ' ')).toMatch(text);
      return true;
    },
    'the page',
    30_000,
  );
}

export const part = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** Presses a button, and then the one in the dialog that it opens. */
export async function confirm(page, name, confirmation = name) {
  await button(page, name).click();
  await button(page.getByRole('dialog'), confirmation).click();
}

export const csvFile = (text) => ({ name: 'list.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
