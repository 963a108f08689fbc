import { api } from './api.js';

const POLL_MS = 150;

/** @param {Api.Run} run */
export const isActive = (run) => run.status === 'queued' || run.status === 'running';

/**
 * Reports a run's states until it ends, or until it is no longer `wanted`.
 * @param {Api.Run} run @param {() => boolean} wanted @param {(run: Api.Run) => void} report
 */
export async function followRun(run, wanted, report) {
  while (wanted()) {
    report(run);
    if (!isActive(run)) return;
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    run = await api(`runs/${run.id}`);
  }
}
