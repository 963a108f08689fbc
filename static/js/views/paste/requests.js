// The Paste view's requests. Its other parts draw what they are given.
import { api, oncePerKey } from '../../lib/api.js';
import { knownHost } from '../../parts/host.js';
import { FIELDS } from '../../parts/launch/fields.js';
import { pastes } from '../../parts/paste-store.js';

/** Every device pasted since the page was loaded, each once. @type {Map<string, Api.PastedDevice>} */
const seenDevices = new Map();

/** The id of the share that a key names, if it names one. @param {string} key */
export const savedId = (key) => /^saved-([\w-]+)$/.exec(key)?.[1];

/** @param {Pasted} reply */
function noted(reply) {
  for (const device of reply.devices) seenDevices.set(JSON.stringify(device), device);
  return reply;
}

/** @param {Blob} body @param {Record<string, string>} defaults */
const send = async (body, defaults = {}) => noted(await api('paste', defaults, body));

/** @param {string} id */
async function readSaved(id) {
  const { diff: input, result } = await api(`shares/${id}`);
  const held = input ? { diff: { input, result } } : result;
  return noted({ devices: [], kernels: [], diagnoses: [], warnings: [], ...held, saved: true });
}

/** Gives the very same reply for as long as the paste and the defaults stay the same. */
export function createReader() {
  const read = oncePerKey(async (request) => {
    const [key, defaults] = JSON.parse(request);
    const id = savedId(key);
    return id ? readSaved(id) : send(await pastes.get(key), defaults);
  });
  return (/** @type {string} */ key, /** @type {Record<string, string>} */ defaults) =>
    read(JSON.stringify([key, defaults]));
}

/** The daemon works these members of a kernel out again. */
const DERIVED = ['result', 'status', 'best_block', 'largest_block', 'line'];
/** @type {Map<string, string | undefined>} */
const LAUNCH_DEFAULTS = new Map(FIELDS.map(({ name, fallback }) => [name, fallback]));

/** @param {object} object @param {(name: string, value: unknown) => boolean} isImplied */
const without = (object, isImplied) =>
  Object.fromEntries(
    Object.entries(object).filter(([name, value]) => value !== null && !isImplied(name, value)),
  );

/** The kernels in as few bytes as say the same, so that a long table fits a request. @param {Pasted} pasted */
export const kernelInputs = ({ kernels }) =>
  kernels.map((kernel) => ({
    ...without(kernel, (name) => DERIVED.includes(name)),
    launch: without(kernel.launch, (name, value) => String(value) === LAUNCH_DEFAULTS.get(name)),
  }));

/** @param {Pasted} first @param {Pasted} second @returns {Promise<BuildDiff>} */
export async function requestDiff(first, second) {
  const input = { old: { kernels: kernelInputs(first) }, new: { kernels: kernelInputs(second) } };
  return { input, result: await api('diff', {}, input) };
}

/** @param {string} gpu @returns {Promise<Properties>} */
async function lookUp(gpu) {
  const { devices } = await knownHost();
  const own = devices.find(({ index }) => gpu === `device:${index}`);
  return own ?? (await api('analysis', { gpu, threads: '32', registers: '1' })).gpu;
}

/** @type {DeviceSources} */
export const deviceSources = {
  pasted: () => [...seenDevices.values()],
  lookUp,
  read: async (body) => (await send(body)).devices,
};
