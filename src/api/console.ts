import express, { Router } from 'express';
import { packagePath } from '../platform/paths';

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  // A recording is fetched with the key, and played from memory.
  'media-src blob:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const HEADERS = {
  'Content-Security-Policy': POLICY,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
};

const SECTIONS = [
  ...['campaigns', 'calls', 'inbox', 'do-not-call', 'balance', 'activity'],
  ...['tenants', 'numbers', 'rates', 'keys', 'webhooks', 'privacy', 'set-up'],
];

/** The console's files hold no data, so they need no key. Each of its pages is the same document. */
export function serveConsole(): Router {
  const root = packagePath('dist', 'console');
  return Router()
    .use(express.static(root, { setHeaders: (response) => void response.set(HEADERS) }))
    .get(
      SECTIONS.map((section) => `/${section}{/*rest}`),
      (_request, response) => response.sendFile('index.html', { root, headers: HEADERS }),
    );
}
