// Pastes and files live in this tab and nowhere else. The address holds only keys, which mean nothing
// in another tab.
import { go } from '../lib/address.js';
import { keep, recall } from '../lib/tab-storage.js';

const MAX_PASTES = 8;
/** One that a tab's storage could never hold must not push the others out. */
const MAX_PACKED_BYTES = 3.5 * 2 ** 20;
const visit = Math.random().toString(36).slice(2, 8);
let count = 0;

/**
 * Keeps the `limit` values that were last put or asked for. Under a `name`, as many of the newest
 * as the browser has room for outlast a reload.
 * @template Value @param {number} limit @param {string} [name]
 */
function createLruCache(limit, name) {
  /** @type {Map<string, Value>} */
  const values = new Map(name ? recall(name) : null);

  /** @param {Value} value */
  function put(value, key = `${visit}${++count}`) {
    values.set(key, value);
    if (values.size > limit) values.delete([...values.keys()][0]);
    const entries = [...values];
    while (name && entries.length && !keep(name, entries)) entries.shift();
    return key;
  }

  /** @param {string} key */
  function get(key) {
    const value = values.get(key);
    if (value && values.delete(key)) values.set(key, value);
    return value;
  }
  return { put, get };
}

/** @type {ReturnType<typeof createLruCache<Api.Kernel>>} */
export const openedKernels = createLruCache(100, 'kernels');
/** @type {ReturnType<typeof createLruCache<Blob>>} */
const bodies = createLruCache(MAX_PASTES);
/** As gzip in base64, since a tab stores only a few megabytes. @type {ReturnType<typeof createLruCache<string>>} */
const packed = createLruCache(MAX_PASTES, 'pastes');
/** Of the binaries among them. @type {ReturnType<typeof createLruCache<string>>} */
const fileNames = createLruCache(MAX_PASTES, 'files');
/** @type {Promise<unknown>} */
let packing = Promise.resolve();

/** @param {Blob} body @param {GenericTransformStream} stream */
const through = (body, stream) => new Response(body.stream().pipeThrough(stream)).blob();

/** @param {Blob} body @param {string} key */
async function pack(body, key) {
  const gzipped = await through(body, new CompressionStream('gzip'));
  if (gzipped.size > MAX_PACKED_BYTES) return;
  const reader = new FileReader();
  reader.readAsDataURL(gzipped);
  await new Promise((resolve) => (reader.onloadend = resolve));
  packed.put(String(reader.result).split(',')[1], key);
}

/** @param {string} text */
function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return through(new Blob([bytes]), new DecompressionStream('gzip'));
}

export const pastes = {
  /** @param {Blob} body */
  put(body) {
    const key = bodies.put(body);
    if (body instanceof File) fileNames.put(body.name, key);
    packing = Promise.allSettled([packing, pack(body, key)]);
    return key;
  },
  has: (/** @type {string} */ key) => Boolean(packed.get(key) ?? bodies.get(key)),
  get: async (/** @type {string} */ key) => bodies.get(key) ?? unpack(packed.get(key) ?? ''),
  fileName: fileNames.get,
  /** Settles once a reload would find them. */
  stored: () => packing,
};

/** @param {Blob} body */
export function openPaste(body) {
  go({ view: 'kernels', paste: pastes.put(body), against: null, 'paste.gpu': null });
}
