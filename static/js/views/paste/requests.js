// The Paste view's requests. Its other parts draw what they are given.
import { api, oncePerKey } from '../../lib/api.js';
import { knownHost } from '../../parts/host.js';
import { pastes } from '../../parts/paste-store.js';

/** Every device pasted since the page was loaded, each once. @type {Map<string, PastedDevice>} */
const seenDevices = new Map();

/** The id of the share that a key names, if it names one. @param {string} key */
export const savedId = (key) => /^saved-([\w-]+)$/.exec(key)?.[1];

/** @param {Pasted} reply */
function noted(reply) {
  for (const device of reply.devices) seenDevices.set(JSON.stringify(device), device);
  return reply;
}

/** @param {Blob | undefined} body @param {Record<string, string>} defaults */
const send = async (body, defaults = {}) => noted(await api('paste', defaults, body));

/** @param {string} id */
async function readSaved(id) {
  const { result } = await api(`shares/${id}`);
  return noted({ devices: [], kernels: [], diagnoses: [], warnings: [], ...result, saved: true });
}

/** Gives the very same reply for as long as the paste and the defaults stay the same. */
export function createReader() {
  const read = oncePerKey((request) => {
    const [key, defaults] = JSON.parse(request);
    const id = savedId(key);
    return id ? readSaved(id) : send(pastes.get(key), defaults);
  });
  return (/** @type {string} */ key, /** @type {Record<string, string>} */ defaults) =>
    read(JSON.stringify([key, defaults]));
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
