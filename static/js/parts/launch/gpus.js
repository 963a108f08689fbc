// GPUs as the address holds them: each is a name, or a description as JSON text.
import { knownHost } from '../host.js';

/** What a launch needs of a device. Nothing else of it goes into the address. */
const GPU_MEMBERS = [
  'name',
  'compute_capability',
  'sm_count',
  'sm_groups',
  'max_threads_per_block',
  'max_threads_per_sm',
  'max_blocks_per_sm',
  'max_block_dims',
  'max_grid_dims',
  'registers_per_sm',
  'max_registers_per_block',
  'shared_per_sm_max',
  'max_shared_per_block',
  'max_shared_per_block_optin',
  'reserved_shared_per_block',
];

/** Text that is no JSON stays text, for the daemon to judge. @param {string} text @returns {any} */
function parsed(text) {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** @param {unknown} gpu */
export const gpuAsText = (gpu) => (typeof gpu === 'string' ? gpu : JSON.stringify(gpu));

/** @param {string} text @returns {string} */
export const gpuName = (text) => String(parsed(text).name ?? text);

/** @param {string} text */
export function gpusInText(text) {
  const list = parsed(text);
  return Array.isArray(list) ? list.map(gpuAsText) : text.split(',').filter(Boolean);
}

/** @param {string[]} gpus */
export function gpusAsText(gpus) {
  return gpus.some((gpu) => /[{,]/.test(gpu)) ? JSON.stringify(gpus.map(parsed)) : gpus.join(',');
}

/** @param {Properties} device */
export function descriptionOf(device) {
  const known = GPU_MEMBERS.filter((name) => (device[name] ?? null) !== null);
  return Object.fromEntries(known.map((name) => [name, device[name]]));
}

/** The same GPU to any warpfit: a device of this host becomes its description. @param {string} gpu */
export async function portableGpu(gpu) {
  const own = (await knownHost()).devices.find(({ index }) => gpu === `device:${index}`);
  return own ? descriptionOf(own) : parsed(gpu);
}
