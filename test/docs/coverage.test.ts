import { readdirSync, readFileSync } from 'node:fs';
import { CAMPAIGN_STATES } from '../../src/campaigns/store';
import { WAITS } from '../../src/campaigns/waits';
import { campaignFileSchema } from '../../src/campaigns/yaml';
import { OUTCOMES } from '../../src/conversation/outcomes';
import { ALERT_KINDS } from '../../src/platform/alerts';
import { createMetrics } from '../../src/platform/metrics';
import { packagePath } from '../../src/platform/paths';
import { SETTING_NAMES } from '../../src/platform/settings';
import { REPAIR_KINDS } from '../../src/reconcile/repairs';

const EVERY_PAGE = readdirSync(packagePath('docs')).filter((name) => name.endsWith('.md'));

const metrics = createMetrics().registry.getMetricsAsArray();

test.each([
  ['setting', SETTING_NAMES, ['settings.md']],
  ['alert', ALERT_KINDS, ['operations.md']],
  ['wait', Object.keys(WAITS), ['operations.md']],
  ['metric of a process', metrics.map(({ name }) => name), ['operations.md']],
  ['repair', REPAIR_KINDS, ['reliability.md']],
  ['state of a campaign', CAMPAIGN_STATES, ['campaigns.md']],
  ['outcome', OUTCOMES, ['campaigns.md', 'calls.md', 'sequences.md']],
  ['field of a campaign', Object.keys(campaignFileSchema.shape), EVERY_PAGE],
])('every %s can be looked up', (_kind, names, pages) => {
  const text = pages.map((page) => readFileSync(packagePath('docs', page), 'utf8')).join('');
  expect(names.length).toBeGreaterThan(5);
  expect(names.filter((name) => !text.includes(`\`${name}\``) && !text.includes(`\`${name}:`))).toEqual([]);
});
