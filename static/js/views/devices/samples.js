// The last ten minutes of each GPU's readings. They are kept in the tab, so they outlast a reload.
import { keep, recall } from '../../lib/tab-storage.js';

export const WINDOW_MS = 600_000;
/** Readings further apart than this have a gap between them. */
export const GAP_MS = 8000;
/** The daemon gives one reading to all who ask within about a second. */
const SAME_READING_MS = 500;

/** @typedef {{at: number, memory_used_bytes: number | null, load_percent: number | null}} Sample */

/** @type {Record<string, Sample[]>} by the GPU's UUID */
let samples = recall('samples') ?? {};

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
  keep('samples', samples);
}
