import { Router } from 'express';
import type { Context } from '../context';

export function serveHealth(_context: Context): Router {
  return Router().get('/healthz', (_request, response) => void response.json({ status: 'ok' }));
}
