// Fetches and names what the view shows.
import { query } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { say, time } from '../../lib/sentences.js';
import { quantity } from '../../lib/units.js';
import { hasSeveralGpus } from '../../parts/host.js';

export const RECORDED = 'recorded';

/** @template {Api.RunSummary & {results?: Api.Run[]}} Run @param {Run} run */
export const partsOf = (run) => (run.probe === 'all' ? (run.results ?? []) : [run]);

/** @param {RunSelection | undefined} selection @param {string} probe */
export const partOf = (selection, probe) => selection?.parts.find((part) => part.probe === probe);

/** Describes a probe that only a later release has. @param {string} name @returns {Api.Probe} */
export const laterProbe = (name) => ({
  name,
  title: name,
  question: say('page.probes.later'),
  parameters: [],
});

/** This release's probes, then any others that the runs hold. @param {Api.Probe[]} probes @param {Api.Run[]} runs */
export function withLaterProbes(probes, runs) {
  const names = new Set(runs.map(({ probe }) => probe));
  for (const { name } of probes) names.delete(name);
  return [...probes, ...[...names].map(laterProbe)];
}

/**
 * The query that lists a probe's runs. The profile lists every run, and so does a probe that the
 * daemon lacks.
 * @param {Api.Probe[]} probes @param {string} probe @returns {Record<string, string>}
 */
export const filterOf = (probes, probe) =>
  probes.some(({ name }) => name === probe) ? { probe } : {};

/** @param {Api.RunSummary[]} runs */
export const environmentOf = (runs) => runs.find((run) => run.environment)?.environment;

/** Two GPUs of a host may be of one model. @param {string} gpu @param {number | null} device */
const numbered = (gpu, device) =>
  device !== null && (device > 0 || hasSeveralGpus())
    ? say('page.name.device', { gpu, device })
    : gpu;

/** A run that gave no result knows its GPU only by the index. @param {Api.RunSummary} run */
export function gpuOf(run) {
  const gpu = environmentOf([run, ...partsOf(run)])?.gpu;
  if (gpu) return numbered(gpu, run.device);
  return run.device === null ? quantity(null) : say('page.name.index', { device: run.device });
}

/** Says where a run is from, whatever else it says. @param {Api.RunSummary} run */
export const nameOf = (run) => say(`page.name.${run.source}`, { id: run.id, gpu: gpuOf(run) });

/** Why a GPU's latest result is not its newest run. @param {NonNullable<Api.Run['later_run']>} later */
export const laterNote = ({ id, status, finished_at }) =>
  say(`page.run.later.${status}`, { id, time: time(finished_at) });

/** @param {Api.Run} run @returns {RunSelection} */
export const selectionOf = (run) => ({ run, parts: partsOf(run), name: nameOf(run) });

/** One run, or several with commas between, which make a profile. @param {string} ids @returns {Promise<RunSelection>} */
export async function readRun(ids) {
  /** @type {Api.Run[]} */
  const parts = await Promise.all(
    ids.split(',').map((id) => api(`runs/${encodeURIComponent(id)}`)),
  );
  if (parts.length === 1) return selectionOf(parts[0]);
  return { parts, name: say('page.name.several', { gpu: quantity(environmentOf(parts)?.gpu) }) };
}

/** What the address names, if that is from a share: links between its probes keep to it. */
export function savedRuns() {
  const ids = query().get('run');
  return ids?.startsWith('saved-') ? ids : undefined;
}

/** @param {Api.Device} device @returns {Promise<RunSelection>} */
export async function readLatest({ index, name }) {
  const { results } = await api('profile', { device: String(index) });
  return { parts: results, name: say('page.name.latest', { gpu: numbered(name, index) }) };
}
