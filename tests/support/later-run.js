// A run of every probe as a later release might write it.
// @ts-nocheck
import fs from 'node:fs';
import path from 'node:path';
import { root } from './paths.js';

export function laterRun() {
  const run = JSON.parse(fs.readFileSync(path.join(root, 'data/h100.json'), 'utf8'));
  const { environment, series } = run.results.find(({ probe }) => probe === 'latency');
  const verdict = 'Atomics take 7 picojoules.';
  run.signature = 'unknown here';
  run.results.push(
    {
      format: 1,
      probe: 'atomics',
      parameters: { scope: { level: 'gpu' } },
      figures: { energy: 7 },
      figure_labels: [{ name: 'energy', label: 'Energy', unit: 'pj', better: 'lower' }],
      series: [
        { ...series[0], legend: 'top' },
        { name: 'contention', title: 'Contention map', kind: 'heatmap', cells: [[1]] },
      ],
      verdict,
      conclusive: true,
      environment: { ...environment, power_limit_watts: 700 },
      sentences: { [verdict]: [{ key: 'finding.atomics', values: { energy: 7 } }] },
    },
    {
      probe: 'tensor-cores',
      parameters: {},
      error: { code: 'none', message: 'No tensor cores.', key: 'worker.none', values: {} },
    },
  );
  return run;
}
