// The last ten minutes of each GPU's readings. They are kept in the tab, so they outlast a reload.
import { root } from '../../lib/address.js';

export const WINDOW_MS = 600_000;
/** Readings further apart than this have a gap between them. */
export const GAP_MS = 8000;
/** The daemon gives one reading to all who ask within about a second. */
const SAME_READING_MS = 500;
const STORAGE_KEY = `warpfit.samples:${root.pathname}`;

/** @typedef {{at: number, memory_used_bytes: number | null, load_percent: number | null}} Sample */

/** @returns {Record<string, Sample[]>} by the GPU's UUID */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}');
  } catch {
    return {};
  }
}

let samples = stored();

/** @param {Api.Device} device */
export const samplesOf = ({ uuid }) => samples[String(uuid)] ?? [];

/** @param {Api.Device} device @param {number} now */
function extended(device, now) {
  const kept = samplesOf(device).filter(({ at }) => at > now - WINDOW_MS && at <= now);
  if (!device.live) return kept;
  const { age_ms, memory_used_bytes, load_percent } = device.live;
  const at = now - age_ms;
  const isNew = at - (kept.at(-1)?.at ?? 0) > SAME_READING_MS;
  return isNew ? [...kept, { at, memory_used_bytes, load_percent }] : kept;
}

/** Adds these GPUs' readings, and forgets those of any other. @param {Api.Device[]} devices */
export function record(devices) {
  const now = Date.now();
  samples = Object.fromEntries(devices.map((device) => [device.uuid, extended(device, now)]));
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(samples));
  } catch {
    // Where storage is blocked, the charts start again after a reload.
  }
}
