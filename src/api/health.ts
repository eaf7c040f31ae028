import { Router } from 'express';
import { installationMetrics } from '../operations/monitoring/gauges';
import { readiness } from '../operations/monitoring/readiness';
import type { Context } from '../context';

/** For supervisors and Prometheus. These need no key, and tell nothing about any tenant. */
export function serveHealth(context: Context): Router {
  const { registry } = context.metrics;
  return Router()
    .get('/healthz', (_request, response) => void response.json({ status: 'ok' }))
    .get('/readyz', async (_request, response) => {
      const found = await readiness(context);
      response.status(found.ready ? 200 : 503).json(found);
    })
    .get('/metrics', async (_request, response) => {
      // What this process has counted is still worth having while Postgres is away.
      const shared = await installationMetrics(context).then(
        (gauges) => gauges.metrics(),
        () => '',
      );
      response.type(registry.contentType).send(`${await registry.metrics()}\n${shared}`);
    });
}
