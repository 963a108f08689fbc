import { api } from './api.js';

const POLL_MS = 150;

/** @param {Api.RunSummary} run */
export const isActive = (run) => run.status === 'queued' || run.status === 'running';

/**
 * Whether a run has figures to download or compare. A Run all that was stopped keeps its finished
 * parts; in a list, which leaves the parts out, its progress stands for them.
 * @param {Api.RunSummary & {results?: Api.Run[]}} run
 */
export function hasResults(run) {
  if (run.probe !== 'all' || isActive(run) || run.status === 'done') return run.status === 'done';
  return run.results?.some(({ status }) => status === 'done') ?? run.progress > 0;
}

/**
 * The address of a run. One of this host's brings its GPU and parameters, so that Run repeats it.
 * @param {Api.Run} run @returns {Changes}
 */
export function addressOf({ id, probe, device, parameters }) {
  const address = { probe: probe === 'all' ? null : probe, run: id };
  if (device === null) return address;
  const fields = Object.entries(parameters).map(([name, value]) => [
    `${probe}.${name}`,
    value && typeof value === 'object' ? JSON.stringify(value) : value,
  ]);
  return { ...address, device: device || null, ...Object.fromEntries(fields) };
}

/**
 * Reports a run's states until it ends, or until it is no longer `wanted`.
 * @param {Api.Run} run @param {() => boolean} wanted @param {(run: Api.Run) => void} report
 * @param {number} [pauseMs] between questions
 */
export async function followRun(run, wanted, report, pauseMs = POLL_MS) {
  while (wanted()) {
    report(run);
    if (!isActive(run)) return;
    await new Promise((resume) => setTimeout(resume, pauseMs));
    run = await api(`runs/${run.id}`);
  }
}
